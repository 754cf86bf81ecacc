package learnings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/record"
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
	fields map[string]int // the line of each, by its name in lower case
}

var (
	entryHeading = text.Pattern(`(?i)^#+\s*L-(\d+)\s*[:—–-]\s*(.+?)\s*$`)
	entryField   = text.Pattern(`^\s*[-*+•]\s+[*_]*([\pL -]+?)[*_]*:[*_]*\s*(.*?)\s*$`)
	hintList     = text.Pattern(`(?i)files=\[(.*?)\](?:\s+tags=\[(.*)\]|\s*$)`)
	recurrence   = text.Pattern(`^(.*?)\s*(?:\((.*)\))?$`)
)

func readLedger(raw []byte) *ledger {
	l := &ledger{lines: strings.Split(strings.TrimRight(text.Decode(raw), "\n"), "\n")}
	for i, line := range l.lines {
		if heading := entryHeading().FindStringSubmatch(line); heading != nil {
			number, _ := strconv.Atoi(heading[1])
			l.entries = append(l.entries, entry{number, heading[2], map[string]int{}})
		} else if field := entryField().FindStringSubmatch(line); field != nil && len(l.entries) > 0 {
			l.entries[len(l.entries)-1].fields[strings.ToLower(field[1])] = i
		}
	}
	return l
}

func (l *ledger) value(e entry, name string) string {
	if line, found := e.fields[strings.ToLower(name)]; found {
		return entryField().FindStringSubmatch(l.lines[line])[2]
	}
	return ""
}

func (l *ledger) set(e entry, name, value string) {
	if line, found := e.fields[strings.ToLower(name)]; found {
		l.lines[line] = "- " + name + ": " + value
	}
}

func split(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		items = union(items, strings.Trim(item, " `"))
	}
	return items
}

func (l *ledger) hints(e entry) Hints {
	match := append(hintList().FindStringSubmatch(l.value(e, "Subject-area hints")), "", "", "")
	return Hints{split(match[1]), split(match[2])}
}

func (h Hints) String() string {
	return fmt.Sprintf("files=[%s] tags=[%s]", strings.Join(h.Files, ", "), strings.Join(h.Tags, ", "))
}

// add reinforces the entry with the same class and a file in common, or else writes a new one.
func (l *ledger) add(c Candidate, run string) *ledger {
	at := slices.IndexFunc(l.entries, func(e entry) bool {
		known := l.hints(e).Files
		return strings.EqualFold(e.class, c.Class) &&
			(len(known)+len(c.Hints.Files) == 0 || slices.ContainsFunc(c.Hints.Files, func(file string) bool { return slices.Contains(known, file) }))
	})
	if at >= 0 {
		l.reinforce(l.entries[at], c, run)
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

func (l *ledger) reinforce(e entry, c Candidate, run string) {
	seen := recurrence().FindStringSubmatch(l.value(e, "Recurred across"))
	if !strings.Contains(seen[2], run) {
		seen[2] = strings.TrimPrefix(seen[2]+"; also run "+run, "; ")
	}
	l.set(e, "Recurred across", fmt.Sprintf("%s (%s)", strings.Join(union(split(seen[1]), c.TDDs...), ", "), seen[2]))

	ends := append(strings.FieldsFunc(strings.ToLower(l.value(e, "Severity range")), func(r rune) bool { return r < 'a' || r > 'z' }), "", "")
	span := widen([2]job.Severity{job.Severity(ends[0]), job.Severity(ends[1])}, c.SeverityRange[:]...)
	l.set(e, "Severity range", fmt.Sprintf("%s–%s", span[0], span[1]))

	known, flags := l.hints(e), l.value(e, "Flags")
	l.set(e, "Subject-area hints", text.Line(Hints{union(known.Files, c.Hints.Files...), union(known.Tags, c.Hints.Tags...)}.String(), 1<<20))
	l.set(e, "Flags", fmt.Sprintf("structural=%t rework=%t", c.Structural || strings.Contains(flags, "structural=true"), c.Reworked || strings.Contains(flags, "rework=true")))
}

// Accept stores the chosen candidates and only then marks the run's queue reviewed.
func Accept(run *record.Run, indices []int) error {
	candidates, err := Waiting(run)
	if err != nil {
		return err
	}
	file := filepath.Join(run.Repo.Dir, LedgerFile)
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		raw, err = []byte("# Learnings\n\nFaults that recurred in builds. Builders and reviewers are told of those that fit their files.\n"), nil
	}
	if err != nil {
		return err
	}
	l := readLedger(raw)
	for _, index := range indices {
		if index < 0 || index >= len(candidates) {
			return fault.Input("choose from the list that implement-learnings prints", "there is no candidate %d; they are numbered 0 to %d", index, len(candidates)-1)
		}
		l = l.add(candidates[index], run.Name())
	}
	if len(indices) > 0 {
		if err := disk.Write(file, []byte(text.EndLinesLike(raw, strings.Join(l.lines, "\n")+"\n"))); err != nil {
			return err
		}
	}
	return os.Rename(run.Path(waitingFile), run.Path(reviewedFile))
}

// More than this and the advice would drown the document.
const mostLessons = 10

// Pick gives each job the learnings that name one of its files.
func Pick(ctx context.Context, jobs []*job.Job) error {
	first := jobs[0]
	raw, err := os.ReadFile(filepath.Join(first.Repo.Dir, LedgerFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err != nil {
		return err
	}
	ledgers := []*ledger{readLedger(raw)}
	if first.Integration.Commit != "" { // the user's checkout may be behind it
		merged, err := first.Repo.File(ctx, first.Integration.Commit, LedgerFile)
		if err != nil {
			return err
		}
		ledgers = append(ledgers, readLedger(merged.Data))
	}
	for _, l := range ledgers {
		for _, e := range slices.Backward(l.entries) {
			files, lesson := l.hints(e).Files, job.Lesson{ID: fmt.Sprintf("L-%03d", e.number), Class: e.class, Summary: text.Line(l.value(e, "Summary"), 500)}
			for _, j := range jobs {
				known := slices.ContainsFunc(j.Lessons, func(have job.Lesson) bool { return have.ID == lesson.ID })
				if !known && len(j.Lessons) < mostLessons && j.Outcome().OK() && overlap(files, j.Touched) {
					j.Lessons = append(j.Lessons, lesson)
				}
			}
		}
	}
	return nil
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return doc.Covers(x, y) || doc.Covers(y, x) })
	})
}
