package doc_test

import (
	"bytes"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"makegood/internal/doc"
)

func init() {
	_ = flag.Set("rapid.seed", "1") // the flag exists, and the command line may still override it
}

var savings = []func(string) []byte{
	func(s string) []byte { return []byte(s) },
	func(s string) []byte { return []byte("\ufeff" + strings.ReplaceAll(s, "\n", "\r\n")) },
	func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r")) },
	func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "  \n")) },
	func(s string) []byte { return []byte("\n\n" + strings.TrimSpace(s)) },
	func(s string) []byte { return []byte(s + "\n## Caf\xe9\n") },
	func(s string) []byte {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return []byte(wide)
	},
}

func respelled(t *rapid.T) string {
	parts := slices.Sorted(maps.Keys(spellings))
	document := tidy
	for _, part := range rapid.SliceOfNDistinct(rapid.SampledFrom(parts), 0, 2, rapid.ID).Draw(t, "parts") {
		document = strings.Replace(document, part, rapid.SampledFrom(spellings[part]).Draw(t, "spelling"), 1)
	}
	return string(md(document))
}

func TestSpellingsCombine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := rapid.SampledFrom(savings).Draw(t, "saving")(respelled(t))
		if got := reading(raw); got != tidyReading {
			t.Fatalf("got %s from\n%s", got, raw)
		}
	})
}

func TestFlipChangesOnlyTheStatusWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		save, document := rapid.SampledFrom(savings).Draw(t, "saving"), respelled(t)+"\nA draft status is flipped.\n"
		at := strings.Index(strings.ToLower(document), "draft")
		want := save(document[:at] + "implemented" + document[at+len("draft"):])
		if got, err := doc.Flip("7.md", save(document)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %q, %v\nwant %q", got, err, want)
		}
	})
}

var scraps = []string{
	"\n", "\n", "\n\n", "\r", " ", "\t", "    ", "- ", "1. ", "> ", "#", "## ", "---", "===", "```", "`", "|",
	"|---|---|\n", "**", "~~", "<!--", "-->", "<br>", "(", ")", "[x] ", ":", ",", "—", "•", "\u00a0", "\xff", "İ",
	"Status: draft\n", "Status", "draft", "ready", "Depends on: ", "0003", "a.go", "src/", "12 lines", "Task 1",
	"## Touched files\n", "## Expected diff size\n", "## Steps\n", "## Phases\n", "Touched files", "Not touched:\n",
}

func TestAnyTextIsReadOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "Status: draft\n"}).Draw(t, "start")
		raw := []byte(start + strings.Join(rapid.SliceOfN(rapid.SampledFrom(scraps), 0, 80).Draw(t, "scraps"), ""))
		_, _ = doc.ParsePlan("a.md", raw)
		_, _ = doc.Phases("a.md", raw)
		_ = doc.Sections(string(raw), "Steps", "Status")
		if _, err := doc.Parse("a.md", raw); err != nil {
			if !strings.HasPrefix(err.Error(), "a.md") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		flipped, err := doc.Flip("a.md", raw)
		if d, again := doc.Peek("a.md", flipped); err != nil || again != nil || d.Status != doc.Implemented {
			t.Fatalf("%q flips to %q: %v, %v", raw, flipped, err, again)
		}
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ part, other, want string }{
		{"Status: draft\n", "", "7-limit.md:1: no status line"},
		{"draft", "darft", `7-limit.md:2: cannot read the status "darft"`},
		{"Status: draft\n", "Status: draft\nStatus: implemented\n", `7-limit.md:3: the status is "implemented" here but "draft" on line 2`},
		{fileList, "To be decided.\n", "7-limit.md:22: this section names no file"},
		{fileList, "- ´../x.go´\n", `7-limit.md:23: "../x.go" is outside the repository`},
		{"A bucket.", strings.Repeat("> - ", 5000), "7-limit.md:7: nested more than 100 deep"},
		{"A bucket.", strings.Repeat("-\u00a0", 5000) + "x", "7-limit.md:7: nested more than 100 deep"},
		{"A bucket.", strings.Repeat("a", doc.MaxBytes), "7-limit.md is larger than 2 MiB"},
		{"A bucket.", "- a\n" + strings.Repeat("\t", 200) + "- b", "7-limit.md:8: nested more than 100 deep"},
		{"A bucket.", "\x00", "7-limit.md is not a text file"},
	} {
		if got := reading(md(strings.Replace(tidy, c.part, c.other, 1))); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %.200s, want %s", got, c.want)
		}
	}
}
