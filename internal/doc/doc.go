// Package doc is the one reader of Markdown. It takes design documents as
// people write them, and says where it cannot.
package doc

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"makegood/internal/text"
)

// Folder is where a repository keeps its design documents.
const Folder = "docs/tdd"

// Document is a technical design document.
type Document struct {
	Slug         string     `json:"slug"`
	Path         string     `json:"path"`
	Title        string     `json:"title"`
	Status       Status     `json:"status"`
	DependsOn    []string   `json:"depends_on,omitempty"` // numbers without leading zeros
	PRDRefs      []string   `json:"prd_refs,omitempty"`
	ADRs         []string   `json:"adrs,omitempty"`
	Requirements []string   `json:"requirements,omitempty"`
	Packages     []string   `json:"packages,omitempty"` // from a plan's front matter
	Steps        []Step     `json:"steps"`
	Touched      []string   `json:"touched"`
	Expected     []Estimate `json:"expected"`
	Verification string     `json:"verification,omitempty"`
	Text         string     `json:"text,omitempty"`
}

// Step is one item of the implementation plan. IDs count from 1, whatever the labels say.
type Step struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"` // ticked in a plan
}

// Parse reads a design document.
func Parse(name string, raw []byte) (Document, error) {
	p, err := readPage(name, raw)
	if err != nil {
		return Document{}, err
	}
	return p.document()
}

// Peek reads only what decides whether a document belongs in the queue.
func Peek(name string, raw []byte) (Document, error) {
	p, err := readPage(name, raw)
	if err != nil {
		return Document{}, err
	}
	return p.summary()
}

// DependsAt gives the file and line of the document's `Depends on:`.
func (d Document) DependsAt() string {
	line := 1
	if p, err := readPage(d.Path, []byte(d.Text)); err == nil {
		line = p.dependsLine()
	}
	return d.Path + ":" + strconv.Itoa(line)
}

func (p *page) dependsLine() int {
	if stated := p.fields(dependsKey); stated != nil {
		return stated[0].line + 1
	}
	return 1
}

var titlePrefix = text.Pattern(`(?i)^TDD[ -]?\d+\s*[:.—–-]?\s*`)

func (p *page) titleText() string {
	h, _ := p.title()
	title := emphasis().ReplaceAllString(h.title, "$1$2$3")
	for _, f := range p.fieldsIn(titleKey, span{0, p.front}) {
		title = cmp.Or(title, strings.Trim(f.value, " \"'"))
	}
	return titlePrefix().ReplaceAllString(title, "")
}

func (p *page) summary() (d Document, err error) {
	d = Document{Slug: Slug(p.name), Path: p.name}
	d.Title = cmp.Or(p.titleText(), d.Slug)
	d.Status, _, err = p.status()
	return d, err
}

var (
	requirementID = text.Pattern(`\b[A-Z]{1,5}-\d+[a-z]?\b`)
	prdRef        = text.Pattern(`\b[A-Z]{1,5}-\d+[a-z]?\b|\b\d+(?:\.\d+)+\b`)
)

func (p *page) document() (Document, error) {
	d, err := p.summary()
	if err != nil {
		return d, err
	}
	d.Text = strings.Join(p.lines, "\n")
	d.DependsOn = numbers(p.value(dependsKey), "tdd")
	d.ADRs = numbers(p.value(adrKey), "adr")
	d.PRDRefs = unique(prdRef().FindAllString(aside().ReplaceAllString(p.value(prdKey), ""), -1))
	d.Requirements = p.requirements()
	d.Steps = p.steps()
	if plan, ok := p.section(verificationTopic...); ok {
		d.Verification = p.text(plan)
	}
	if d.Touched, err = p.touched(); err != nil {
		return d, err
	}
	d.Expected, err = p.expected(d.Touched)
	return d, err
}

var verificationTopic = topic{matching(`^(?:runtime )?verification(?: plan)?$`), matching(`^(?:verification\b|test(?:ing)? plan$)`)}

func unique(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

var traceabilityTopic = topic{matching(`^(?:requirements? )?traceability(?: matrix)?$`)}

func (p *page) requirements() (ids []string) {
	section, _ := p.section(traceabilityTopic...)
	rows := p.tableRows(section)
	for _, it := range p.itemsIn(section) {
		rows = append(rows, row{cells: separator().Split(strings.ReplaceAll(p.itemText(it), "→", " — "), 2)})
	}
	for _, r := range rows {
		ids = append(ids, requirementID().FindAllString(aside().ReplaceAllString(r.cells[0], ""), -1)...)
	}
	return unique(slices.DeleteFunc(ids, func(id string) bool { return strings.HasPrefix(id, "ADR-") || strings.HasPrefix(id, "TDD-") }))
}

// Design names everything in the document that a code review depends on.
func (d Document) Design() string {
	return text.Digest(strings.Replace(d.Text, d.Verification, "", 1))
}

// Words that call for a verifier's judgment, and words that call only for a comparison.
var (
	judgment = text.Pattern(`(?i)\b(browser|dom|playwright|selenium|screenshots?|rendered output|websockets?|ui` +
		`|interactive(ly)?|multi-step|multi-turn|judge?ment)\b`)
	mechanical = text.Pattern(`(?i)\b(exit (code|status)|exits? \d|stdout|stderr|http [245]|returns|log line|file exists` +
		`|grep|cmp|diff|byte-identical|json)|\[ -f`)
)

// IsMechanical reports whether the verification plan only runs commands and compares what they print.
func (d Document) IsMechanical() bool {
	return !judgment().MatchString(d.Verification) && mechanical().MatchString(d.Verification)
}

// Slug names a document in a way that is safe in a branch, a make target and a file name.
func Slug(name string) string {
	base := path.Base(name)
	words := strings.FieldsFunc(strings.TrimSuffix(base, path.Ext(base)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	})
	slug := strings.Trim(strings.Join(words, "-"), ".-")
	if strings.Contains(slug, "..") || strings.HasSuffix(slug, ".lock") {
		slug = strings.ReplaceAll(slug, ".", "-")
	}
	if first := []rune(slug + " ")[0]; !unicode.IsDigit(first) && (slug == "" || slug == "run" || strings.Contains(slug, ".")) {
		slug = strings.TrimSuffix("tdd-"+slug, "-") // these could be taken for files of the run record
	}
	return slug
}

// Number is the digits that a name starts with, less leading zeros; it is "" if there are none.
func Number(name string) string {
	digits := name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
	if digits == "" {
		return ""
	}
	return cmp.Or(strings.TrimLeft(digits, "0"), "0")
}

// Order sorts documents by number, then by name.
func Order(a, b Document) int {
	x, y := Number(a.Slug), Number(b.Slug)
	return cmp.Or(len(x)-len(y), strings.Compare(x, y), strings.Compare(a.Slug, b.Slug))
}

// StepIDs gives "step 2" or "steps 2 to 4".
func StepIDs(first, last int) string {
	if first >= last {
		return "step " + strconv.Itoa(last)
	}
	return "steps " + strconv.Itoa(first) + " to " + strconv.Itoa(last)
}
