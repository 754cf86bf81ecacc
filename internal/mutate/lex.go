// Package mutate reads a change to source code, and says which small faults could be planted in it. It runs nothing.
package mutate

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"makegood/internal/lang"
	"makegood/internal/text"
)

// The largest file that is read.
const (
	mostBytes = 1 << 20
	mostLines = 25_000
)

// class is what a token is.
type class = byte

const (
	mark class = iota // an operator or a bracket; before tokens are made, any code
	word
	number
	quoted
	directive
	comment
)

type token struct {
	text       string
	class      class
	start, end int // offsets
	line, last int // the lines that it starts and ends on
	parent     int // the bracket that it is in, or -1
	partner    int // of a bracket, the other one; of any other token, itself
}

// file is source code without its comments.
type file struct {
	lang.Syntax
	path, source string
	shell        bool
	tokens       []token
	statements   []*statement    // in the order that they start
	owner        []*statement    // for each token, the innermost
	used         map[string]bool // the words of its tokens, once they were asked for
	shownSpaces  map[int]bool    // by the token that follows
}

// read gives nil for a file that no lexer knows, or that is too large.
func read(name, source string) *file {
	f := &file{Syntax: lang.Of(name).Syntax, path: name, source: source}
	lexer := lexerFor(name, f.Lexers[path.Ext(name)])
	if lexer == nil || len(source) > mostBytes || strings.Count(source, "\n") > mostLines || !utf8.ValidString(source) {
		return nil
	}
	f.shell = lexer.Config().Name == "Bash"
	classes := f.classify(lexer)
	if len(classes) < len(source) {
		return nil
	}
	f.split(classes)
	f.pairBrackets()
	f.findStatements()
	if f.dropDocstrings() {
		f.pairBrackets()
		f.findStatements()
	}
	f.findShownSpaces()
	return f
}

var lexersByEnding sync.Map

