// Package run begins, resumes and ends runs, and says whether one is alive. What happens in between is up to make.
package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
)

// Launch is what holds for one stretch of a run.
type Launch struct {
	Overrides config.Overrides
	Make      string // how the user calls make, for advice
}

// Start makes the record of a new run. Until the last step points `latest` at it, the run does not exist.
func Start(ctx context.Context, jobs []*job.Job, how Launch) (*record.Run, error) {
	first := jobs[0]
	if first.Integration.Commit == "" {
		return nil, fault.Input("pipe jobs in from tdd-queue", "the job %s is not from a queue", first.Slug)
	}
	settings, err := how.Overrides.Load(ctx, first.Repo, first.Integration.Commit)
	if err != nil {
		return nil, err
	}
	r := &record.Run{
		Schema: record.Schema, StartedAt: time.Now().Unix(), Repo: first.Repo, Integration: first.Integration.Branch,
		Making: first.Making, Mode: first.Mode, Pace: first.Pace,
	}
	for _, j := range jobs {
		r.Slugs = append(r.Slugs, j.Slug)
	}
	if err := checkFree(r); err != nil {
		return nil, err
	}
	replaced := slices.DeleteFunc(stopped(r.Repo), func(old *record.Run) bool { return !sharesWork(r, old) })
	r.Slugs = nil
	if r.Dir, err = newFolder(ctx, r.Repo); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		j.Published = !j.Publishes && !jobs[len(jobs)-1].Ship && j.Revision == nil // it stays here
		if err := r.Enrol(j); err != nil {
			return nil, err
		}
	}
	if err := launch(ctx, r, branch.Integration{Ref: first.Integration, Settings: settings}, how); err != nil {
		return nil, err
	}
	return r, setAside(replaced)
}

// The run's name is in its branches' names, so it must be new to both the folder and the repository.
func newFolder(ctx context.Context, repo git.Repo) (string, error) {
	if err := record.Gather(repo); err != nil {
		return "", err
	}
	for at := time.Now(); ; at = at.Add(time.Second) {
		name := at.Format(branch.StampFormat)
		taken, err := branch.RunIsNamed(ctx, repo, name)
		if err != nil {
			return "", err
		}
		if dir := record.DirOf(repo, name); !taken && !disk.Exists(dir) {
			return dir, os.Mkdir(dir, 0o755)
		}
	}
}

// launch notes what holds for this stretch of the run, and makes it the latest.
func launch(ctx context.Context, r *record.Run, on branch.Integration, how Launch) (err error) {
	if given, kept := how.Overrides.File, r.Path(config.FileName); given != "" && given != kept {
		content, err := os.ReadFile(given)
		if err != nil {
			return err
		}
		if err := disk.Write(kept, content); err != nil {
			return err
		}
	}
	if err := keepOwnGates(ctx, r, on.Commit); err != nil {
		return err
	}
	if r.Watched, err = watch(ctx, r); err != nil {
		return err
	}
	r.State, r.Resumable = record.Running, true
	r.Make, r.Notify = how.Make, on.Notify
	r.Config = snapshot(on.Settings, r.Budget)
	if err := r.Save(); err != nil {
		return err
	}
	return record.MakeLatest(r.Repo, r.Name())
}

func snapshot(s *config.Settings, budget job.Budget) (c record.Snapshot) {
	c.Rework.Model = s.Reworker()
	c.Rework.Max = map[job.Budget]int{job.Reworks: s.ReworkMax, job.Repairs: s.Repairs, job.Rounds: s.Rounds - 1}[budget]
	c.Rework.ScopeFloor, c.Rework.ScopeFactor = s.ScopeFloor, s.ScopeFactor
	c.Rework.Tolerance = s.Tolerance
	c.ReReview.Max = s.ReReviewMax
	c.GateTimeout = int(s.GateTimeout)
	c.SpendCap = s.SpendCap
	c.MinOccurrences = s.MinOccurrences
	return c
}

// keepOwnGates copies the project's own gates from the base to where make and their scripts can find them.
func keepOwnGates(ctx context.Context, r *record.Run, base git.Hash) error {
	tree, err := r.Repo.Tree(ctx, base, config.GatesFolder)
	if err != nil {
		return err
	}
	files, err := r.Repo.Files(ctx, base, slices.Collect(maps.Keys(tree))...)
	if err != nil {
		return err
	}
	err = os.RemoveAll(r.Path(config.GatesFolder))
	for path, file := range files {
		write := pick.If(tree[path].Mode == "100755", disk.WriteProgram, disk.Write)
		err = cmp.Or(err, write(r.Path(path), file.Data))
	}
	return err
}

// Add puts a ticket's next phase in the run that is going. Without jobs it notes that there is none.
func Add(r *record.Run, jobs []*job.Job) error {
	entries, err := r.Entries()
	if err != nil {
		return err
	}
	for _, j := range jobs {
		phase := j.Slug
		for n := 2; slices.Contains(r.Slugs, j.Slug); n++ {
			j.Slug = fmt.Sprint(phase, "-", n)
		}
		j.Published = true
		if err := r.Enrol(j); err != nil {
			return err
		}
	}
	err = r.Save()
	for _, e := range entries {
		if err != nil || !e.Follows() {
			continue
		}
		e.Ticket.Follow = false
		if len(jobs) > 0 {
			e.Next = nil
		}
		err = r.Write(e)
	}
	return err
}
