package doc

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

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
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

var boldLabel = text.Pattern(`^(?:\*\*|__)[^*]+(?::(?:\*\*|__)|(?:\*\*|__)(?::|\s*$))`)

// page is a Markdown file as lines, with what goldmark made of them. Line numbers start at 0.
type page struct {
	name     string
	lines    []string
	prose    []bool // by line: in a paragraph, heading or front matter, so not code or a comment
	code     []bool
	front    int // lines of front matter
	headings []heading
	items    []item // of the lists that are in no other list
}

type heading struct {
	level, line int
	title       string
	name        string // the title, plain and in lower case
}

type item struct {
	line, end int // end is exclusive
	ordered   bool
	children  []item
}

// span is a run of lines; end is exclusive.
type span struct{ start, end int }

var frontMatter = text.Pattern(`\A---[ \t]*\n(?:[\w-]+[ \t]*:.*\n)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\z)`)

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
	for i, line := range p.lines {
		if nesting(line) > maxNesting {
			return nil, fault.Input("flatten it", "%s:%d: nested more than %d deep", name, i+1, maxNesting)
		}
		starts[i], offset = offset, offset+len(line)+1
	}
	body := []byte(content)
	if strings.HasPrefix(content, "---") {
		for i, c := range []byte(frontMatter().FindString(content)) {
			if p.prose[p.front] = true; c == '\n' {
				p.front++
			} else {
				body[i] = ' '
			}
		}
	}
	lineAt := func(offset int) int { return sort.SearchInts(starts, offset+1) - 1 }
	_, p.items = p.index(blockParser().Parse(source.NewReader(body)), body, lineAt)
	return p, nil
}

// nesting counts the quote and list markers that open a line. Depth by
// indentation alone costs a line per level, so the size limit bounds it.
func nesting(line string) (depth int) {
	for _, word := range strings.Fields(line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]) {
		depth += max(1, strings.Count(word, ">"))
	}
	return depth
}

// index notes what kind each line under node is, and returns those lines and the list items among them.
func (p *page) index(node ast.Node, body []byte, lineAt func(int) int) (all span, items []item) {
	all = span{len(p.lines), 0}
	for i := range node.Lines().Len() {
		line := lineAt(node.Lines().At(i).Start)
		all = span{min(all.start, line), line + 1}
		p.code[line] = node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock
		p.prose[line] = !p.code[line] && node.Kind() != ast.KindHTMLBlock
	}
	if h, ok := node.(*ast.Heading); ok && all.end > 0 && h.Parent().Kind() == ast.KindDocument {
		title := strings.TrimSpace(string(h.Lines().Value(body)))
		p.headings = append(p.headings, heading{h.Level, all.start, title, plainName(title)})
	}
	for child := node.FirstChild(); child != nil && child.Type() != ast.TypeInline; child = child.NextSibling() {
		lines, within := p.index(child, body, lineAt)
		all = span{min(all.start, lines.start), max(all.end, lines.end)}
		items = append(items, within...)
	}
	if list, ok := node.Parent().(*ast.List); ok && all.end > 0 {
		items = []item{{all.start, all.end, list.IsOrdered(), items}}
	}
	return all, items
}

func (p *page) text(s span) string {
	return strings.TrimSpace(strings.Join(p.lines[s.start:s.end], "\n"))
}

// title is the first heading, if it is a top-level one or comes before everything else.
func (p *page) title() (heading, bool) {
	if len(p.headings) == 0 || p.headings[0].level > 1 && !titlePrefix().MatchString(p.headings[0].title) {
		return heading{}, false
	}
	return p.headings[0], true
}

var headingNoise = text.Pattern("^[^\\pL]+|[*_`:]|\\(.*\\)")

func plainName(title string) string {
	return strings.Join(strings.Fields(strings.ToLower(headingNoise().ReplaceAllString(title, ""))), " ")
}

// section finds the outermost heading whose plain, lower-case name is accepted, and returns what is under it.
func (p *page) section(accept func(name string) bool) (found span, ok bool) {
	title, titled := p.title()
	level := 7
	for i, h := range p.headings {
		if h.level < level && (!titled || h != title) && accept(h.name) {
			level, found, ok = h.level, span{h.line + 1, p.endOf(i)}, true
		}
	}
	return found, ok
}

func (p *page) headingAbove(line int) heading {
	if next := sort.Search(len(p.headings), func(i int) bool { return p.headings[i].line > line }); next > 0 {
		return p.headings[next-1]
	}
	return heading{}
}

func (p *page) endOf(heading int) int {
	for _, next := range p.headings[heading+1:] {
		if next.level <= p.headings[heading].level {
			return next.line
		}
	}
	return len(p.lines)
}

func named(names ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

func (p *page) itemsIn(s span) []item {
	from := func(line int) int {
		return sort.Search(len(p.items), func(i int) bool { return p.items[i].line >= line })
	}
	return p.items[from(s.start):from(s.end)]
}

var listMarker = text.Pattern(`^[\s>]*(?:(?:[-*+•–—]|\d+[a-z]?[.)])\s+)?(?:\[[ xX]\]\s+)?`)

// itemText is an item's own words, without its marker or sub-items, on one line.
func (p *page) itemText(it item) string {
	if len(it.children) > 0 {
		it.end = max(it.children[0].line, it.line+1)
	}
	words := listMarker().ReplaceAllString(p.text(span{it.line, it.end}), "")
	return strings.Join(strings.Fields(words), " ")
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
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, row{line, cells})
		}
	}
	return rows
}
