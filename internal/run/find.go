package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Wish says which run the user wants to go on with.
type Wish struct {
	Name  string `name:"run" env:"MAKEGOOD_RUN" help:"The run's name (default: the newest that is unfinished)."`
	Asked string `env:"MAKEGOOD_ABOUT" placeholder:"PATH" help:"The document, plan, task, branch or ticket that it must be about."`
}

// Find opens the run to go on with. One that waits for an answer comes first if there is one to give.
func (w Wish) Find(repo git.Repo, answering bool) (*record.Run, error) {
	if err := record.Gather(repo); err != nil {
		return nil, err
	}
	r, err := w.find(repo, answering)
	switch {
	case errors.Is(err, record.ErrNoRun):
		return nil, fault.Input(fault.Next(err), "nothing to resume: %w", err)
	case err != nil || w.Asked == "" || isAbout(repo, r, w.Asked):
		return r, err
	}
	return nil, fault.Input("name nothing to go on with that run, or use FRESH=1 to build this",
		"the last run is about %s, not %s", text.List(r.Slugs), text.Line(w.Asked, 80))
}

func (w Wish) find(repo git.Repo, answering bool) (*record.Run, error) {
	if w.Name != "" {
		return record.Named(repo, filepath.Base(w.Name))
	}
	latest, err := record.Latest(repo)
	if err != nil && !errors.Is(err, record.ErrNoRun) { // a damaged one may be the very one that is meant
		return nil, err
	}
	runs := slices.DeleteFunc(stopped(repo), func(r *record.Run) bool { return w.Asked != "" && !isAbout(repo, r, w.Asked) })
	asks := func(r *record.Run) bool { return answering && waitsForAnswer(r) }
	needsResuming := func(r *record.Run) bool { return !r.InLabels } // the next tick goes on with tickets anyway
	for _, prefer := range []func(*record.Run) bool{asks, needsResuming} {
		if at := slices.IndexFunc(runs, prefer); at >= 0 {
			return runs[at], nil
		}
	}
	return append(runs, latest)[0], err
}

func waitsForAnswer(r *record.Run) bool {
	entries, _ := r.Entries() // a damaged one is reported if it is resumed
	return slices.ContainsFunc(entries, func(e *record.Entry) bool { return e.Question != "" })
}

// isAbout is also true of a run that cannot be read, so that it is not passed over.
func isAbout(here git.Repo, r *record.Run, asked string) bool {
	jobs, unreadable := r.Jobs()
	path := here.Relative(asked)
	return unreadable != nil || slices.ContainsFunc(jobs, func(j *job.Job) bool {
		attached := slices.ContainsFunc(j.Context, func(a job.Attachment) bool { return a.Path == path })
		ticket := j.InLabels && slices.Contains([]string{j.Path, fmt.Sprint("#", j.Ticket.Number)}, "#"+strings.TrimPrefix(asked, "#"))
		return attached || ticket || j.Text == asked || j.Delivers() == asked || doc.Covers(path, j.Path)
	})
}

// Newest is the newest run that could go on, or else the latest. It changes nothing.
func Newest(latest *record.Run) *record.Run {
	r, err := Wish{}.find(latest.Repo, false)
	return pick.If(err == nil, r, latest)
}
