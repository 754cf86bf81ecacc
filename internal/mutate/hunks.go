package mutate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"

	"makegood/internal/pick"
)

// Change is one file before and after. A version that does not exist is empty.
type Change struct{ Path, Before, After string }

// comparison is a change, read.
type comparison struct {
	old, new *file
	hunks    []hunk // of the source
	tests    []row  // the new lines of the tests inside it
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

// renames reports whether two rows differ only in names, each of which is defined as the one that it replaces was.
func (c *comparison) renames(before, after row) bool {
	if len(before.words) != len(after.words) {
		return false
	}
	for i, was := range before.words {
		is := after.words[i]
		if was == is {
			continue
		}
		if shape := c.old.definition(was); shape == "" || shape != c.new.definition(is) || c.old.uses(is) && c.new.uses(was) {
			return false
		}
	}
	return true
}

// definition is the line that gives a name its meaning, with its words left out. It is "" for a name from elsewhere, like min.
func (f *file) definition(name string) (shape string) {
	for i, t := range f.tokens {
		if t.text != name || t.class != word || f.at(i-1) == "." && !f.is(i-2, "self this") || opposites[name] != "" {
			continue
		}
		s := f.owner[i].running()
		if !f.is(i+1, "= :=") && !f.is(i-1, "for let const var as") && !matches(f.Signature, s.outline) && !s.within(f.Type) {
			continue
		}
		for at := s.first; at <= s.last && f.tokens[at].line <= t.line; at++ {
			shape += pick.If(f.tokens[at].class == word, "_", f.plain(f.tokens[at]))
		}
		return shape
	}
	return ""
}

// needsLostName reports whether an old row could not work in the new file.
func (c *comparison) needsLostName(before row) bool {
	return slices.ContainsFunc(before.words, func(name string) bool { return !c.new.uses(name) && c.old.definition(name) != "" })
}

func (f *file) uses(name string) bool {
	return slices.ContainsFunc(f.tokens, func(t token) bool { return t.text == name })
}

// tweaks reports whether a row only gained words, lost words, or had them exchanged one for one. A fix looks like that.
// A row that was written anew is more often a refactoring, which no test can tell from what it replaced.
func (c *comparison) tweaks(before, after row) bool {
	was, is := before.code(), after.code()
	declares := matches(c.new.Signature, c.new.owner[after.first].running().outline) || c.new.owner[after.first].within(c.new.Import)
	switch {
	case c.needsLostName(before), c.new.owner[after.first].within(c.new.Type) && c.new.Nothing != "":
		return false
	case declares || c.new.owner[after.first].within(c.new.Type):
		return len(was) == len(is) && !slices.Equal(c.old.literals(before), c.new.literals(after))
	case len(was) == len(is):
		return differences(was, is) <= 2
	}
	annotated := slices.Contains(is, ":") != slices.Contains(was, ":") && slices.Equal(valueOf(was), valueOf(is))
	return !annotated && (holds(was, is) || holds(is, was))
}

func differences(a, b []string) (n int) {
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

// valueOf gives the words from the sign of an assignment on, or all of them.
func valueOf(words []string) []string { return words[max(slices.Index(words, "="), 0):] }

// holds reports whether all the words of part are in whole, in order.
func holds(whole, part []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func (f *file) literals(r row) (values []string) {
	for _, t := range f.tokens[r.first : r.last+1] {
		if t.class == number || t.class == quoted || opposites[t.text] != "" {
			values = append(values, f.plain(t))
		}
	}
	return values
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
