package testfirst

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

var token = text.Pattern(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|[\pL\pN_]+|\S`)

// wording is a file without what formatters decide: spaces, line breaks, the kind of quote, semicolons and last commas.
func wording(source string) (words []string) {
	for _, word := range token().FindAllString(source, -1) {
		switch {
		case word == ";":
			continue
		case len(word) > 1 && word[0] == '\'':
			word = `"` + word[1:len(word)-1] + `"`
		case slices.Contains([]string{")", "]", "}"}, word) && len(words) > 0 && words[len(words)-1] == ",":
			words = words[:len(words)-1]
		}
		words = append(words, word)
	}
	return words
}

// onlyFormats reports whether the edit could be a formatter's. Indentation and line breaks can carry meaning, so
// this only ever chooses which version of a test to run; a test that fails by name is judged as it was written.
func (e edit) onlyFormats() bool {
	if e.opaque || e.old == "" || e.new == "" {
		return false
	}
	if lang.Of(e.path).Cases == nil { // in a shell, every space and line break counts
		return slices.Equal(spacedLines(e.old), spacedLines(e.new))
	}
	return slices.Equal(wording(e.old), wording(e.new))
}

func spacedLines(source string) (lines []string) {
	for line := range strings.Lines(source) {
		if words := strings.TrimSpace(line); words != "" {
			lines = append(lines, words)
		}
	}
	return lines
}

// formatted gives s with each test file that differs from later's only in layout as later has it.
// A test command that lints first would otherwise fail on the layout, whatever the tests say.
func (t *trees) formatted(ctx context.Context, s, later state) (state, error) {
	edits, err := t.edits(ctx, s, later, t.differing(s, later, is(project.TestCode)))
	var laidOut []part
	for _, e := range edits {
		if e.onlyFormats() {
			laidOut = append(laidOut, e.part)
		}
	}
	return t.with(s, later, laidOut), err
}
