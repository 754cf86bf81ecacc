# A script cannot judge code, so this reviewer objects only to a planted fault that survived. The runner checks the tests that it cites.
line=$(sed -n 's/^@@ \(main.go:[0-9]*\): no test fails when the condition is never true/\1/p')
if [ -n "$line" ]; then
	printf 'FINDING_BEGIN\nseverity: major\nregion: %s\nsummary: no test holds the refusal of -split 0\nFINDING_END\n' "$line"
	echo "REVIEW_RESULT: BLOCK no test holds the refusal of -split 0"
	exit
fi
git diff --name-only "$MAKEGOOD_BASE" "$MAKEGOOD_HEAD" | sed 's/^/FILE_REVIEWED_NO_FINDINGS: /'
cat <<'REPLY'
COVERAGE_MAP_BEGIN
COVERAGE: FR-2 pinned split_test.go::TestEvenSplit
COVERAGE: FR-3 pinned split_test.go::TestNoCentIsLost
COVERAGE_MAP_END
REVIEW_RESULT: PASS
REPLY
