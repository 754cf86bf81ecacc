package mutate

import (
	"slices"
	"strconv"
	"strings"

	"makegood/internal/lang"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// SameCode reports whether two versions of a file differ only in comments and layout. In doubt they differ.
func SameCode(name, before, after string) bool {
	a, b := read(name, before), read(name, after)
	return a != nil && b != nil && slices.Equal(joined(a.rows()), joined(b.rows()))
}

// row is the code that starts on one line.
type row struct {
	line        int
	first, last int      // tokens
	words       []string // without what a formatter decides
}

func (r row) key() string { return strings.Join(r.words, "\x00") }

func (f *file) rows() (rows []row) {
	for i, t := range f.tokens {
		if len(rows) == 0 || rows[len(rows)-1].line != t.line {
			rows = append(rows, row{line: t.line, first: i})
		}
		r := &rows[len(rows)-1]
		r.last = i
		r.words = append(r.words, f.wordsFor(i)...)
	}
	return slices.DeleteFunc(rows, func(r row) bool { return len(r.words) == 0 })
}

// asOneRow joins rows that are all part of one statement.
func (f *file) asOneRow(rows []row) (one row, ok bool) {
	if len(rows) == 0 {
		return row{}, false
	}
	one = row{line: rows[0].line, first: rows[0].first, last: rows[len(rows)-1].last, words: joined(rows)}
	s := f.owner[one.first].running()
	for one.last < s.last && f.isOptional(one.last+1) {
		one.last++
	}
	return one, one.last <= s.last && !f.holdsBlock(s)
}

// joined gives the words of rows, with strings that stand side by side as one.
func joined(rows []row) (words []string) {
	for _, r := range rows {
		for _, word := range r.words {
			opening := plainOpening().FindString(word)
			if n := len(words); opening != "" && n > 0 && strings.HasPrefix(words[n-1], opening) {
				words[n-1] += word[len(opening):]
			} else {
				words = append(words, word)
			}
		}
	}
	return words
}

// plainQuote stands for either kind.
const plainQuote = "\x01"

var (
	plainOpening = text.Pattern(`^[a-z]*` + plainQuote)
	lettered     = text.Pattern(`(?i)^(?:0x[\da-f_]+|0[bo][\d_]+|[\d.]+e\d*)$`)
	placeholder  = text.Pattern(`\{[^{}:]*\}`)
)

// wordsFor gives a token with as much of the layout before it as carries meaning. A word for layout starts with a line break.
func (f *file) wordsFor(i int) (words []string) {
	t, s := f.tokens[i], f.owner[i]
	newLine := i == 0 || f.tokens[i-1].last < t.line
	switch {
	case f.shell && newLine: // a carriage return is part of a word, and an indent is nothing outside a here document
		line, _, _ := strings.Cut(f.source[t.start:], "\n")
		return []string{"\n" + pick.If(f.uses("<<"), f.indentAt(i), ""), t.text + pick.If(strings.HasSuffix(line, "\r"), "\r", "")}
	case f.Layout == lang.Lines && newLine:
		return []string{"\n" + f.indentAt(i), t.text}
	case f.Layout == lang.Lines && i > 0 && f.spaced(i):
		return []string{" " + t.text}
	case f.Layout == lang.Lines:
		return []string{t.text}
	case f.Layout == lang.Indented && s.runs && s.first == i:
		words = []string{"\n" + strconv.Itoa(s.depth)}
	case f.shownSpaces[i]:
		words = []string{" "}
	case f.Layout == lang.LineEnded && newLine && f.is(i-1, "return break continue yield") && t.text != "}":
		words = []string{";"}
	}
	if f.isOptional(i) {
		return words
	}
	return append(words, f.plain(t))
}

// plain gives a string with one kind of quote and of line ending, and a number in one letter case.
func (f *file) plain(t token) string {
	if t.class == number && lettered().MatchString(t.text) {
		return strings.ToLower(t.text)
	}
	prefix, inner, ok := f.unquote(t)
	if !ok || strings.Contains(inner, `\"`) || strings.Contains(inner, `\'`) {
		return strings.ReplaceAll(t.text, "\r\n", "\n")
	}
	if prefix == "f" && !strings.Contains(inner, "{{") {
		inner = placeholder().ReplaceAllStringFunc(inner, func(code string) string {
			return "{" + strings.ReplaceAll(strings.TrimSpace(code[1:len(code)-1]), "'", `"`) + "}"
		})
	}
	return strings.ToLower(prefix) + plainQuote + inner
}

// unquote parts a string of one line into the letters before its quote, and what it holds.
func (f *file) unquote(t token) (prefix, inner string, ok bool) {
	rest := strings.TrimLeft(t.text, "fFrRbBuU")
	n := len(rest)
	if t.class != quoted || n < 2 || t.line != t.last || rest[0] != rest[n-1] || !strings.Contains(f.Quotes, rest[:1]) {
		return "", "", false
	}
	inner = rest[1 : n-1]
	return strings.TrimSuffix(t.text, rest), inner, !strings.HasPrefix(inner, rest[:1])
}

// isOptional reports whether formatters add and remove the token.
func (f *file) isOptional(i int) bool {
	t := f.tokens[i]
	switch t.text {
	case `\`:
		return f.Layout == lang.Indented
	case ",":
		return f.is(i+1, ") ] }") && !f.is(i-1, ", [") && !f.makesTuple(i)
	case ";":
		emptyBody := f.at(i-1) == ")" && f.is(f.tokens[i-1].partner-1, "if while for")
		wouldJoin := f.is(i+1, "( [ + - * /") || strings.HasPrefix(f.at(i+1), "`") || strings.HasPrefix(f.at(i+1), "/")
		endsJump := f.is(i-1, "return break continue yield") && f.at(i+1) != "}"
		return f.Layout == lang.LineEnded && f.owner[i].runs && f.owner[i].last == i && !emptyBody && !wouldJoin && !endsJump
	case "(", ")":
		open, shut := min(i, t.partner), max(i, t.partner)
		return f.onlyWraps(open, shut) || f.wrapsOneParameter(open, shut)
	}
	return false
}

// makesTuple reports whether a last comma is the only one in brackets that are no call: (a,) is not (a).
func (f *file) makesTuple(comma int) bool {
	open := f.tokens[comma].parent
	if open < 0 || f.Layout == lang.LineEnded || f.owner[comma].first != open+1 {
		return false
	}
	return f.at(open) == "(" && !f.isOperand(open-1) || f.at(open) == "[" && f.isOperand(open-1)
}

// onlyWraps reports whether parentheses hold the whole of a value, as they do to let it span lines.
func (f *file) onlyWraps(open, shut int) bool {
	s := f.owner[open]
	whole := shut == s.last || shut+1 == s.last && f.is(s.last, "; :")
	isValue := whole && f.is(open-1, "= return import")
	isCondition := f.Layout == lang.Indented && open-1 == s.first && f.is(s.first, "if elif while") && f.at(shut+1) == ":"
	return shut > open+1 && (isValue || isCondition) && s.runs && f.at(open+1) != "yield" &&
		f.owner[open+1].last == shut-1 && !slices.ContainsFunc(f.level(open+1), func(i int) bool { return f.is(i, "for ,") })
}

// wrapsOneParameter is true of the parentheses in (a) => b.
func (f *file) wrapsOneParameter(open, shut int) bool {
	return f.Layout == lang.LineEnded && shut == open+2 && f.at(shut+1) == "=>" && (!f.isOperand(open-1) || f.at(open-1) == "async")
}

const keywords = "return if elif else while for in not and or is case match move yield await throw raise typeof new mut as range " +
	"lambda assert import func chan const let var"

// isOperand reports whether token i can end a value.
func (f *file) isOperand(i int) bool {
	if i < 0 || f.tokens[i].class == directive {
		return false
	}
	return f.tokens[i].class != mark && !f.is(i, keywords) || f.is(i, ") ]")
}

// Disarranged gives source that means the same, and that no formatter accepts.
func Disarranged(source string) string { return source + "\n\n  \n" }
