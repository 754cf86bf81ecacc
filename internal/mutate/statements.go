package mutate

import (
	"slices"
	"strings"

	"makegood/internal/lang"
)

// statement is a run of tokens at one depth of brackets, with all that its own brackets hold.
type statement struct {
	first, last int
	outline     string       // its text, with its brackets empty
	runs        bool         // it is in a block, and not in a list, a literal or a declaration
	mayDeclare  bool         // it runs, or is in a body of declarations
	depth       int          // how far it is indented, where that is the meaning
	destroys    *bool        // once it was asked for
	words       string       // of a function, once they were asked for
	above       *statement   // the one that it is part of
	body        []*statement // those in its blocks
	otherwise   *statement   // its else or elif, where that is a statement of its own
}

func (f *file) findStatements() {
	f.statements = nil
	f.owner = make([]*statement, len(f.tokens))
	f.findWithin(0, len(f.tokens), nil, true)
	if f.Layout == lang.Indented {
		f.nestByIndent()
	}
}

func (f *file) findWithin(from, to int, above *statement, runs bool) {
	for from < to {
		s := &statement{first: from, above: above, runs: runs, mayDeclare: runs || f.Layout == lang.Terminated}
		f.statements = append(f.statements, s)
		if above != nil && runs {
			above.body = append(above.body, s)
		}
		var outline strings.Builder
		for ended := false; !ended; from++ {
			t := f.tokens[from]
			if from > s.first && f.spaced(from) {
				outline.WriteString(" ")
			}
			f.owner[from] = s
			if t.partner > from {
				f.findWithin(from+1, t.partner, s, t.text == "{" && f.opensBlock(outline.String()))
				outline.WriteString(t.text)
				from = t.partner
				f.owner[from] = s
			}
			outline.WriteString(f.at(from))
			ended = from+1 >= to || f.endsAt(s, from)
			s.last = from
		}
		s.outline = outline.String()
	}
}

func (f *file) opensBlock(before string) bool {
	const enough = 2000 // so that a line of many braces does not cost the square of its length
	return len(before) < enough && matches(f.Block, before) && !matches(f.NotBlock, before)
}

func (f *file) endsAt(s *statement, i int) bool {
	t, next := f.tokens[i], f.tokens[i+1]
	switch {
	case t.text == ";" && next.line == t.last:
		return !f.is(s.first, "if for switch")
	case t.text == "," && !s.runs:
		return true
	case next.line == t.last:
		return false
	case f.Layout == lang.Indented:
		return s.runs && t.text != `\`
	case f.Layout == lang.Lines, t.text == ";", t.class == directive:
		return true
	case t.class == mark && !f.is(i, ") ] } ++ -- > ! :") && (t.text != "?" || f.Layout != lang.Terminated):
		return false
	}
	return !f.is(i+1, ". ?. && || ?? ? : + | -> { where else")
}

func (f *file) nestByIndent() {
	var open []*statement
	for _, s := range f.statements {
		if !s.runs {
			continue
		}
		var before *statement
		for len(open) > 0 && len(f.indentAt(open[len(open)-1].first)) >= len(f.indentAt(s.first)) {
			before, open = open[len(open)-1], open[:len(open)-1]
		}
		if before != nil && f.is(s.first, "else elif") {
			before.otherwise = s
		}
		if s.depth = len(open); s.depth > 0 {
			s.above = open[s.depth-1]
			s.above.body = append(s.above.body, s)
		}
		open = append(open, s)
	}
}

// indentAt is the white space that starts the line of a token.
func (f *file) indentAt(i int) string {
	line := f.source[strings.LastIndexByte(f.source[:f.tokens[i].start], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// dropDocstrings takes out the strings that stand as statements, which are comments by another name. A module may read its own.
func (f *file) dropDocstrings() bool {
	if f.Layout != lang.Indented {
		return false
	}
	var kept []token
	for i, t := range f.tokens {
		if s := f.owner[i]; t.class != quoted || !s.runs || s.first != s.last || i == 0 && f.uses("__doc__") {
			kept = append(kept, t)
		}
	}
	dropped := len(kept) < len(f.tokens)
	f.tokens = kept
	return dropped
}

// within reports whether the statement, or one that it is part of, is of this kind.
func (s *statement) within(pattern string) bool {
	for ; s != nil; s = s.above {
		if s.mayDeclare && matches(pattern, s.outline) {
			return true
		}
	}
	return false
}

// running is the innermost statement in a block that s is, or is part of.
func (s *statement) running() *statement {
	for !s.runs {
		s = s.above
	}
	return s
}

// end is the last token of the statement and of its indented body.
func (s *statement) end() int {
	if len(s.body) == 0 {
		return s.last
	}
	return max(s.last, s.body[len(s.body)-1].end())
}

// only reports whether the statement is of this kind, or is a condition whose branches are all of this kind.
func (s *statement) only(pattern string) bool {
	return matches(pattern, s.outline) || matches(`^(?:if|elif|else)\b`, s.outline) && s.branchesOnly(pattern)
}

func (s *statement) branchesOnly(pattern string) bool {
	other := func(inner *statement) bool { return !inner.only(pattern) }
	return len(s.body) > 0 && !slices.ContainsFunc(s.body, other) && (s.otherwise == nil || s.otherwise.branchesOnly(pattern))
}

// statementsIn lists the statement that a row begins in, and the others that start on it.
func (f *file) statementsIn(r row) []*statement {
	all := []*statement{f.owner[r.first]}
	for i := r.first + 1; i <= r.last; i++ {
		if s := f.owner[i]; s.first == i && s.runs {
			all = append(all, s)
		}
	}
	return all
}

// level lists the tokens of a statement from i on that are in no further bracket. Of a pair, it lists the first.
func (f *file) level(i int) (tokens []int) {
	for last := f.owner[i].last; i <= last; i = max(i, f.tokens[i].partner) + 1 {
		tokens = append(tokens, i)
	}
	return tokens
}

// inlineTests gives the lines of the tests that live in a source file.
func (f *file) inlineTests() map[int]bool {
	lines := map[int]bool{}
	for i, t := range f.tokens {
		if t.class != directive || !matches(f.TestMark, t.text) {
			continue
		}
		last := f.owner[i].last
		for f.tokens[last].class == directive && last+1 < len(f.tokens) {
			last = f.owner[last+1].last
		}
		for line := t.line; line <= f.tokens[last].last; line++ {
			lines[line] = true
		}
	}
	return lines
}