func lexerFor(name, preferred string) chroma.Lexer {
	if preferred != "" {
		return lexers.Get(preferred)
	}
	key := "file" + path.Ext(name) // a search tries every lexer's globs
	found, known := lexersByEnding.Load(key)
	if !known {
		found = lexers.Match(key)
		lexersByEnding.Store(key, found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

// classify says of each byte whether it is code, string or comment. Lexers agree on little more than that.
func (f *file) classify(lexer chroma.Lexer) (classes []class) {
	allRead := matches(f.Foreign, f.source)
	braces := 0 // of a string with code in it
	for _, piece := range tokenise(lexer, f.source) {
		at := min(len(classes), len(f.source))
		if !strings.HasPrefix(f.source[at:], strings.TrimSuffix(piece.Value, "\n")) { // some lexers add a last line break
			return nil
		}
		c := classOf(piece)
		if piece.Type == chroma.LiteralStringInterpol && f.Layout == lang.Indented {
			braces = max(braces+strings.Count(piece.Value, "{")-strings.Count(piece.Value, "}"), 0)
		}
		if braces > 0 {
			c = quoted
		}
		inURL := strings.HasSuffix(f.source[:at], ":") && strings.HasPrefix(piece.Value, "//") // in the text of a tag
		if c == comment && (allRead || inURL || matches(f.Directive, piece.Value)) {
			c = directive
		}
		classes = append(classes, bytes.Repeat([]byte{c}, len(piece.Value))...)
	}
	if len(classes) < len(f.source) {
		return nil
	}
	f.fillBackquotes(classes)
	return classes[:len(f.source)]
}

// tokenise gives nothing if the lexer fails, which half-way it does by a panic.
func tokenise(lexer chroma.Lexer, source string) []chroma.Token {
	defer func() { _ = recover() }()
	pieces, err := chroma.Coalesce(lexer).Tokenise(source, chroma.WithEnsureLF(false))
	if err != nil {
		return nil
	}
	return slices.Collect(pieces)
}

func classOf(piece chroma.Token) class {
	slashes := strings.HasPrefix(piece.Value, "//") || strings.HasPrefix(piece.Value, "/*")
	switch {
	case piece.Type == chroma.LiteralStringDoc && slashes:
		return comment
	case piece.Type.InSubCategory(chroma.LiteralString):
		return quoted
	case piece.Type.InSubCategory(chroma.CommentPreproc) && !slashes, piece.Type == chroma.CommentHashbang:
		return directive
	case piece.Type.InCategory(chroma.Comment):
		return comment
	}
	return mark
}

// fillBackquotes makes a string of all between two of them, where lexers look for templates and code.
func (f *file) fillBackquotes(classes []class) {
	if f.Layout != lang.LineEnded {
		return
	}
	for at := 0; at < len(f.source); at++ {
		if f.source[at] != '`' || classes[at] != quoted || at > 0 && classes[at-1] == quoted {
			continue
		}
		for at++; at < len(f.source) && f.source[at] != '`'; at++ {
			classes[at] = quoted
		}
	}
}

var codeToken = text.Pattern(`(\d(?:\w|\.\d)*)|([\pL_$][\pL\pN_$]*)|===|!==|\.\.\.|\.\.=|<<=|>>=|\*\*=|//=|&&=|\|\|=|\?\?=?|` +
	`[-+*/%&|^<>=!:]=|&&|\|\||\+\+|--|<<|\*\*|//|=>|->|<-|::|\.\.|\?\.|[^\s\x{FEFF}]`)

func (f *file) split(classes []class) {
	line, counted := 1, 0
	add := func(c class, start, end int) {
		line += strings.Count(f.source[counted:start], "\n")
		counted = start
		words := f.source[start:end]
		f.tokens = append(f.tokens, token{text: words, class: c, start: start, end: end, line: line, last: line + strings.Count(words, "\n")})
	}
	for start, end := 0, 0; start < len(classes); start = end {
		for end < len(classes) && classes[end] == classes[start] {
			end++
		}
		switch run := f.source[start:end]; classes[start] {
		case quoted:
			add(quoted, start, end)
		case directive:
			add(directive, start, start+len(strings.TrimRight(run, " \t\r\n")))
		case mark:
			for _, at := range codeToken().FindAllStringSubmatchIndex(run, -1) {
				c := mark
				if at[2] >= 0 {
					c = number
				} else if at[4] >= 0 {
					c = word
				}
				add(c, start+at[0], start+at[1])
			}
		}
	}
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (f *file) pairBrackets() {
	open := -1
	for i := range f.tokens {
		t := &f.tokens[i]
		t.parent, t.partner = open, i
		switch {
		case t.class != mark:
		case closers[t.text] != "":
			open = i
		case open >= 0 && closers[f.tokens[open].text] == t.text:
			f.tokens[open].partner = i
			t.partner, t.parent = open, f.tokens[open].parent
			open = t.parent
		}
	}
}

// at is the text of a token, or "" beyond the ends.
func (f *file) at(i int) string {
	if i < 0 || i >= len(f.tokens) {
		return ""
	}
	return f.tokens[i].text
}

// is reports whether token i is one of these words, which have spaces between them.
func (f *file) is(i int, words string) bool { return oneOf(f.at(i), words) }

func oneOf(s, words string) bool { return s != "" && strings.Contains(" "+words+" ", " "+s+" ") }

// spaced reports whether there is room between token i and the one before it.
func (f *file) spaced(i int) bool {
	return i > 0 && i < len(f.tokens) && f.tokens[i-1].end < f.tokens[i].start
}

func (f *file) between(first, last int) string {
	return f.source[f.tokens[first].start:f.tokens[last].end]
}

// tuned reports whether the statements of the language are known.
func (f *file) tuned() bool { return f.Never != "" }

var patterns sync.Map

// matches is false of an empty pattern.
func matches(pattern, s string) bool {
	if pattern == "" {
		return false
	}
	compiled, known := patterns.Load(pattern)
	if !known {
		compiled, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	expression, _ := compiled.(*regexp.Regexp)
	return expression.MatchString(s)
}
