package doc

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Each of these names the marker without being one.
var decoys = []string{
	"Plain words.", "## A heading", "- a list", "> a quotation",
	"It is SESSION REQUIRED: no.", "See " + MarkerOpening + " in the manual.", "`" + MarkerOpening + " a span`",
	"> **SESSION REQUIRED** with no colon", "> **session required:** in lower case",
	"```\n" + MarkerOpening + " fenced\n```", "~~~md\n" + MarkerOpening + " fenced\n~~~", "````\n```\n" + MarkerOpening + " nested\n```\n````",
	"Code follows.\n\n    " + MarkerOpening + " indented", "<!--\n" + MarkerOpening + " hidden\n-->",
}

func TestOnlyALineOfItsOwnIsAMarker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(rapid.SampledFrom(decoys), 0, 6)
		before, after := strings.Join(blocks.Draw(t, "before"), "\n\n"), strings.Join(blocks.Draw(t, "after"), "\n\n")
		saved := strings.NewReplacer("\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")).Replace
		if marker, rest := Marker(saved(before + "\n\n" + after)); marker != "" || rest != before+"\n\n"+after {
			t.Fatalf("found %q among decoys, and left %q", marker, rest)
		}

		want := strings.TrimSpace(MarkerOpening + " " + rapid.StringMatching(`[^\x00-\x1f\x{feff}]{0,30}`).Draw(t, "reason"))
		above := rapid.SampledFrom([]string{"\n\n", "\n\nCloses #1\n", "\n\n<!-- a mark -->\n"}).Draw(t, "above")
		marker, rest := Marker(saved(before + above + want + "\n\n" + after))
		if marker != want || rest != before+above+"\n"+after {
			t.Fatalf("got %q, want %q; it left %q", marker, want, rest)
		}
	})
}

func TestAnUnreadableTextStillShowsItsMarker(t *testing.T) {
	if marker, _ := Marker(strings.Repeat("> ", 2*maxNesting) + "deep\n\n" + MarkerOpening + " why"); marker != MarkerOpening+" why" {
		t.Errorf("got %q", marker)
	}
}
