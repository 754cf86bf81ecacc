package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Worktrees lists those of the jobs that could go on, or be taken over. One whose base was red holds nothing.
func Worktrees(repo git.Repo) (dirs []string) {
	runs := record.Resumable(repo)
	if latest, err := record.Latest(repo); err == nil { // one of the first release is not marked until it is resumed
		runs = append(runs, latest)
	}
	for _, r := range runs {
		entries, _ := r.Entries() // the worktrees of a damaged one are judged by what they hold
		for _, e := range entries {
			untouched := e.Cause == job.RedBase || e.Cause == job.UpstreamHalted && !e.Built
			if e.Status != record.Done && !untouched {
				dirs = append(dirs, e.Worktree)
			}
		}
	}
	return dirs
}

// Leftover is something that runs leave behind, and that nothing needs any more.
type Leftover struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Why  string `json:"why"`
}

// Tidy removes merged branches, rejected reworks and old records, and ticks the blockers that are settled.
func Tidy(ctx context.Context, on branch.Integration, dryRun bool) ([]Leftover, error) {
	t := &tidying{Integration: on, dryRun: dryRun}
	for _, step := range []func(context.Context) error{t.branches, t.rejectedReworks, t.records, t.blockers} {
		if err := step(ctx); err != nil {
			return t.found, err
		}
	}
	return t.found, nil
}

type tidying struct {
	branch.Integration
	dryRun bool
	found  []Leftover
}

func (t *tidying) drop(leftover Leftover, remove func() error) error {
	t.found = append(t.found, leftover)
	if t.dryRun {
		return nil
	}
	return remove()
}

func (t *tidying) branches(ctx context.Context) error {
	merged, err := branch.Merged(ctx, t.Integration)
	for _, ref := range merged {
		leftover := Leftover{"branch", ref.Branch, "it is merged into " + t.Branch}
		err = cmp.Or(err, t.drop(leftover, func() error { return t.Repo.DeleteBranch(ctx, ref) }))
	}
	return err
}

func (t *tidying) rejectedReworks(ctx context.Context) error {
	const rejected = "refs/makegood/rejected/"
	refs, err := t.Repo.Refs(ctx, rejected)
	resumable := record.Resumable(t.Repo)
	for _, ref := range refs {
		if !slices.ContainsFunc(resumable, func(r *record.Run) bool { return strings.HasPrefix(ref.Name, rejected+r.Name()+"/") }) {
			err = cmp.Or(err, t.drop(Leftover{"ref", ref.Name, "its run is over"}, func() error { return t.Repo.DeleteRef(ctx, ref) }))
		}
	}
	return err
}

// records keeps the latest, those that could go on, and those that a revision of an unmerged branch would read.
func (t *tidying) records(ctx context.Context) error {
	refs, err := t.Repo.Refs(ctx, "refs/heads/")
	hasBranch := func(e *record.Entry) bool {
		return e.Mode != job.Here && slices.ContainsFunc(refs, func(ref git.NamedRef) bool { return ref.Branch() == e.Branch })
	}
	oldest := time.Now().AddDate(0, 0, -t.KeepLogs).Unix()
	for _, dir := range record.All(t.Repo) {
		r, unreadable := record.Open(dir)
		if err != nil || unreadable != nil || r.Resumable || r.IsLatest() || r.UpdatedAt > oldest {
			continue
		}
		if entries, unreadable := r.Entries(); unreadable == nil && !slices.ContainsFunc(entries, hasBranch) {
			leftover := Leftover{"record", r.Name(), fmt.Sprintf("it is older than keep-logs, %s", text.Count(t.KeepLogs, "day"))}
			err = t.drop(leftover, func() error { return os.RemoveAll(dir) })
		}
	}
	return err
}

func (t *tidying) blockers(ctx context.Context) error {
	settled := func(name string) bool {
		file, _ := t.Repo.File(ctx, t.Commit, path.Join(doc.Folder, name)) // in doubt it stays open
		d, unreadable := doc.Peek(name, file.Data)
		return unreadable == nil && d.Status.Finished()
	}
	names, err := record.TickBlockers(ctx, t.Repo, settled, t.dryRun)
	for _, name := range names {
		t.found = append(t.found, Leftover{"blocker", name, "its document is finished on " + t.Branch + ", so it is ticked"})
	}
	return err
}
