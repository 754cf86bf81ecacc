package branch

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
)

// StampFormat names runs, and branches that are opened outside one.
const StampFormat = "20060102-150405"

// name settles the branch and worktree, and returns the branch's tip if it exists.
func (o opening) name(ctx context.Context) (git.Hash, error) {
	if o.Branch != "" {
		return o.Repo.Tip(ctx, o.Branch)
	}
	run := filepath.Base(cmp.Or(o.Run, time.Now().Format(StampFormat)))
	o.Branch, o.Worktree = stacked+run+"/"+o.Slug, filepath.Join(checkout.Home(o.Repo), run+"-"+o.Slug)
	if o.Revision != nil {
		o.Branch = revising + run + "-" + o.Slug
		return o.Repo.Tip(ctx, o.Branch)
	}
	switch o.Mode {
	case job.Combined:
		o.Branch, o.Worktree = stacked+run, filepath.Join(checkout.Home(o.Repo), run+"-combined")
		if !o.InGit { // a plan's phases are named for their folder
			o.Branch += "/" + doc.Slug(filepath.Base(filepath.Dir(o.Path))+".md")
		}
	case job.Parallel:
		o.Branch = alone + o.Slug
		taken, err := o.Repo.Refs(ctx, local+o.Branch, remote+o.Branch)
		if err != nil || len(taken) == 0 {
			return "", err
		}
		if current, _ := o.Repo.At(o.Worktree).CurrentBranch(ctx); current != o.Branch { // unless an interrupted open made it
			o.Branch += "-" + run
		}
	}
	return o.Repo.Tip(ctx, o.Branch)
}
