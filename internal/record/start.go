package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Start makes the record of a new run. Until the last step points `latest` at it, the run does not exist.
func Start(ctx context.Context, jobs []*job.Job, overrides config.Overrides, makeCommand string) (*Run, error) {
	first := jobs[0]
	if first.Integration.Commit == "" {
		return nil, fault.Input("pipe jobs in from tdd-queue", "the job %s is not from a queue", first.Slug)
	}
	settings, err := overrides.Load(ctx, first.Repo, first.Integration.Commit)
	if err != nil {
		return nil, err
	}
	r := &Run{Schema: Schema, StartedAt: time.Now().Unix(), Repo: first.Repo, Integration: first.Integration.Branch, Recipe: first.Recipe, Mode: first.Mode, Pace: first.Pace}
	if r.Dir, err = newFolder(ctx, r.Repo); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		published := j.Recipe != job.DocumentRecipe && !jobs[len(jobs)-1].Ship // these stay here unless they are shipped
		if err := r.enrol(j, published); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(r.keepOwnGates(ctx, first.Integration.Commit), r.setAsideUnfinished()); err != nil {
		return nil, err
	}
	if err := r.launch(ctx, settings, overrides, makeCommand); err != nil {
		return nil, err
	}
	return r, renameio.Symlink(r.Name(), filepath.Join(filepath.Dir(r.Dir), "latest"))
}

func (r *Run) enrol(j *job.Job, published bool) error {
	r.Slugs, r.Total = append(r.Slugs, j.Slug), len(r.Slugs)+1
	e := &Entry{Schema: Schema, Slug: j.Slug, Path: j.Path, Title: j.Title, Position: r.Total, Steps: len(j.Steps), Status: Pending, Place: j.Place, Progress: j.Progress}
	e.Published = published
	return errors.Join(disk.WriteJSON(r.documentPath(j.Slug), j.Document), r.write(e))
}

