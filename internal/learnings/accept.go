package learnings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

const newLedger = "# Learnings\n\nFaults that recurred in builds. Builders and reviewers are told of those that fit their files.\n"

// Accept stores the chosen candidates and only then marks the run's queue reviewed.
func Accept(run *record.Run, indices []int) error {
	candidates, err := Waiting(run)
	if err != nil {
		return err
	}
	file := filepath.Join(run.Repo.Dir, LedgerFile)
	raw, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(raw)) == 0 {
		raw, err = []byte(newLedger), nil
	}
	if err != nil {
		return fault.New("mend that, and accept again; the candidates are still waiting", "%w", err)
	}
	l := readLedger(raw)
	for _, index := range indices {
		if index < 0 || index >= len(candidates) {
			const advice = "choose from the list that implement-learnings prints"
			return fault.Input(advice, "there is no candidate %d; they are numbered 0 to %d", index, len(candidates)-1)
		}
		l = l.add(candidates[index], run.Name())
	}
	if len(indices) > 0 {
		if target, err := filepath.EvalSymlinks(file); err == nil {
			file = target
		}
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
			files := l.hints(e).Files
			lesson := job.Lesson{ID: fmt.Sprintf("L-%03d", e.number), Class: e.class, Summary: text.Line(l.value(e, "Summary"), 500)}
			for _, j := range jobs {
				known := slices.ContainsFunc(j.Lessons, func(have job.Lesson) bool { return have.ID == lesson.ID && have.Class == lesson.Class })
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
