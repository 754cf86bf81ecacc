package mutate

import (
	"slices"
	"strconv"
	"strings"

	"makegood/internal/lang"
)

// faultsAt lists the edits that start at a token.
func (f *file) faultsAt(i int) []Fault {
	if f.shell && !f.inShellArithmetic(i) { // elsewhere these marks are pipes, globs and guards
		return nil
	}
	faults := slices.Concat(f.swapped(i), f.literal(i))
	if f.tuned() {
		faults = slices.Concat(faults, f.forced(i), f.dropped(i), f.emptied(i))
	}
	return faults
}

func (f *file) inShellArithmetic(i int) bool {
	for open := f.tokens[i].parent; open >= 0; open = f.tokens[open].parent {
		if f.at(open) == "(" && f.at(open-1) == "(" && !f.spaced(open) {
			return true
		}
	}
	return false
}

var swaps = map[Kind]map[string]string{
	Boundary:   {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
	Logic:      {"&&": "||", "||": "&&", "and": "or", "or": "and"},
	Arithmetic: {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*", "//": "*", "**": "*", "+=": "-=", "-=": "+=", "*=": "/="},
	Equality:   {"==": "!=", "!=": "==", "===": "!==", "!==": "==="},
}

func (f *file) swapped(i int) (faults []Fault) {
	for kind, table := range swaps {
		if other := table[f.at(i)]; other != "" && f.isBinary(i) && (kind != Arithmetic || f.isOnNumbers(i)) {
			faults = append(faults, f.replace(kind, i, i, other))
		}
	}
	return faults
}

// isBinary tells an operator from a sign, a pointer, a closure and the brackets of a generic.
func (f *file) isBinary(i int) bool {
	if !f.isOperand(i-1) || f.owner[i].first == i && f.owner[i].runs || f.spaced(i) != f.spaced(i+1) {
		return false
	}
	return f.spaced(i) || !f.is(i, "< >") && (f.at(i) != "*" || f.at(i-1) != "]") && (f.tuned() || f.shell)
}

// isOnNumbers is false where strings are joined, or a type is given several bounds.
func (f *file) isOnNumbers(i int) bool {
	s := f.owner[i]
	isString := func(at int) bool { return f.tokens[at].class == quoted }
	return !slices.ContainsFunc(f.level(s.first), isString) && !matches(`\b(?:dyn|impl|where)\b|[+] [&']`, s.outline) &&
		!matches(f.Signature, s.running().outline)
}

var opposites = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}

func (f *file) literal(i int) []Fault {
	t := f.tokens[i]
	if other := opposites[t.text]; other != "" && !f.is(i-1, "while .") {
		return []Fault{f.replace(Boolean, i, i, other)}
	}
	whole, fraction, pointed := strings.Cut(t.text, ".")
	n, err := strconv.Atoi(whole)
	isSize := f.at(i+1) == "]" && (f.at(i-1) == ";" || f.at(i-1) == "[" && !f.isOperand(i-2) && f.Nothing == "")
	if t.class == number && err == nil && strconv.Itoa(n) == whole && n < 1<<31-1 && f.at(i-1) != "." && !isSize {
		more := strconv.Itoa(n + 1)
		if pointed {
			more += "." + fraction
		}
		return []Fault{f.replace(Number, i, i, more)}
	}
	prefix, inner, plain := f.unquote(t)
	namesType := f.is(i-1, ": ->") && matches(f.Signature, f.owner[i].running().outline)
	if !plain || !f.tuned() || f.at(i-1) == "extern" || namesType {
		return nil
	}
	holding := func(words string) Fault {
		return f.replace(String, i, i, t.text[:len(prefix)+1]+words+t.text[len(t.text)-1:])
	}
	if inner == "" || inner == "X" {
		return []Fault{holding("X" + inner)}
	}
	// A test may look for only a part of it. It is never emptied, since an empty path can name the folder above.
	return []Fault{holding("X" + inner), holding("X")}
}

// forced never makes a loop's condition true, which would only cost a wait.
func (f *file) forced(i int) []Fault {
	if !f.is(i, "if elif while") || f.at(i-1) == "." {
		return nil
	}
	first, last := f.condition(i)
	if first > last || first == last && opposites[f.at(first)] != "" {
		return nil
	}
	never, always := f.wrap(NeverTrue, first, last, f.Never), f.wrap(AlwaysTrue, first, last, f.Always)
	never.Line, always.Line = f.tokens[i].line, f.tokens[i].line
	never.until = f.tokens[last].last
	if f.Layout == lang.Indented {
		never.until = f.tokens[f.owner[i].end()].last
	} else if brace := slices.IndexFunc(f.level(i), func(at int) bool { return at > last && f.at(at) == "{" }); brace >= 0 {
		never.until = max(never.until, f.tokens[f.tokens[f.level(i)[brace]].partner].line-1)
	}
	if f.at(i) == "while" {
		return []Fault{never}
	}
	return []Fault{never, always}
}

// condition gives the tokens that the keyword at i tests. First is beyond last if there are none that can be forced.
func (f *file) condition(i int) (first, last int) {
	indented := f.Layout == lang.Indented
	if s := f.owner[i]; i == s.last || indented && (s.first != i || !s.runs) {
		return 1, 0
	}
	first = i + 1
	if shut := f.tokens[first].partner; f.at(first) == "(" && f.Nothing != "" && !indented {
		return first + 1, shut - 1
	}
	for _, at := range f.level(first) {
		switch {
		case f.is(at, "let => ,") && !f.is(f.owner[i].first, "if") || f.at(at) == "let":
			return 1, 0
		case f.at(at) == ";":
			first = at + 1
		case indented && f.at(at) == ":", !indented && f.at(at) == "{" && f.spaced(at):
			return first, at - 1
		}
	}
	return 1, 0
}

const (
	control = "if elif else for while do loop switch select match case default try except catch finally with return yield async " +
		"goto fallthrough pass unsafe @"
	assignments = "= += -= *= /= %= |= &= ^= <<= >>= //= **= ||= &&= ??="
)

// assigns gives the token that makes a statement an assignment, or -1.
func (f *file) assigns(s *statement) int {
	for _, at := range f.level(s.first) {
		if f.is(at, assignments) {
			return at
		}
	}
	return -1
}

func (f *file) dropped(i int) []Fault {
	s := f.owner[i]
	if s.first != i || !s.runs || f.is(i, control) || f.tokens[i].class != word || f.holdsBlock(s) || f.declares(s) ||
		f.Layout == lang.Terminated && f.at(s.last) != ";" || f.Layout == lang.Indented && f.at(i-1) == ";" {
		return nil
	}
	if sign := f.assigns(s); sign >= 0 && f.binds(s, sign) || sign < 0 && !matches(acts, s.outline) {
		return nil
	}
	if matches(f.Panic, s.outline) && f.Nothing == "" { // the compiler counts on it to end the function
		return nil
	}
	fault := f.wrap(Dropped, i, s.last, f.Drop)
	fault.until = f.tokens[s.last].last
	return []Fault{fault}
}

const acts = `(?:\)|\?|\+\+|--|\.await);?$|^(?:break|continue|raise|throw|del|delete|assert)\b| <- `

func (f *file) holdsBlock(s *statement) bool {
	return slices.ContainsFunc(f.owner[s.first:s.last+1], func(inner *statement) bool { return inner != s && inner.runs })
}

func (f *file) declares(s *statement) bool {
	return matches(f.Definition, s.outline) || matches(f.Signature, s.outline)
}

// binds reports whether an assignment makes a name, so that without it any test would crash, however weak.
func (f *file) binds(s *statement, sign int) bool {
	if f.at(sign) != "=" {
		return false
	}
	if s.above == nil || f.Layout != lang.Indented {
		return s.above == nil
	}
	if f.is(s.first+1, ". [") {
		return false
	}
	for i := s.first - 1; i >= 0 && !f.is(i, "def class"); i-- {
		if f.at(i) == f.at(s.first) && f.at(i-1) != "." && f.owner[i].running().depth < s.depth {
			return false
		}
	}
	return true
}

const emptyValue = `^(?:return\b)?(?:[ ,;]|nil|None|null|undefined|false|False|0|""|''|[\w.]*\{\}|Vec::new\(\)|String::new\(\))*$`

// emptied takes the value away from what a statement returns or defines.
func (f *file) emptied(i int) []Fault {
	s := f.owner[i]
	if s.first != i || !s.runs || f.holdsBlock(s) || matches(emptyValue, f.between(i, s.last)) {
		return nil
	}
	if f.ReturnZero != nil {
		isTail := f.Layout == lang.Terminated && f.at(s.last) != ";" && s.above != nil && s.last+1 == s.above.last &&
			matches(f.Signature, s.above.outline)
		if f.at(i) != "return" && !isTail || !f.startsLine(i) && f.at(i-1) != "{" {
			return nil
		}
		if zero := f.ReturnZero(f.source, f.tokens[i].start); zero != "" {
			return []Fault{f.wrap(EmptyValue, i, s.last, zero+"\n%s")}
		}
		return nil
	}
	last := s.last
	if f.at(last) == ";" {
		last--
	}
	if f.at(i) != "return" || i >= last {
		return nil
	}
	return []Fault{f.replace(EmptyValue, i+1, last, f.Nothing)}
}

func (f *file) startsLine(i int) bool { return i == 0 || f.tokens[i-1].last < f.tokens[i].line }

// crash is the last resort, for a statement that no other fault fits. It shows only that a test gets there.
func (f *file) crash(s *statement) []Fault {
	if f.Crash == "" || s.above == nil || !f.startsLine(s.first) || f.is(s.first, "else elif except finally catch case default") {
		return nil
	}
	return []Fault{f.wrap(Crash, s.first, s.first, f.Crash+"\n%s")}
}