// The run's name is in its branches' names, so it must be new to both the folder and the repository.
func newFolder(ctx context.Context, repo git.Repo) (string, error) {
	logs := filepath.Join(repo.Dir, Folder)
	if err := disk.Write(filepath.Join(logs, ".gitignore"), []byte("*\n")); err != nil {
		return "", err
	}
	for at := time.Now(); ; at = at.Add(time.Second) {
		name := at.Format(branch.StampFormat)
		taken, err := repo.Refs(ctx, "refs/heads/build/"+name, "refs/remotes/origin/build/"+name)
		if err == nil && len(taken) == 0 {
			if err = os.Mkdir(filepath.Join(logs, name), 0o755); err == nil {
				return filepath.Join(logs, name), nil
			}
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

// keepOwnGates copies the project's own gates from the base to where make and their scripts can find them.
func (r *Run) keepOwnGates(ctx context.Context, base git.Hash) error {
	tree, err := r.Repo.Tree(ctx, base, config.GatesFolder)
	if err != nil {
		return err
	}
	files, err := r.Repo.Files(ctx, base, slices.Collect(maps.Keys(tree))...)
	for path, file := range files {
		err = cmp.Or(err, disk.Write(r.Path(path), file.Data))
	}
	return err
}

// launch notes what holds for this stretch of the run.
func (r *Run) launch(ctx context.Context, s *config.Settings, overrides config.Overrides, makeCommand string) (err error) {
	if kept := r.Path(config.FileName); overrides.File != "" && overrides.File != kept {
		content, err := os.ReadFile(overrides.File)
		if err = cmp.Or(err, disk.Write(kept, content)); err != nil {
			return err
		}
	}
	c := &r.Config
	c.Rework.Model, c.Rework.Max, c.Rework.ScopeFloor, c.Rework.ScopeFactor, c.Rework.Tolerance = s.Reworker(), s.ReworkMax, s.ScopeFloor, s.ScopeFactor, s.Tolerance
	c.ReReview.Max, c.GateTimeout, c.SpendCap, c.MinOccurrences = s.ReReviewMax, int(s.GateTimeout), s.SpendCap, s.MinOccurrences
	if budget, own := map[job.Recipe]int{job.PlanRecipe: s.Repairs, job.TaskRecipe: s.Rounds - 1}[r.Recipe]; own {
		c.Rework.Max = budget
	}
	r.State, r.Make = Running, makeCommand
	if r.Watched, err = r.watch(ctx); err != nil {
		return err
	}
	return errors.Join(r.dropClaims(), r.save())
}

// Watched is what agents and project commands share with the user, and should leave alone.
type Watched struct {
	Branch git.Hash          `json:"integration_commit"`
	Config map[string]string `json:"git_config"` // digests, since a URL may hold a token
}

func (r *Run) watch(ctx context.Context) (w Watched, err error) {
	pairs, err := r.Repo.Config(ctx)
	if err != nil {
		return w, err
	}
	w.Config = map[string]string{}
	for _, pair := range pairs {
		if key, value, _ := strings.Cut(pair, "="); !strings.HasPrefix(key, "submodule.") && !strings.HasPrefix(key, "branch.") && !strings.HasPrefix(key, "url.") {
			w.Config[key] = text.Digest(w.Config[key], value)
		}
	}
	w.Branch, err = r.Repo.Tip(ctx, r.Integration)
	return w, err
}

func (r *Run) warnOfChanges(ctx context.Context) error {
	now, err := r.watch(ctx)
	if err != nil {
		return err
	}
	if now.Branch != r.Watched.Branch && r.Mode != job.Here {
		r.Warnings = append(r.Warnings, fmt.Sprintf("your %s moved from %s to %s during the run; if that was not you, an agent committed in your checkout",
			r.Integration, r.Watched.Branch.Short(), now.Branch.Short()))
	}
	keys := slices.Concat(slices.Collect(maps.Keys(now.Config)), slices.Collect(maps.Keys(r.Watched.Config)))
	slices.Sort(keys)
	if keys = slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return now.Config[key] == r.Watched.Config[key] }); len(keys) > 0 {
		r.Warnings = append(r.Warnings, "the git config that all worktrees share changed during the run: "+text.List(keys)+"; see `git config --local --list`")
	}
	r.Watched = now
	return nil
}

// Finish accounts for every job that make did not bring to an end, and closes the run once report has written its account.
func (r *Run) Finish(ctx context.Context, report func() error) error {
	entries, err := r.Entries()
	if err != nil {
		return err
	}
	r.Tally, r.State = Tally{Total: len(entries)}, Finished
	bySlug := map[string]*Entry{}
	for _, e := range entries {
		bySlug[e.Slug] = e
		if !e.Halted() && e.Status != Done {
			if err := cmp.Or(r.explain(ctx, e, bySlug[e.After]), r.write(e)); err != nil {
				return err
			}
		}
		r.count(e)
	}
	if r.State == Finished && slices.ContainsFunc(entries, func(e *Entry) bool { return !e.Complete() }) {
		r.State = RunBlocked // a pull request is missing
	}
	if err := r.warnOfChanges(ctx); err != nil {
		return err
	}
	if err := report(); err != nil {
		return err
	}
	return errors.Join(r.save(), r.restoreUnfinished())
}

func (r *Run) explain(ctx context.Context, e, below *Entry) error {
	switch {
	case below == nil || below.Status == Done:
		return r.halt(ctx, e, cmp.Or(e.Stage, job.Open), r.noVerdict(e))
	case below.Status == Paused || below.Status == Pending:
		e.Status = Pending
		return nil
	}
	return r.halt(ctx, e, e.Stage, job.Say(job.Blocked, "it builds on %s, which halted", below.Slug).Because(job.UpstreamHalted))
}

func (r *Run) count(e *Entry) {
	state := Finished
	switch e.Status {
	case Done:
		r.Completed++
	case Failed:
		r.Failed, state = r.Failed+1, RunFailed
	case Paused:
		r.Paused, state = r.Paused+1, RunPaused
	case Blocked:
		if r.Blocked++; e.Cause != job.UpstreamHalted {
			state = RunBlocked
		}
	default:
	}
	if order := []State{Finished, RunPaused, RunFailed, RunBlocked}; slices.Index(order, state) > slices.Index(order, r.State) {
		r.State = state
	}
}
