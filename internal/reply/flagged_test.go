package reply

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var gapForms = rapid.SampledFrom([]string{
	"- CRITICAL: %s", "* **CRITICAL** — %s", "1. **Critical:** %s", "+ [CRITICAL] %s", "> 🔴 CRITICAL - %s", "### CRITICAL: %s",
	"- `CRITICAL`: %s", "| CRITICAL | %s |", "- Gap 2 (critical): %s", "- %s (CRITICAL)", "### Critical gaps\n\n- %s\n\n### Other",
	"- **CRITICAL**\n  - %s\n- ADVISORY: words", "• CRITICAL gap 1: %s\r",
})

func TestAGapIsFoundInAnyDress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gap := rapid.SampledFrom([]string{"which currency?", "No currency is named", "None of the callers says which"}).Draw(t, "gap")
		report := "## Gaps found\n" + fmt.Sprintf(gapForms.Draw(t, "form"), gap) + "\n## Refined requirements\nAdd.\n"
		if flagged, unclear := Flagged(report, "CRITICAL"); !slices.Equal(flagged, []string{gap}) || unclear != nil {
			t.Fatalf("%q gives %q, and unclear %q", report, flagged, unclear)
		}
	})
}

func TestNothingIsNoGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom([]string{"none", "None found.", "_none_", "N/A", "No critical gaps", "none; all are advisory"})
		report := fmt.Sprintf(gapForms.Draw(t, "form"), words.Draw(t, "words")) + "\n\n## Risks\nThe critical path is short. No CRITICAL gap.\n"
		if flagged, unclear := Flagged(report, "CRITICAL"); flagged != nil || unclear != nil {
			t.Fatalf("%q gives %q, and unclear %q", report, flagged, unclear)
		}
	})
}
