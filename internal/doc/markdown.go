package doc

import (
	"bytes"
	"regexp"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	source "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"makegood/internal/fault"
	"makegood/internal/text"
)

// Limits, far above any real document.
const (
	MaxBytes   = 2 << 20
	maxNesting = 100
)

// Only blocks are parsed. Paths such as __init__.py must stay as typed, and
// inline parsing is where Markdown's running time can explode.
var blockParser = sync.OnceValue(func() parser.Parser {
	var inOrder []util.PrioritizedValue[parser.BlockParser]
	for priority, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
		parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		inOrder = append(inOrder, util.Prioritized(block, priority))
	}
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(inOrder...))
})

// page is a Markdown file as lines, with what goldmark made of them. Line numbers start at 0.
type page struct {
	name     string
	lines    []string
	prose    []bool // by line: in a paragraph, heading or front matter, so not code or a comment
	code     []bool
	front    int // lines of front matter
	headings []heading
	labels   []int  // lines that could stand in for a heading
	items    []item // of the lists that are in no other list
}

type item struct {
	line, end int // end is exclusive
	ordered   bool
	children  []item
}

// span is a run of lines; end is exclusive.
type span struct{ start, end int }

type pattern func() *regexp.Regexp

func matching(expr string) func(string) bool {
	compiled := text.Pattern(expr)
	return func(name string) bool { return compiled().MatchString(name) }
}

var (
	// An opening rule, perhaps comments, a first key, and everything up to a closing rule.
	frontMatter = text.Pattern(`\A\s*(?:---|\+\+\+)[ \t]*\n` + `(?:[ \t]*(?:#.*)?\n)*` + `[\w-][\w -]*[:=].*\n` +
		`(?:.*\n)*?(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\z)`)
	tightHashes = text.Pattern(`^(?:(#{2,6})\pL|(#)TDD)`)
	htmlTag     = text.Pattern(`^</?(?:[a-oq-z]|p[ >])`)
)

// mend rewrites, in place, what people mean as a heading, a bullet or plain text but Markdown does not.
func mend(line []byte) {
	copy(line, bytes.ReplaceAll(line, []byte("\u00a0"), []byte("  ")))
	words := bytes.TrimLeft(line, " \t")
	starts := func(bullet string) bool { return bytes.HasPrefix(words, []byte(bullet)) }
	indented := len(words) < len(line)
	switch {
	case starts("• "), starts("•\t"), starts("◦ "), starts("– ") && !indented:
		copy(words, "-   ")
	case bytes.HasPrefix(line, []byte("#")) && tightHashes().Match(line):
		line[len(line)-len(bytes.TrimLeft(line, "#"))] = ' '
	case bytes.HasPrefix(line, []byte("<")) && htmlTag().Match(line): // it would hide everything up to the next blank line
		line[0] = 'x'
	}
}

func readPage(name string, raw []byte) (*page, error) {
	if len(raw) > MaxBytes {
		return nil, fault.Input("split it into smaller documents", "%s is larger than %d MiB", name, MaxBytes>>20)
	}
	content := text.Decode(raw)
	if strings.ContainsRune(content, 0) {
		return nil, fault.Input("save it as UTF-8 Markdown", "%s is not a text file", name)
	}
	p := &page{name: name, lines: strings.Split(content, "\n")}
	p.prose, p.code = make([]bool, len(p.lines)), make([]bool, len(p.lines))
	starts, offset := make([]int, len(p.lines)), 0
	body := []byte(content)
	for i, line := range p.lines {
		mended := body[offset : offset+len(line)]
		mend(mended)
		if nesting(string(mended)) > maxNesting {
			return nil, fault.Input("flatten it", "%s:%d: nested more than %d deep", name, i+1, maxNesting)
		}
		// A run of blank lines becomes one, since goldmark's time grows with its square inside a list.
		if i > 0 && isBlank(line) && isBlank(p.lines[i-1]) {
			copy(body[offset-1:], strings.Repeat(" ", len(line)+1))
		}
		starts[i] = offset
		offset += len(line) + 1
	}
	for i, c := range []byte(frontMatter().FindString(content)) {
		p.prose[p.front] = true
		if c == '\n' {
			p.front++
		} else {
			body[i] = ' '
		}
	}
	lineAt := func(offset int) int { return sort.SearchInts(starts, offset+1) - 1 }
	_, p.items = p.index(blockParser().Parse(body), lineAt)
	for i, line := range p.lines {
		if p.prose[i] && i >= p.front && loneLabel().MatchString(line) {
			p.labels = append(p.labels, i)
		}
	}
	return p, nil
}

