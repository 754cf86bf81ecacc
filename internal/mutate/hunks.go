package mutate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Change is one file before and after. A version that does not exist is empty.
type Change struct{ Path, Before, After string }

// comparison is a change, read.
type comparison struct {
	old, new *file
	hunks    []hunk // of the source
	tests    []row  // the new lines of the tests inside it

	lostImports map[string]bool // once they were asked for
}

// hunk is lines of code that took the place of others.
type hunk struct {
	removed, added []row
	next           int // the token of the new file that follows it
}

// compare gives nil if either version cannot be read.
func compare(change Change) *comparison {
	c := &comparison{old: read(change.Path, change.Before), new: read(change.Path, change.After)}
	if c.old == nil || c.new == nil {
		return nil
	}
	oldTests, newTests := c.old.inlineTests(), c.new.inlineTests()
	for _, h := range hunksOf(c.old.rows(), c.new.rows(), len(c.new.tokens)) {
		if slices.Equal(joined(h.removed), joined(h.added)) {
			continue
		}
		for _, r := range h.added {
			if newTests[r.line] {
				c.tests = append(c.tests, r)
			}
		}
		h.removed = slices.DeleteFunc(h.removed, func(r row) bool { return oldTests[r.line] })
		h.added = slices.DeleteFunc(h.added, func(r row) bool { return newTests[r.line] })
		if len(h.removed)+len(h.added) > 0 {
			c.hunks = append(c.hunks, h)
		}
	}
	return c
}

func hunksOf(before, after []row, end int) (hunks []hunk) {
	ids := map[string]rune{}
	encode := func(rows []row) (runes []rune) {
		for _, r := range rows {
			if ids[r.key()] == 0 {
				ids[r.key()] = rune(len(ids) + 1)
			}
			runes = append(runes, ids[r.key()])
		}
		return runes
	}
	var open hunk
	shut := func() {
		open.next = end
		if len(after) > 0 {
			open.next = after[0].first
		}
		hunks = append(hunks, open)
		open = hunk{}
	}
	for _, diff := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		switch n := utf8.RuneCountInString(diff.Text); diff.Type {
		case diffmatchpatch.DiffDelete:
			open.removed = append(open.removed, before[:n]...)
			before = before[n:]
		case diffmatchpatch.DiffInsert:
			open.added = append(open.added, after[:n]...)
			after = after[n:]
		case diffmatchpatch.DiffEqual:
			shut()
			before, after = before[n:], after[n:]
		}
	}
	shut()
	return hunks
}

// code is a row's words without its indent.
func (r row) code() []string {
	return slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return strings.HasPrefix(word, "\n") })
}

// openness is how many more brackets the rows open than they close.
func openness(rows ...row) (n int) {
	for _, word := range joined(rows) {
		if closers[word] != "" {
			n++
		} else if oneOf(word, ") ] }") {
			n--
		}
	}
	return n
}

// reverted puts one row back as it was.
func (c *comparison) reverted(before, after row) Fault {
	fault := c.new.replace(Reverted, after.first, after.last, c.old.between(before.first, before.last))
	if c.new.startsLine(after.first) && c.new.owner[after.first].depth != c.old.owner[before.first].depth {
		fault.start -= len(c.new.indentAt(after.first))
		fault.text = c.old.indentAt(before.first) + fault.text
	}
	return fault
}

// restored puts back what a hunk only removed. Its line is the one that follows.
func (c *comparison) restored(h hunk) Fault {
	first, last := h.removed[0].first, h.removed[len(h.removed)-1].last
	fault := Fault{Place: Place{c.new.path, 1}, Kind: Reverted, source: c.new.source}
	fault.text = c.old.indentAt(first) + c.old.between(first, last) + "\n"
	if h.next > 0 {
		above := c.new.tokens[h.next-1]
		rest, _, _ := strings.Cut(c.new.source[above.end:], "\n")
		fault.start = above.end + len(rest)
		fault.text = "\n" + strings.TrimSuffix(fault.text, "\n")
		fault.Line = above.last
	}
	if h.next < len(c.new.tokens) {
		fault.Line = c.new.tokens[h.next].line
	}
	fault.end = fault.start
	return fault
}
