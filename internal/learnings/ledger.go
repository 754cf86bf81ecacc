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
	fieldNames   = []string{"pattern class", "recurred across", "severity range", "subject area hints", "flags", "summary", "representative evidence"}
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

// wrapped is where the field on a line ends, with the indented lines that go on from it.
func (l *ledger) wrapped(line int) (end int) {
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
	words := append([]string{entryField().FindStringSubmatch(l.lines[line])[2]}, l.lines[line+1:l.wrapped(line)]...)
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// set rewrites a field of the entry at an index, or adds it under the heading.
func (l *ledger) set(at int, name, value string) {
	e := l.entries[at]
	start, end := e.line+1, e.line+1
	if line, found := e.fields[fieldKey(name)]; found {
		start, end = line, l.wrapped(line)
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
	return readLedger(fmt.Appendf(nil, `%s

## L-%03d: %s
- Pattern class: %[3]s
- Recurred across: %s (first observed run %s)
- Severity range: %s–%s
- Subject-area hints: %s
- Flags: structural=%t rework=%t
- Summary: %s
- Representative evidence: %s
`, strings.Join(l.lines, "\n"), number, text.Line(c.Class, 60), strings.Join(c.TDDs, ", "), run, c.SeverityRange[0], c.SeverityRange[1],
		text.Line(c.Hints.String(), 4000), c.Structural, c.Reworked, strings.ReplaceAll(text.Line(c.Summary, 500), "<", "&lt;"), text.Code(cmp.Or(c.Evidence, "none"))))
}

func (l *ledger) reinforce(at int, c Candidate, run string) {
	seen := recurrence().FindStringSubmatch(l.value(l.entries[at], "Recurred across"))
	if !strings.Contains(seen[2], run) {
		seen[2] = strings.TrimPrefix(seen[2]+"; also run "+run, "; ")
	}
	l.set(at, "Recurred across", fmt.Sprintf("%s (%s)", strings.Join(union(split(seen[1]), c.TDDs...), ", "), seen[2]))

	ends := append(strings.FieldsFunc(strings.ToLower(l.value(l.entries[at], "Severity range")), func(r rune) bool { return r < 'a' || r > 'z' }), "", "")
	span := widen([2]job.Severity{job.Severity(ends[0]), job.Severity(ends[1])}, c.SeverityRange[:]...)
	l.set(at, "Severity range", fmt.Sprintf("%s–%s", span[0], span[1]))

	known, flags := l.hints(l.entries[at]), l.value(l.entries[at], "Flags")
	l.set(at, "Subject-area hints", text.Line(Hints{union(known.Files, c.Hints.Files...), union(known.Tags, c.Hints.Tags...)}.String(), 1<<20))
	l.set(at, "Flags", fmt.Sprintf("structural=%t rework=%t", c.Structural || strings.Contains(flags, "structural=true"), c.Reworked || strings.Contains(flags, "rework=true")))
}
