package mutate

import (
	"cmp"
	"slices"
	"strings"

	"makegood/internal/text"
)

// Kind is a way to break a line. Those that find real gaps most often come first.
type Kind int

// The kinds of fault.
const (
	Reverted Kind = iota
	NeverTrue
	Dropped
	Boundary
	Logic
	Arithmetic
	Equality
	Boolean
	EmptyValue
	Number
	AlwaysTrue
	String
	Crash
)

func (k Kind) String() string {
	return [...]string{
		"the change is undone", "the condition is never true", "the code is left out", "the boundary is moved", "and and or are swapped",
		"the arithmetic is changed", "the comparison is reversed", "true and false are swapped", "the value is empty",
		"the number is one more", "the condition is always true", "the string is changed", "the line crashes",
	}[k]
}

// Place is a line of the head.
type Place struct {
	Path string
	Line int
}

// Fault is one edit to a file of the head.
type Fault struct {
	Place
	Kind Kind

	source     string
	start, end int
	text       string
	until      int // the last line of the code that it switches off
}

// Hides reports whether other is in code that never runs once f is planted.
func (f Fault) Hides(other Fault) bool {
	return f.Path == other.Path && other.Line <= f.until && (f.Line < other.Line || f.Line == other.Line && other.Kind == Boundary)
}

// Plant gives the files that hold the faults. Of faults that overlap, it plants the first, and returns the others.
func Plant(faults ...Fault) (files map[string]string, left []Fault) {
	files = map[string]string{}
	from := map[string]int{}
	byStart := func(a, b Fault) int { return cmp.Compare(b.start, a.start) }
	for _, f := range slices.SortedStableFunc(slices.Values(faults), byStart) {
		if _, begun := files[f.Path]; !begun {
			files[f.Path], from[f.Path] = f.source, len(f.source)+1
		}
		if f.end >= from[f.Path] {
			left = append(left, f)
			continue
		}
		files[f.Path] = files[f.Path][:f.start] + f.text + files[f.Path][f.end:]
		from[f.Path] = f.start
	}
	return files, left
}

// Diff shows the lines that the fault changes.
func (f Fault) Diff() string {
	start := strings.LastIndexByte(f.source[:f.start], '\n') + 1
	rest, _, _ := strings.Cut(f.source[f.end:], "\n")
	before := strings.Split(f.source[start:f.end]+rest, "\n")
	after := strings.Split(f.source[start:f.start]+f.text+rest, "\n")
	if f.Kind == Dropped { // the wrapping only keeps a compiler content
		after = []string{f.source[start:f.start] + rest}
	}
	var kept []string
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		kept = slices.Insert(kept, 0, before[len(before)-1])
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return signed("-", before) + signed("+", after) + signed(" ", kept)
}

func signed(sign string, lines []string) (shown string) {
	const most = 4
	for i, line := range lines {
		if i == most {
			return shown + sign + "…\n"
		}
		if strings.TrimSpace(line) != "" {
			shown += sign + text.Clip(text.Plain(strings.TrimRight(line, "\r")), 200) + "\n"
		}
	}
	return shown
}

// replace makes the fault that puts words in the place of some tokens.
func (f *file) replace(kind Kind, first, last int, words string) Fault {
	return Fault{
		Place: Place{f.path, f.tokens[first].line}, Kind: kind,
		source: f.source, start: f.tokens[first].start, end: f.tokens[last].end, text: words,
	}
}

// wrap lays the template out as a formatter would, since a test command may check that first.
func (f *file) wrap(kind Kind, first, last int, template string) Fault {
	newLine := "\n" + f.indentAt(first)
	if strings.Contains(f.source, "\r\n") {
		newLine = "\r" + newLine
	}
	return f.replace(kind, first, last, strings.Replace(strings.ReplaceAll(template, "\n", newLine), "%s", f.between(first, last), 1))
}
