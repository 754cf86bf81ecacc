package reply

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/job"
)

var (
	keys  = rapid.SampledFrom([]Key{BatchResult, ReviewResult, VerifyRuntime})
	marks = rapid.SampledFrom([]string{"", "*", "**", "_", "`"})
	// noise is any text, rich in the words of the protocol.
	noise = rapid.Map(rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"BATCH_RESULT: OK", "REVIEW_RESULT: PASS", "VERIFY_RUNTIME: PASS", "STEP_COMMIT: 1 abcdef0", "FINDING_BEGIN", "FINDING_END",
		"severity: nit", "region: a:99999999999999999999-1", "COVERAGE_MAP_BEGIN", "COVERAGE: a", "COVERAGE_MAP_END", "SELF_REVIEW_BEGIN",
	}))), func(lines []string) string { return strings.Join(lines, "\n") + "\n" })
)

func TestOnlyTheLastLineIsAVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, mark := keys.Draw(t, "key"), marks.Draw(t, "mark")
		word := rapid.SampledFrom(words[key]).Draw(t, "word")
		reason := rapid.SampledFrom([]string{"", "it said PASS", "not OK, BLOCKED"}).Draw(t, "reason")
		forms := []string{"%[1]s%[2]s: %[3]s%[1]s %[4]s", "%[1]s%[2]s:%[1]s %[3]s %[4]s", "%[2]s: %[1]s%[3]s%[1]s — %[4]s"}
		form := rapid.SampledFrom(forms).Draw(t, "form")
		said := noise.Draw(t, "noise") + fmt.Sprintf(form, mark, key, word, reason) + "\r\n\n"
		if got, why := Verdict(said, key); got != word || why != reason {
			t.Fatalf("got %q because %q", got, why)
		}
		if got, _ := Verdict(said+"Or perhaps not.", key); got != "" {
			t.Fatalf("read %q from an earlier line", got)
		}
	})
}

func TestNearMissesAreNoVerdict(t *testing.T) {
	for _, line := range []string{
		"REVIEW_RESULT: PASSED", "REVIEW_RESULT: pass", "REVIEW_RESULT: OK", "REVIEW_RESULT: PASS?", "REVIEW_RESULT: NOT PASS",
		"REVIEW_RESULT: PASS | BLOCK", "REVIEW_RESULT: PASS or BLOCK", "REVIEW_RESULT: PASS/BLOCK", "REVIEW_RESULT: PASS_WITH_NOTES",
		"REVIEW_RESULT: PASS-ish", "I would say REVIEW_RESULT: PASS", "> REVIEW_RESULT: PASS", "VERIFY_RUNTIME: PASS",
	} {
		if word, _ := Verdict(line, ReviewResult); word != "" {
			t.Errorf("%q is read as %s", line, word)
		}
	}
}

func TestAnnouncementsAreRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Announcement{Step: rapid.IntRange(1, 9999).Draw(t, "step"), Commit: rapid.StringMatching(`[0-9a-f]{7,64}`).Draw(t, "commit")}
		said := noise.Draw(t, "noise") + fmt.Sprintf("%[1]sSTEP_COMMIT: %[2]d %[3]s%[1]s", marks.Draw(t, "mark"), want.Step, want.Commit)
		if got, found := Announced(said); !found || got != want {
			t.Fatalf("got %+v", got)
		}
		if got, found := Announced(said + " and more"); !found || got.Step != 0 {
			t.Fatalf("a malformed line is read as %+v", got)
		}
	})
}

func TestAMajorFindingIsNeverLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		severity := rapid.SampledFrom([]string{"severity: major\n", "**severity:** Blocker\n", "severity: grave\n", ""}).Draw(t, "severity")
		file := rapid.StringMatching(`_?[a-z]{1,5}( [a-z]{1,3})?/[a-z_]{1,8}\.go`).Draw(t, "file")
		ending := rapid.SampledFrom([]string{"", "FINDING_END\n", "FINDING_BEGIN\nseverity: nit\n"}).Draw(t, "ending")
		said := noise.Draw(t, "noise") + "FINDING_BEGIN\n" + severity + "region: " + file + ":3-9\nsummary: the one\nevidence: x\n" + ending
		isTheOne := func(f job.Finding) bool { return f.Summary == "the one" && f.Severity.Halts() && f.Lines == 7 }
		if !slices.ContainsFunc(Findings(said), isTheOne) {
			t.Fatalf("got %+v", Findings(said))
		}
		if reviewed := Reviewed(said); !reviewed(file) || reviewed(file+"x") {
			t.Fatalf("the finding must account for %q and no other file", file)
		}
	})
}

func TestAnyTextGivesSoundFindings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		said := noise.Draw(t, "noise")
		for _, f := range append(Findings(said), SelfReview(said)...) {
			if f.Severity.Rank() < 0 || f.Lines < 0 || f.Lines > 1e6 || strings.ContainsAny(f.Summary+f.Region, "\n\x1b") {
				t.Fatalf("got %+v", f)
			}
		}
	})
}

func TestTheLastWholeCoverageMapCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		colon := rapid.SampledFrom([]string{"", ":"}).Draw(t, "colon")
		row := fmt.Sprintf("- COVERAGE: %[1]sFR-1%[1]s%[2]s %[1]sPinned%[1]s a_test.go:3", marks.Draw(t, "mark"), colon)
		said := noise.Draw(t, "noise") + "COVERAGE_MAP_BEGIN\n" + row + "\nCOVERAGE_MAP_END\nCOVERAGE_MAP_BEGIN\nCOVERAGE: FR-2 pinned cut short"
		if got := Coverage(said); !slices.Equal(got, []job.Coverage{{Requirement: "FR-1", Status: job.Pinned, Evidence: "a_test.go:3"}}) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestOnlyAPlainLineSettlesAFinding(t *testing.T) {
	for line, want := range map[string]bool{
		"FINDING_FIXED: 2":                   true,
		"- **FINDING_FIXED:** #2.\r":         true,
		"`FINDING_FIXED: 2`":                 true,
		"FINDING_FIXED: 21":                  false,
		"FINDING_FIXED: 2, but only in part": false,
		"I cannot say FINDING_FIXED: 2":      false,
	} {
		if got := SaysFixed(line+"\nREVIEW_RESULT: PASS", 2); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
