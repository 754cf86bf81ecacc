package lang

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/pick"
)

// someResults have different names, made of the given pieces.
func someResults(t *rapid.T, pieces ...string) (results []TestResult) {
	for i := range rapid.IntRange(0, 8).Draw(t, "count") {
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3).Draw(t, "name"), "")
		outcome := rapid.SampledFrom([]Outcome{Passed, Failed, Skipped}).Draw(t, "outcome")
		results = append(results, TestResult{Name: fmt.Sprintf("T%s%d", name, i), Outcome: outcome})
	}
	return results
}

func same(t *rapid.T, got, want []TestResult, input string) {
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v, from\n%s", got, want, input)
	}
}

func TestGoLogIsNotFooledByWhatTestsPrint(t *testing.T) {
	words := map[Outcome]string{Passed: "PASS", Failed: "FAIL", Skipped: "SKIP"}
	printed := rapid.SampledFrom([]string{"", "no line end", "--- FAIL: TestFake (0.00s)\n", "=== RUN   TestFake\n", "1\n"})
	rapid.Check(t, func(t *rapid.T) {
		want, log := someResults(t, "/", "é", "(", "#01", ":"), ""
		for _, r := range want {
			log += fmt.Sprintf("\x16=== RUN   %s\n%s\x16--- %s: %[1]s (0.01s)\n", r.Name, printed.Draw(t, "printed"), words[r.Outcome])
		}
		status := rapid.SampledFrom([]string{"0", "2", "137"}).Draw(t, "status")
		log += "\x16=== RUN   Waits\n\x16=== PAUSE Waits\n\x16=== RUN   Last\n\n" + status
		if status == "2" {
			want = append(want, TestResult{Name: "Last", Outcome: Failed})
		}
		got, _ := parseGoLog(log)
		same(t, got, want, log)
	})
}

func TestLibtestOutput(t *testing.T) {
	words := map[Outcome]string{Passed: "ok", Failed: "FAILED", Skipped: "ignored, ok"}
	rapid.Check(t, func(t *rapid.T) {
		want, log := someResults(t, "::", "ok", "_"), "running some tests\n"
		for _, r := range want {
			printed := pick.If(r.Outcome != Skipped && rapid.Bool().Draw(t, "prints"), "ok then\n", "")
			log += "test " + r.Name + " ... " + printed + words[r.Outcome] + "\n"
		}
		log += "\nfailures:\n\ntest fake ... ok\n"
		same(t, parseLibtest(log), want, log)
	})
}

func TestTAP(t *testing.T) {
	lines := map[Outcome]string{Passed: "ok %d - %s # time=1ms\n", Failed: "not ok %d %s\n", Skipped: "not ok %d - %s # ToDo why\n"}
	rapid.Check(t, func(t *rapid.T) {
		want, tap := someResults(t, " ok", `\#`, "#1", " - "), "TAP version 14\n"
		for i, r := range want {
			tap += "    " + fmt.Sprintf(lines[r.Outcome], i+1, r.Name) + "      ---\n      not ok 9 - quoted\n      ...\n"
			want[i].Name = "group > " + r.Name
		}
		tap += "ok 1 - group\nokay\n1..1\n"
		same(t, parseTAP(tap), append(want, TestResult{Name: "group", Outcome: Passed}), tap)
	})
}

func TestJUnitKeepsWhatCameBeforeACrash(t *testing.T) {
	inner := map[Outcome]string{Passed: "<system-out>\x1b[1mfailure</system-out>", Failed: "<error/>", Skipped: "<skipped/>"}
	rapid.Check(t, func(t *rapid.T) {
		want, file := someResults(t, "<", `"`, "&", "é", " "), `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite name="s">`
		for i, r := range want {
			var name strings.Builder
			_ = xml.EscapeText(&name, []byte(r.Name))
			file += `<testcase name="` + name.String() + `">` + inner[r.Outcome] + "</testcase>"
			want[i].Name = "s::" + r.Name
		}
		file += "</testsuite>" + rapid.SampledFrom([]string{"</testsuites>", "", `<testsuite><testcase name="cut">`}).Draw(t, "end")
		same(t, (&Listener{Checkout: "/nowhere"}).parseJUnit(file), want, file)
	})
}

func TestTwinsKeepTheirTitleAndRerunsTheirFailure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		outcomes := rapid.SliceOfN(rapid.SampledFrom([]Outcome{Passed, Failed, Skipped}), 1, 5).Draw(t, "outcomes")
		var twins, reruns Report
		for _, outcome := range outcomes {
			reruns.Tests = append(reruns.Tests, TestResult{Name: "a.py::A::b", Outcome: outcome})
		}
		twins.Tests = numberTwins(slices.Clone(reruns.Tests))
		twins.tidy()
		reruns.tidy()
		if len(twins.Tests) != len(outcomes) || twins.Tests[len(outcomes)-1].title() != "A::b" {
			t.Fatalf("twins: %v", twins.Tests)
		}
		if len(reruns.Tests) != 1 || (reruns.Tests[0].Outcome == Failed) != slices.Contains(outcomes, Failed) {
			t.Fatalf("reruns: %v", reruns.Tests)
		}
	})
}
