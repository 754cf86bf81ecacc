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
	delivered = []Status{Implemented, Superseded, "done", "complete", "completed", "shipped", "merged", "released"}
	dropped   = []Status{"rejected", "withdrawn", "abandoned", "deprecated", "obsolete", "cancelled", "canceled", "archived"}
	waiting   = []Status{
		Accepted, "proposed", "approved", "review", "in", "under", "needs", "not", "partially",
		"parked", "wip", "pending", "planned", "deferred", "on", "paused", "blocked", "template",
	}
)

// Buildable reports whether the queue takes a document with this status.
func (s Status) Buildable() bool { return s == Draft || s == Ready }

// Finished reports whether nothing is left to build.
func (s Status) Finished() bool { return s.Delivered() || slices.Contains(dropped, s) }

// Withdraws reports whether a document that was queued as earlier is no longer wanted with this status.
func (s Status) Withdraws(earlier Status) bool {
	stillWanted := s.Buildable() || s == Accepted || s == "approved"
	return s != earlier && !stillWanted && (s.Finished() || earlier.Buildable())
}

// Delivered reports whether other documents can rely on this one's work.
func (s Status) Delivered() bool { return slices.Contains(delivered, s) }

func (s Status) known() bool { return s.Buildable() || s.Finished() || slices.Contains(waiting, s) }

var statusWord = text.Pattern(`\pL+`)

func (f field) status() Status { return Status(strings.ToLower(statusWord().FindString(f.value))) }

// status also returns the lines that state it.
func (p *page) status() (Status, []field, error) {
	stated := p.fields(statusKey)
	if stated == nil {
		return "", nil, fault.Input("put a line such as `Status: draft` under the title", "%s:1: no status line", p.name)
	}
	// A title or a sentence may start with the word too.
	if meant := slices.DeleteFunc(slices.Clone(stated), func(f field) bool { return !f.status().known() }); len(meant) > 0 {
		stated = meant
	}
	status := stated[0].status()
	if !status.known() {
		return "", nil, fault.Input("write draft, ready, implemented or superseded",
			"%s:%d: cannot read the status %q", p.name, stated[0].line+1, text.Line(stated[0].value, 60))
	}
	for _, other := range stated[1:] {
		if other.status() != status {
			return "", nil, fault.Input("keep one of them", "%s:%d: the status is %q here but %q on line %d",
				p.name, other.line+1, other.status(), status, stated[0].line+1)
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
	if status == Implemented {
		return raw, nil
	}
	word := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(string(status)))
	for _, f := range stated {
		// Decoding may have moved the word, but not past another one like it.
		before := len(word.FindAllString(p.lines[f.line][:f.at+statusWord().FindStringIndex(f.value)[0]], -1))
		if all := word.FindAllIndex(lines[f.line], before+1); len(all) > before {
			lines[f.line] = slices.Concat(lines[f.line][:all[before][0]], []byte(Implemented), lines[f.line][all[before][1]:])
		}
	}
	if wide {
		return utf16.NewEncoder().Bytes(bytes.Join(lines, nil))
	}
	return bytes.Join(lines, nil), nil
}
