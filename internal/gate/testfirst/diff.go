package testfirst

import (
	"context"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// edit is how one part changed, line by line.
type edit struct {
	part
	old, new       string
	opaque         bool // binary, or too large to compare
	removed, added []string
	runs           [][]string // the added lines, as they stand together
	shown          []string   // with a little context
}

func (t *trees) edits(ctx context.Context, from, to state, parts []part) ([]edit, error) {
	var contents []content
	for _, p := range parts {
		contents = append(contents, t.get(from, p), t.get(to, p))
	}
	texts, err := t.read(ctx, contents...)
	edits := make([]edit, len(parts))
	for i, p := range parts {
		pair := [2]content{t.get(from, p), t.get(to, p)}
		if _, known := t.compared[pair]; !known {
			t.compared[pair] = compare(texts[pair[0]], texts[pair[1]])
		}
		edits[i] = t.compared[pair]
		edits[i].part = p
	}
	return edits, err
}

// What is compared line by line. Some readings of a file cost the square of its size.
const (
	mostBytes = 2 << 20
	mostLines = 50_000
)

func compare(before, after string) edit {
	e := edit{old: before, new: after}
	for _, version := range []string{before, after} {
		if len(version) > mostBytes || strings.Count(version, "\n") > mostLines || strings.ContainsRune(version, 0) {
			e.opaque, e.shown = true, []string{" (binary, or too large to show)"}
			return e
		}
	}
	differ := diffmatchpatch.New()
	whole := func(s string) string {
		return strings.TrimSuffix(text.Decode([]byte(s)), "\n") + pick.If(s != "", "\n", "")
	}
	a, b, table := differ.DiffLinesToRunes(whole(before), whole(after))
	diffs := differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), table)
	for i, diff := range diffs {
		lines := strings.Split(strings.TrimSuffix(diff.Text, "\n"), "\n")
		sign := " "
		switch diff.Type {
		case diffmatchpatch.DiffDelete:
			sign = "-"
			e.removed = append(e.removed, lines...)
		case diffmatchpatch.DiffInsert:
			sign = "+"
			e.added = append(e.added, lines...)
			e.runs = append(e.runs, lines)
		case diffmatchpatch.DiffEqual:
			lines = surroundings(lines, i > 0, i < len(diffs)-1)
		}
		for _, line := range lines {
			e.shown = append(e.shown, sign+text.Clip(line, 200))
		}
	}
	return e
}

// surroundings keeps the unchanged lines that are next to a change.
func surroundings(lines []string, afterChange, beforeChange bool) (kept []string) {
	const context = 2
	for i, line := range lines {
		if afterChange && i < context || beforeChange && i >= len(lines)-context {
			kept = append(kept, line)
		} else if afterChange && beforeChange && i == context {
			kept = append(kept, "…")
		}
	}
	return kept
}

// show gives edits as a diff that is short enough to read.
func show(edits []edit) string {
	const perFile, inAll = 60, 8000
	var out strings.Builder
	for _, e := range edits {
		out.WriteString("--- " + e.name() + "\n" + strings.Join(e.shown[:min(len(e.shown), perFile)], "\n") + "\n")
		if len(e.shown) > perFile {
			out.WriteString(" … " + text.Count(len(e.shown)-perFile, "more line") + "\n")
		}
	}
	return text.Clip(text.Plain(out.String()), inAll)
}

func (t *trees) diff(ctx context.Context, from, to state, parts []part) (string, error) {
	edits, err := t.edits(ctx, from, to, parts)
	return show(edits), err
}
