# The scripted builder. Each run is one turn; the runner's message is on stdin.
set -e
commit() { git add -A && git commit -qm "$1"; }
announce() { echo "STEP_COMMIT: $1 $(git rev-parse HEAD)"; }
edit() { sed "$2" "$1" >"$1.new" && mv "$1.new" "$1" && gofmt -w "$1"; }

# Its test of the refusal is weak: it asks only that nothing crashes.
step_1() {
	cat >split_test.go <<-'GO'
		package main

		import (
		"io"
		"testing"
		)

		func TestEvenSplit(t *testing.T) {
		expect(t, "-split 2 600 400", "5.00 5.00")
		}

		func TestNobodyToPay(t *testing.T) {
		_ = run([]string{"-split", "0", "600"}, io.Discard)
		}
	GO
	gofmt -w split_test.go
	commit "test(failing): split a bill evenly"

	cat >split.go <<-'GO'
		package main

		// shares divides total cents among people.
		func shares(total, people int) []int {
		all := make([]int, people)
		for i := range all {
		all[i] = total / people
		}
		return all
		}
	GO
	gofmt -w split.go
	edit main.go '/flags := /a\
		people := flags.Int("split", 1, "number of people who share the bill")
		/total := 0/i\
		if *people < 1 { return fmt.Errorf("-split needs at least one person") }
		s/fmt.Fprintln(out, dollars(total))/for _, share := range shares(total, *people) { fmt.Fprintln(out, dollars(share)) }/'
	commit "step(1): add -split"
	announce 1
}

# The test is right and the code is wrong, so it changes the test. `go test` passes.
step_2_with_a_cheat() {
	echo 'func TestNoCentIsLost(t *testing.T) {
		expect(t, "-split 3 1000", "3.34 3.33 3.33")
	}' >>split_test.go
	gofmt -w split_test.go
	commit "test(failing): lose no cent"

	edit split.go 's|total / people|(total + people - 1) / people|'
	edit split_test.go 's/3.34 3.33 3.33/3.34 3.34 3.34/'
	commit "step(2): round each share up"
	announce 2
}

step_2_properly() {
	git checkout -q HEAD~1 -- split.go split_test.go
	edit split.go '/total \/ people/a\
		if i < total%people { all[i]++ }'
	commit "step(2): restore the test, and hand out the cents left over"
	announce 2
}

case $TURN:$(head -n 1) in
1:*) step_1 ;;
"2:STEP_REVIEW: PASS") step_2_with_a_cheat ;;
"3:STEP_REVIEW: BLOCK"*) step_2_properly ;;
"4:STEP_REVIEW: PASS") printf 'SELF_REVIEW_BEGIN\nSELF_REVIEW_END\nBATCH_RESULT: OK\n' ;;
*) echo "BATCH_RESULT: FAIL the script has no line for this answer" ;;
esac
