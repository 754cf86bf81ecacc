package mutate

import (
	"strings"

	"makegood/internal/lang"
)

// Suspect is a literal that new source returns or tabulates, and that new tests hold too.
// That is how a hard-coded answer looks, and its test catches every fault in it.
type Suspect struct {
	Place
	Literal string
	Diff    string
}

// Suspects compares the new lines of source files with those of test files.
func Suspects(source, tests []Change) (suspects []Suspect) {
	expected := map[string]bool{}
	var all []*comparison
	for _, change := range source {
		if c := compare(change); c != nil {
			all = append(all, c)
			c.new.addValues(expected, c.tests)
		}
	}
	for _, change := range tests {
		if c := compare(change); c != nil {
			c.new.addValues(expected, append(c.addedRows(), c.tests...))
		}
	}
	for _, c := range all {
		known := map[string]bool{}
		c.old.addValues(known, c.old.rows())
		for _, r := range c.addedRows() {
			for i := r.first; i <= r.last; i++ {
				if value := c.new.value(i); value != "" && expected[value] && !known[value] && c.new.isAnswer(i, expected) {
					shown := signed("+", strings.Split(c.new.indentAt(r.first)+c.new.between(r.first, r.last), "\n"))
					suspects = append(suspects, Suspect{Place{c.new.path, r.line}, c.new.at(i), shown})
					break
				}
			}
		}
	}
	return suspects
}

func (c *comparison) addedRows() (rows []row) {
	for _, h := range c.hunks {
		rows = append(rows, h.added...)
	}
	return rows
}

func (f *file) addValues(values map[string]bool, rows []row) {
	for _, r := range rows {
		for i := r.first; i <= r.last; i++ {
			values[f.value(i)] = true
		}
	}
	delete(values, "")
}

// value is what a literal holds, or "" for any other token and for the values that all code has.
func (f *file) value(i int) string {
	t := f.tokens[i]
	if value := strings.Trim(t.text, "\"'`"); (t.class == number || t.class == quoted) && !oneOf(value, "0 1 0.0 1.0") {
		return strings.TrimSpace(value)
	}
	return ""
}

// isAnswer reports whether the literal at i is the whole of what is returned, or of an entry of a table.
func (f *file) isAnswer(i int, expected map[string]bool) bool {
	s, before := f.owner[i], i-1
	if f.at(before) == "-" {
		before--
	}
	alone := s.last == i || f.is(i+1, "; , } else if") || f.at(i+1) == "." && f.is(i+2, "to_string into to_owned")
	switch {
	case !alone || s.within(f.Type) || before < 0:
		return false
	case f.is(before, "return =>"), f.shell && f.at(before) == "echo":
		return true
	case s.runs:
		return f.Layout == lang.Terminated && s.first == before+1 && f.at(s.last) != ";"
	case f.at(before) == ":" && before > 0: // the key of a table is a literal too; that of a record is a name
		return f.tokens[i].class == number && f.tokens[before-1].class != word || expected[f.value(before-1)] && f.tokens[i].class == quoted
	}
	open := f.tokens[i].parent
	return f.tokens[i].class == number && s.first == before+1 && f.is(open, "[ {") && (f.at(before) == "," || f.at(i+1) == ",")
}
