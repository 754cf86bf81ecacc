package learnings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/text"
)

// LedgerFile holds the accepted learnings. It is left uncommitted in the user's checkout.
const LedgerFile = doc.Folder + "/LEARNINGS.md"

// ledger is the file as lines, so that whatever people wrote in it survives an edit.
type ledger struct {
	lines   []string
	entries []entry
}

type entry struct {
	number int
	class  string
	line   int
	fields map[string]int // the line of each, by its name in lower case
}

var (
	entryHeading = text.Pattern(`(?i)^\x{feff}?\s*#+[\s*_\x{a0}]*L-(\d{1,6})[*_\s\x{a0}]*[:—–-][*_\s\x{a0}]*(.+?)[*#\s\x{a0}]*$`)
	entryField   = text.Pattern(`^\s*(?:[-*+•][\s\x{a0}]+)?[*_]*([\pL \x{a0}-]+?)[*_]*:(?:\*\*|__)?[\s\x{a0}]*(.*?)\s*$`)
	fileHints    = text.Pattern(`(?i)files\s*[=:]\s*\[(.*?)\][\s,;\x60]*(?:tags\s*[=:]|$)`)
	tagHints     = text.Pattern(`(?i)tags\s*[=:]\s*\[(.*?)\]`)
	recurrence   = text.Pattern(`^(.*?)\s*(?:\((.*)\))?$`)

	fieldNames = []string{
		"pattern class", "recurred across", "severity range", "subject area hints", "flags", "summary", "representative evidence",
	}
)

func fieldKey(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "-", " "))), " ")
}

// readLedger decodes only UTF-16, so that an edit keeps the bytes of any other encoding.
func readLedger(raw []byte) *ledger {
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw))
	if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
		content = text.Decode(raw)
	}
	l := &ledger{lines: strings.Split(strings.TrimRight(content, "\n"), "\n")}
	prose := doc.Prose([]byte(content))
	var fields map[string]int
	for i, line := range l.lines {
		if i < len(prose) && !prose[i] { // an example, or commented out
			continue
		}
		if heading := entryHeading().FindStringSubmatch(line); heading != nil {
			number, _ := strconv.Atoi(heading[1])
			fields = map[string]int{}
			l.entries = append(l.entries, entry{number, strings.Trim(heading[2], "`"), i, fields})
		} else if strings.HasPrefix(line, "#") {
			fields = nil
		} else if field := entryField().FindStringSubmatch(line); field != nil && fields != nil && fields[fieldKey(field[1])] == 0 {
			fields[fieldKey(field[1])] = i
		}
	}
	return l
}

// fieldEnd is where the field on a line ends, with the indented lines that go on from it.
func (l *ledger) fieldEnd(line int) (end int) {
	for end = line + 1; end < len(l.lines) && continuation().MatchString(l.lines[end]); end++ {
		if field := entryField().FindStringSubmatch(l.lines[end]); field != nil && slices.Contains(fieldNames, fieldKey(field[1])) {
			break
		}
	}
	return end
}

var continuation = text.Pattern(`^[ \t]+[^\s*+•#-]`)

func (l *ledger) value(e entry, name string) string {
	line, found := e.fields[fieldKey(name)]
	if !found {
		return ""
	}
	words := append([]string{entryField().FindStringSubmatch(l.lines[line])[2]}, l.lines[line+1:l.fieldEnd(line)]...)
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// set rewrites a field of the entry at an index, or adds it under the heading.
func (l *ledger) set(at int, name, value string) {
	e := l.entries[at]
	start, end := e.line+1, e.line+1
	if line, found := e.fields[fieldKey(name)]; found {
		start, end = line, l.fieldEnd(line)
	}
	if l.value(e, name) != value {
		*l = *readLedger([]byte(strings.Join(slices.Replace(l.lines, start, end, "- "+name+": "+value), "\n")))
	}
}

func split(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		items = union(items, strings.Trim(item, " `\"'"))
	}
	return items
}

func (l *ledger) hints(e entry) Hints {
	list := func(match []string) []string { return split(append(match, "", "")[1]) }
	value := l.value(e, "Subject-area hints")
	return Hints{list(fileHints().FindStringSubmatch(value)), list(tagHints().FindStringSubmatch(value))}
}

func (h Hints) String() string {
	return fmt.Sprintf("files=[%s] tags=[%s]", strings.Join(h.Files, ", "), strings.Join(h.Tags, ", "))
}

// add reinforces the entry with the same class and a file in common, or else writes a new one.
func (l *ledger) add(c Candidate, run string) *ledger {
	at := slices.IndexFunc(l.entries, func(e entry) bool {
		known := l.hints(e).Files
		return strings.EqualFold(e.class, text.Line(c.Class, 60)) &&
			(len(known)+len(c.Hints.Files) == 0 || overlap(known, c.Hints.Files))
	})
	if at >= 0 {
		l.reinforce(at, c, run)
		return l
	}
	number := 1
	for _, e := range l.entries {
		number = max(number, e.number+1)
	}
	lines := append(slices.Clone(l.lines), "", fmt.Sprintf("## L-%03d: %s", number, text.Line(c.Class, 60)),
		"- Pattern class: "+text.Line(c.Class, 60),
		fmt.Sprintf("- Recurred across: %s (first observed run %s)", strings.Join(c.TDDs, ", "), run),
		"- Severity range: "+formatRange(c.SeverityRange),
		"- Subject-area hints: "+text.Line(c.Hints.String(), 4000),
		"- Flags: "+formatFlags(c.Structural, c.Reworked),
		"- Summary: "+strings.ReplaceAll(text.Line(c.Summary, 500), "<", "&lt;"),
		"- Representative evidence: "+text.Code(cmp.Or(c.Evidence, "none")),
	)
	return readLedger([]byte(strings.Join(lines, "\n")))
}

func formatRange(span [2]job.Severity) string { return fmt.Sprintf("%s–%s", span[0], span[1]) }

func parseRange(written string) (span [2]job.Severity) {
	words := strings.FieldsFunc(strings.ToLower(written), func(r rune) bool { return r < 'a' || r > 'z' })
	for i := range min(len(words), len(span)) {
		span[i] = job.Severity(words[i])
	}
	return span
}

func formatFlags(structural, reworked bool) string {
	return fmt.Sprintf("structural=%t rework=%t", structural, reworked)
}

func (l *ledger) reinforce(at int, c Candidate, run string) {
	value := func(name string) string { return l.value(l.entries[at], name) }

	seen := recurrence().FindStringSubmatch(value("Recurred across"))
	documents, runs := union(split(seen[1]), c.TDDs...), seen[2]
	if !strings.Contains(runs, run) {
		runs = strings.TrimPrefix(runs+"; also run "+run, "; ")
	}
	l.set(at, "Recurred across", fmt.Sprintf("%s (%s)", strings.Join(documents, ", "), runs))

	severities := widen(parseRange(value("Severity range")), c.SeverityRange[:]...)
	l.set(at, "Severity range", formatRange(severities))

	hints := l.hints(l.entries[at])
	hints.Files = union(hints.Files, c.Hints.Files...)
	hints.Tags = union(hints.Tags, c.Hints.Tags...)
	l.set(at, "Subject-area hints", text.Line(hints.String(), 1<<20))

	structural := c.Structural || strings.Contains(value("Flags"), "structural=true")
	reworked := c.Reworked || strings.Contains(value("Flags"), "rework=true")
	l.set(at, "Flags", formatFlags(structural, reworked))
}
