package doc

import (
	"cmp"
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

// entry is one item of a file list.
type entry struct {
	line  int
	paths []string
	rest  string
}

var (
	touchedHeading  = named("touched files", "files touched", "touched file", "files to touch")
	expectedHeading = named("expected diff size", "expected diff sizes", "expected diff", "diff size")
)

func (p *page) touched() ([]string, error) {
	entries, err := p.fileList(touchedHeading, "- `path/to/file` — why")
	paths := []string{}
	for _, e := range entries {
		paths = append(paths, e.paths...)
	}
	return unique(paths), err
}

var (
	size      = text.Pattern(`(?i)(\d{1,3}(?:[,.' \x{202f}]\d{3})+|\d+(?:\.\d)?k|\d+)\+?[*_ -]*(?:(?:new|added|changed|net) )?(?:lines?|loc)\b`)
	bareSize  = text.Pattern(`^[^\pL\d]*(\d{1,3}(?:,\d{3})+|\d+)[*_ ]*(?:$|[(|])`)
	exception = text.Pattern(`(?i)\([*_ ]*exception[*_ ]*:`)
)

func (p *page) expected() ([]Estimate, error) {
	entries, err := p.fileList(expectedHeading, "- `path/to/file` — 40 lines")
	estimates := []Estimate{}
	for _, e := range entries {
		for _, file := range e.paths {
			estimates = append(estimates, Estimate{file, lineCount(e.rest), exception().MatchString(e.rest)})
		}
	}
	return estimates, err
}

func lineCount(words string) *int {
	match := size().FindStringSubmatch(words)
	if match == nil {
		if match = bareSize().FindStringSubmatch(words); match == nil {
			return nil
		}
	}
	digits, scale := strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "\u202f", "").Replace(match[1]), 1.0
	if thousands, short := strings.CutSuffix(strings.ToLower(match[1]), "k"); short {
		digits, scale = thousands, 1000
	}
	count, _ := strconv.ParseFloat(digits, 64)
	return new(int(min(count*scale, 1e9)))
}

// fileList reads a section's bullets or table rows, or else its plain lines. A missing section is empty.
func (p *page) fileList(heading func(string) bool, example string) ([]entry, error) {
	section, ok := p.section(heading)
	if !ok {
		return nil, nil
	}
	entries := p.listedIn(section)
	if len(entries) == 0 {
		for line := section.start; line < section.end; line++ {
			if p.prose[line] || p.code[line] {
				entries = appendEntry(entries, line, strings.Join(strings.Fields(listMarker().ReplaceAllString(p.lines[line], "")), " "))
			}
		}
	}
	if len(entries) == 0 {
		return nil, fault.Input("list one file per bullet: "+example, "%s:%d: this section names no file", p.name, section.start)
	}
	for _, e := range entries {
		for _, file := range e.paths {
			if outside(file) {
				return nil, fault.Input("write it from the repository's root", "%s:%d: %q is outside the repository", p.name, e.line+1, file)
			}
		}
	}
	return entries, nil
}

func outside(file string) bool {
	return path.IsAbs(file) || slices.Contains(strings.Split(file, "/"), "..")
}

func (p *page) listedIn(section span) []entry {
	entries := p.listedFiles(p.itemsIn(section))
	for _, r := range p.tableRows(section) {
		entries = appendEntry(entries, r.line, r.cells[0]+" — "+strings.Join(r.cells[1:], " | "))
	}
	return entries
}

// An item without a path is a label, such as "Tests:", for the items under it.
func (p *page) listedFiles(items []item) (entries []entry) {
	for _, it := range items {
		before := len(entries)
		if entries = appendEntry(entries, it.line, p.itemText(it)); len(entries) == before {
			entries = append(entries, p.listedFiles(it.children)...)
		}
	}
	return entries
}

var (
	separator   = text.Pattern(`\s*[—–]\s*|\s+--?(?:\s+|$)|:(?:\s+|$)|\s+\(`)
	action      = text.Pattern(`(?i)^[*_(\[]*(?:new|add|create|modify|modified|edit|update|change|delete|remove|rename|move)(?: file)?[*_:)\]]*\s+`)
	quotedPath  = text.Pattern("^[*_]*(?:\\[?`([^`]+)`(?:\\]\\([^)]*\\))?|\\[([^\\]]+)\\]\\([^)]*\\)|[\"“]([^\"”]+)[\"”])[*_]*")
	conjunction = text.Pattern(`^\s*(?:,(?: and)?|and|to|&|\+|/|→|->|=>)\s*`)
	arrowOrList = text.Pattern(`\s*(?:→|->|=>)\s*|,\s+`)
	fileName    = text.Pattern(`^[^\s` + "`" + `]*(?:/[^\s` + "`" + `]*|\.\w*[a-zA-Z]\w*|[a-z]file|LICENSE|README|NOTICE|CODEOWNERS|VERSION)$`)
	lineSuffix  = text.Pattern(`(?::\d[\d,:–-]*|#L\d[\dL-]*|::\w+(?:\(\))?)$`)
)

func appendEntry(entries []entry, line int, words string) []entry {
	words = action().ReplaceAllString(words, "")
	paths, rest := quotedPaths(words)
	if paths == nil {
		paths, rest = barePaths(words)
	}
	if paths == nil {
		return entries
	}
	for i, file := range paths {
		file = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(file), `\_`, "_"), `\`, "/")
		paths[i] = strings.TrimPrefix(lineSuffix().ReplaceAllString(file, ""), "./")
	}
	return append(entries, entry{line, paths, rest})
}

func quotedPaths(words string) (paths []string, rest string) {
	for next := words; ; {
		match := quotedPath().FindStringSubmatch(next)
		if match == nil {
			return paths, rest
		}
		paths, rest = append(paths, cmp.Or(match[1], match[2], match[3])), next[len(match[0]):]
		joint := conjunction().FindString(rest)
		if joint == "" {
			return paths, rest
		}
		next = rest[len(joint):]
	}
}

func barePaths(words string) (paths []string, rest string) {
	left := separator().Split(words, 2)[0]
	for _, part := range arrowOrList().Split(left, -1) {
		if strings.HasPrefix(part, "**") && strings.HasSuffix(part, "**") {
			part = strings.Trim(part, "*")
		}
		names := strings.Fields(strings.TrimRight(part, ".,;"))
		if len(names) == 0 || strings.EqualFold(names[0], "n/a") {
			break
		}
		// "docs/user guide.md" is one path; "src/a.go holds the parser" is a path and a remark.
		last := names[len(names)-1]
		if len(names) <= 4 && path.Ext(names[0]) == "" && path.Ext(last) != "" && fileName().MatchString(last) &&
			(strings.Contains(names[0], "/") || len(names) == 2 && !strings.Contains(last, "/")) {
			paths = append(paths, strings.Join(names, " "))
		} else if fileName().MatchString(names[0]) {
			paths = append(paths, names[0])
		}
	}
	if paths == nil {
		return nil, ""
	}
	_, rest, _ = strings.Cut(words, paths[len(paths)-1])
	return paths, rest
}
