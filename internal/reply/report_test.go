package reply

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	anyReport = rapid.Custom(func(t *rapid.T) Report {
		words := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n{", "```", `{"status": "failed"}`}))
		status := rapid.SampledFrom(reportStatuses).Draw(t, "status")
		return Report{Status: status, Summary: words.Draw(t, "summary"), TestChange: words.Draw(t, "why")}
	})
	anyPreamble = rapid.OneOf(rapid.String(),
		rapid.SampledFrom([]string{`{"status": "complete"}`, "{\n{", "func f()\n{\n}", "```json\n{}\n```"}))
)

func encode(t *rapid.T, report Report) string {
	raw, err := json.MarshalIndent(report, "", rapid.SampledFrom([]string{"", "  "}).Draw(t, "indent"))
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestTheReportThatEndsAReplyIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyReport.Draw(t, "report")
		around := rapid.SampledFrom([][2]string{{"\n", ""}, {"\r\n", "\r\n\n"}, {"\n```json\n", "\n```\n"}}).Draw(t, "around")
		got, err := ReadReport(anyPreamble.Draw(t, "before") + around[0] + encode(t, want) + around[1])
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestAReportThatIsQuotedOrCutShortIsNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := encode(t, anyReport.Draw(t, "report"))
		cut := whole[:rapid.IntRange(1, len(whole)-1).Draw(t, "length")]
		for _, reply := range []string{whole + "\n" + rapid.StringMatching(`[a-z][a-z .]*`).Draw(t, "after"), whole + "\n" + cut} {
			if got, err := ReadReport(reply); err == nil {
				t.Fatalf("read %+v from %q", got, reply)
			}
		}
	})
}

func TestOnlyAKnownStatusIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nearMisses := rapid.SampledFrom([]string{"", "incomplete", "complete | failed", "terminated"})
		status := ReportStatus(rapid.OneOf(rapid.String(), nearMisses).Draw(t, "status"))
		if _, err := ReadReport(encode(t, Report{Status: status})); (err == nil) != slices.Contains(reportStatuses, status) {
			t.Fatalf("status %q: %v", status, err)
		}
	})
}

func TestSaidReadsListItemsAndSkipsNone(t *testing.T) {
	got := Said("- CRITICAL: a\n2. **CRITICAL**: b\n* CRITICAL: c\nCRITICAL: None.\nNot CRITICAL: d", "CRITICAL")
	if !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Fatalf("got %q", got)
	}
}
