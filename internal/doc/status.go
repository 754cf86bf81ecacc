package doc

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"makegood/internal/fault"
	"makegood/internal/text"
)

// Status is the first word of a document's status, in lower case.
type Status string

// The statuses that makegood acts on.
const (
	Draft       Status = "draft"
	Ready       Status = "ready"
	Implemented Status = "implemented"
	Superseded  Status = "superseded"
	Accepted    Status = "accepted"
)

// A word outside these lists is taken for a typing error, so that no draft is passed over in silence.
var (
	delivered = []Status{Implemented, Superseded, "done", "complete", "completed", "shipped"}
	dropped   = []Status{"rejected", "withdrawn", "abandoned", "deprecated", "obsolete", "cancelled", "canceled", "archived"}
	waiting   = []Status{Accepted, "proposed", "approved", "review", "in", "in-review", "in-progress", "wip", "pending", "planned", "deferred", "on", "on-hold", "paused", "blocked", "template"}
)

// Buildable reports whether the queue takes a document with this status.
func (s Status) Buildable() bool { return s == Draft || s == Ready }

// Finished reports whether nothing is left to build.
func (s Status) Finished() bool { return s.Delivered() || slices.Contains(dropped, s) }

// Delivered reports whether other documents can rely on this one's work.
func (s Status) Delivered() bool { return slices.Contains(delivered, s) }

// field is a `Key: value` line, however it is dressed: bold, a bullet, a quote or a table row.
type field struct {
	line  int
	value string
}

var fieldLine = text.Pattern(`^[\s>|#*_+•-]*(\pL[\pL _-]{1,20}?)[*_\s]*[:：|](.*)$`)

func (p *page) fields(key string, within span) (found []field) {
	for line := within.start; line < within.end; line++ {
		if !p.prose[line] || !strings.Contains(strings.ToLower(p.lines[line]), key[:3]) {
			continue
		}
		match := fieldLine().FindStringSubmatch(strings.ReplaceAll(p.lines[line], "\u00a0", " "))
		if match != nil && strings.EqualFold(strings.NewReplacer("_", " ", "-", " ").Replace(match[1]), key) {
			found = append(found, field{line, strings.Trim(match[2], " \t*_|\"'")})
		}
	}
	return found
}

// header is everything before the first section.
func (p *page) header() span {
	title, titled := p.title()
	for _, h := range p.headings {
		if (!titled || h != title) && !fieldLine().MatchString(h.title) { // a rule under the fields makes them a heading
			return span{0, h.line}
		}
	}
	return span{0, len(p.lines)}
}

// value is a header field, with the list under it if its own line is empty.
func (p *page) value(key string) string {
	header := p.header()
	found := p.fields(key, header)
	if found == nil {
		return ""
	}
	value := found[0].value
	for line := found[0].line + 1; found[0].value == "" && line < header.end; line++ {
		marker := strings.TrimSpace(listMarker().FindString(p.lines[line]))
		if marker == "" || fieldLine().MatchString(p.lines[line]) {
			break
		}
		value += ", " + listMarker().ReplaceAllString(p.lines[line], "")
	}
	return value
}

var statusWord = text.Pattern(`\pL[\pL-]*`)

// status also returns the lines that state it.
func (p *page) status() (Status, []field, error) {
	const advice = "put a line such as `Status: draft` under the title"
	stated := p.fields("status", p.header())
	if section, ok := p.section(named("status")); stated == nil && ok {
		if at := slices.Index(p.prose[section.start:section.end], true); at >= 0 {
			stated = []field{{section.start + at, p.lines[section.start+at]}}
		}
	}
	if stated == nil {
		if stated = p.fields("status", span{0, len(p.lines)}); stated == nil {
			return "", nil, fault.Input(advice, "%s:1: no status line", p.name)
		}
		stated = stated[:1]
	}
	word := func(f field) Status { return Status(strings.ToLower(statusWord().FindString(f.value))) }
	status := word(stated[0])
	if !status.Buildable() && !status.Finished() && !slices.Contains(waiting, status) {
		return "", nil, fault.Input("write draft, ready, implemented or superseded",
			"%s:%d: cannot read the status %q", p.name, stated[0].line+1, text.Line(stated[0].value, 60))
	}
	for _, other := range stated[1:] {
		if word(other) != status {
			return "", nil, fault.Input("keep one of them", "%s:%d: the status is %q here but %q on line %d",
				p.name, other.line+1, word(other), status, stated[0].line+1)
		}
	}
	return status, stated, nil
}

var rawLine = text.Pattern(`[^\r\n]*(?:\r\n|\r|\n)?`)

// Flip returns raw with its status word changed to "implemented", and every other byte as it was.
func Flip(name string, raw []byte) ([]byte, error) {
	p, err := readPage(name, raw)
	if err != nil {
		return nil, err
	}
	status, stated, err := p.status()
	if err != nil {
		return nil, err
	}
	lines := rawLine().FindAll(raw, -1)
	order, wide := map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian}[string(raw[:2])]
	utf16 := unicode.UTF16(order, unicode.UseBOM)
	if wide {
		narrow, _ := utf16.NewDecoder().Bytes(raw)
		lines = rawLine().FindAll(narrow, -1)
	}
	word := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(string(status)))
	for _, f := range stated {
		after := max(0, bytes.Index(bytes.ToLower(lines[f.line]), []byte("status")))
		if at := word.FindIndex(lines[f.line][after:]); at != nil {
			lines[f.line] = slices.Concat(lines[f.line][:after+at[0]], []byte(Implemented), lines[f.line][after+at[1]:])
		}
	}
	if wide {
		return utf16.NewEncoder().Bytes(bytes.Join(lines, nil))
	}
	return bytes.Join(lines, nil), nil
}
