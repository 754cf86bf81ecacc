package doc

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/fault"
	"makegood/internal/text"
)

// Estimate is how many changed lines a document expects for a path.
type Estimate struct {
	Path      string `json:"path"`
	Lines     *int   `json:"lines"` // nil is unbounded
	Exception bool   `json:"exception,omitempty"`
}

// Covers reports whether a declared path, folder or glob includes file.
func Covers(declared, file string) bool {
	if file == declared || strings.HasPrefix(file, strings.TrimSuffix(declared, "/")+"/") {
		return true
	}
	matched, _ := doublestar.Match(strings.TrimSuffix(declared, "/"), file)
	return matched || strings.HasSuffix(declared, "/") && doublestar.MatchUnvalidated(declared+"**", file)
}

// MayCoverOthers reports whether a declared path could be a folder or a glob.
func MayCoverOthers(declared string) bool {
	return strings.ContainsAny(declared, "*?[{") || path.Ext(declared) == ""
}

var (
	touchedTopic = topic{
		matching(`^(?:touched files?|files (?:touched|to touch))$`),
		matching(`^(?:(?:affected|changed|modified) files|files(?: affected| changed| modified| to change| to modify)?)$`),
	}
	expectedTopic = topic{matching(`^(?:(?:expected|estimated) diff(?: sizes?)?|diff size(?: estimates?)?)$`)}
)

func (p *page) touched() ([]string, error) {
	entries, err := p.fileList(touchedTopic, "- `path/to/file` — why")
	paths := []string{}
	for _, e := range entries {
		paths = append(paths, e.paths...)
	}
	return unique(paths), err
}

const amount = `(\d{1,3}(?:[,.' \x{202f}]\d{3})+|\d+(?:\.\d+)?k|\d+)`

var (
	// Sizes, from the plainest way to write one.
	sizes = []pattern{
		text.Pattern(`(?i)\+` + amount + `\s*/\s*[-−–]` + amount),
		text.Pattern(`(?i)` + amount + `\+?[*_ -]*(?:(?:new|added|changed|net|source|test|more) )?(?:lines?|s?loc)\b`),
		text.Pattern(`(?i)(?:^|\|)[^\pL\d|]*(?:(?:about|approx\.?|roughly|up to|lines:) )?(?:\d+ ?[–-] ?)?` + amount + `[*_ .]*(?:$|[(|])`),
	}
	exception = text.Pattern(`(?i)\([*_ ]*exception[*_ ]*:`)
)

func (p *page) expected(touched []string) ([]Estimate, error) {
	entries, err := p.fileList(expectedTopic, "- `path/to/file` — 40 lines")
	byName := map[string][]string{}
	for _, file := range touched {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	estimates := []Estimate{}
	for _, e := range entries {
		lines := lineCount(e.rest)
		excepted := exception().MatchString(e.rest)
		for _, file := range e.paths {
			if len(byName[file]) == 1 { // the name alone, of a file that was given in full above
				file = byName[file][0]
			}
			estimates = append(estimates, Estimate{file, lines, excepted})
		}
	}
	return estimates, err
}

// lineCount takes the first size in words, and the larger side of "+30/-10".
func lineCount(words string) (count *int) {
	first := len(words)
	for _, size := range sizes {
		if at := size().FindStringIndex(words); at != nil && at[0] < first {
			first, count = at[0], new(0)
			for _, written := range size().FindStringSubmatch(words)[1:] {
				*count = max(*count, parseAmount(written))
			}
		}
	}
	return count
}

func parseAmount(written string) int {
	number, scale := strings.Join(digits().FindAllString(written, -1), ""), 1.0
	if thousands, short := strings.CutSuffix(strings.ToLower(written), "k"); short {
		number, scale = thousands, 1000
	}
	count, _ := strconv.ParseFloat(number, 64)
	return int(min(count*scale, 1e9))
}

// fileList reads a section's subheadings, or its bullets and table rows, or else its plain lines. A missing section is empty.
func (p *page) fileList(names topic, example string) (entries []entry, err error) {
	section, ok := p.section(names...)
	if !ok {
		return nil, nil
	}
	for _, part := range p.withoutLeftAlone(section) {
		entries = append(entries, p.listedIn(part)...)
	}
	if len(entries) == 0 {
		for line := section.start; line < section.end; line++ {
			if p.prose[line] || p.code[line] {
				entries = appendEntry(entries, line, oneLine(p.lines[line]))
			}
		}
	}
	if len(entries) == 0 {
		return nil, fault.Input("list one file per bullet: "+example, "%s:%d: this section names no file", p.name, section.start)
	}
	for _, e := range entries {
		if at := slices.IndexFunc(e.paths, outside); at >= 0 {
			return nil, fault.Input("write it from the repository's root", "%s:%d: %q is outside the repository", p.name, e.line+1, e.paths[at])
		}
	}
	return entries, nil
}

// withoutLeftAlone cuts out the lists under labels such as "Not touched:".
func (p *page) withoutLeftAlone(section span) (parts []span) {
	start, skipping := section.start, false
	for line := section.start; line < section.end; line++ {
		_, isLabel := slices.BinarySearch(p.labels, line)
		if !isLabel && p.headingAbove(line).line != line || skipping == leftAlone().MatchString(p.lines[line]) {
			continue
		}
		skipping = !skipping
		if skipping {
			parts = append(parts, span{start, line})
		}
		start = line
	}
	if !skipping {
		parts = append(parts, span{start, section.end})
	}
	return parts
}

var headingLabel = text.Pattern(`^\d+[.)]\s+`)

func (p *page) listedIn(section span) (entries []entry) {
	for i := p.headingAfter(section.start - 1); i < len(p.headings) && p.headings[i].line < section.end; i++ {
		entries = appendEntry(entries, p.headings[i].line, headingLabel().ReplaceAllString(p.headings[i].title, ""))
	}
	isGroup := func(e entry) bool { // a folder or a package, with its files listed below
		return !fileName().MatchString(e.paths[0]) || path.Ext(e.paths[0]) == "" && strings.Contains(e.paths[0], "/")
	}
	if entries = slices.DeleteFunc(entries, isGroup); len(entries) > 0 {
		section.end = entries[0].line // what is under a file's own heading describes it
	}
	listed := p.listedFiles(p.itemsIn(section))
	for _, r := range p.tableRows(section) {
		for i, before := 0, len(listed); i < min(len(r.cells), 3) && len(listed) == before; i++ {
			listed = appendEntry(listed, r.line, r.cells[i]+" — "+strings.Join(r.cells[i+1:], " | "))
		}
	}
	return append(listed, entries...)
}

// An item without a path is a label, such as "Tests:", for the items under it.
func (p *page) listedFiles(items []item) (entries []entry) {
	for _, it := range items {
		before, words := len(entries), p.itemText(it)
		entries = appendEntry(entries, it.line, words)
		if len(entries) > before {
			entries[before].rest += " " + oneLine(p.text(span{it.ownEnd(), it.end}))
		} else if !leftAlone().MatchString(words) {
			entries = append(entries, p.listedFiles(it.children)...)
		}
	}
	return entries
}