func isBlank(line string) bool { return strings.Trim(line, "> \t\u00a0") == "" }

// nesting counts the quote and list markers that open a line, and a level for every four columns before them.
func nesting(line string) (depth int) {
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	for word := range strings.FieldsSeq(line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]) {
		depth += max(1, strings.Count(word, ">"))
	}
	if depth > 0 {
		depth += (len(indent) + 3*strings.Count(indent, "\t")) / 4
	}
	return depth
}

// index notes what kind each line under node is, and returns those lines and the list items among them.
func (p *page) index(node ast.Node, lineAt func(int) int) (all span, items []item) {
	all = span{len(p.lines), 0}
	for _, segment := range linesOf(node) {
		line := lineAt(segment.Start)
		all = span{min(all.start, line), line + 1}
		p.code[line] = node.Kind() == ast.KindCodeBlock
		p.prose[line] = !p.code[line] && node.Kind() != ast.KindHTMLBlock
	}
	if h, ok := node.(*ast.Heading); ok && all.end > 0 && h.Parent().Kind() == ast.KindDocument {
		p.addHeading(h.Level, all)
	}
	for child := range node.Children() {
		lines, within := p.index(child, lineAt)
		all = span{min(all.start, lines.start), max(all.end, lines.end)}
		items = append(items, within...)
	}
	if list, ok := node.Parent().(*ast.List); ok && all.end > 0 {
		items = []item{{all.start, all.end, list.IsOrdered(), items}}
	}
	return all, items
}

func linesOf(node ast.Node) []source.Segment {
	switch block := node.(type) {
	case *ast.CodeBlock:
		return block.Value.Segments()
	case *ast.HTMLBlock:
		return block.Value.Segments()
	case ast.BlockNode:
		return block.Source()
	}
	return nil
}

func (p *page) text(s span) string {
	return strings.TrimSpace(strings.Join(p.lines[s.start:s.end], "\n"))
}

const inlineTag = `</?(?:a|b|i|p|em|strong|span|sub|small|code|br|img|div)(?:\s[^<>]*)?/?>`

var unseen = text.Pattern(`<!--.*?(?:-->|$)|~~[^~]+~~|` + inlineTag + `|[\x{a0}\x{200b}\x{feff}]`)

// shown is a line with what a reader does not see, or sees struck out, turned into as many spaces.
func (p *page) shown(line int) string { return blankUnseen(p.lines[line]) }

func blankUnseen(words string) string {
	if !strings.ContainsAny(words, "<~\u00a0\u200b\ufeff") {
		return words
	}
	return unseen().ReplaceAllStringFunc(words, func(s string) string { return strings.Repeat(" ", len(s)) })
}

func (p *page) itemsIn(s span) []item {
	from := func(line int) int {
		return sort.Search(len(p.items), func(i int) bool { return p.items[i].line >= line })
	}
	return p.items[from(s.start):from(s.end)]
}

var listMarker = text.Pattern(`^[\s>]*(?:(?:[-*+•◦–—]|\d+[a-z]?[.)])\s+)?(?:\[[ xX]\]\s+)?`)

// itemText is an item's own words, without its marker or sub-items, on one line.
func (p *page) itemText(it item) string {
	return oneLine(p.text(span{it.line, it.ownEnd()}))
}

func (it item) ownEnd() int {
	if len(it.children) > 0 {
		return max(it.children[0].line, it.line+1)
	}
	return it.end
}

func oneLine(words string) string {
	words = strings.Join(strings.Fields(blankUnseen(words)), " ")
	return words[len(listMarker().FindString(words)):]
}

// row is a table row below the header, or a list item.
type row struct {
	line  int
	cells []string
}

var tableRule = text.Pattern(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$|^\s*\|\s*:?-+:?\s*\|\s*$`)

func (p *page) tableRows(s span) (rows []row) {
	inTable := false
	for line := s.start; line < s.end; line++ {
		switch content := strings.TrimSpace(p.lines[line]); {
		case !p.prose[line] || !strings.Contains(content, "|"):
			inTable = false
		case tableRule().MatchString(content):
			inTable = true
		case inTable:
			cells := strings.Split(strings.Trim(content, "|"), "|")
			for i := range cells {
				cells[i] = strings.Join(strings.Fields(blankUnseen(cells[i])), " ")
			}
			rows = append(rows, row{line, cells})
		}
	}
	return rows
}
