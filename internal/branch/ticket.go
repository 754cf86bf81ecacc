package branch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// PushedRef names the commit that was last pushed from a ticket's branch.
func PushedRef(branch string) string { return "refs/makegood/pushed/" + branch }

// catchUp brings a ticket's branch level with its pull request, which people may have pushed to.
func (o opening) catchUp(ctx context.Context) error {
	if o.Ticket == nil || o.Ticket.Pushed == "" || !o.fresh {
		return nil
	}
	tip, err := o.Repo.Tip(ctx, o.Branch)
	pushed, err2 := o.Repo.Resolve(ctx, PushedRef(o.Branch))
	if err = cmp.Or(err, err2); err != nil || tip == o.Ticket.Pushed {
		return err
	}
	// With nothing of its own it follows even a forced push; merging that would bring back what was dropped.
	if at := o.Repo.At(o.Worktree); tip == pushed && at.OwnDir() != "" {
		if dirty, err := at.Dirty(ctx); err == nil && len(dirty) == 0 {
			tip = ""
			if err := o.Repo.RemoveWorktree(ctx, o.Worktree); err != nil {
				return err
			}
		}
	} else if tip == pushed {
		tip = ""
	}
	merged, err := o.merge(ctx, tip, o.Ticket.Pushed, "Merge what was pushed to "+o.Branch)
	if c, ok := errors.AsType[*conflict](err); ok {
		return job.Say(job.Blocked, "%s has commits here that conflict with its pull request in %s", o.Branch, text.List(c.files)).
			Then("cd %s && git merge %s, then commit", text.Quote(o.Worktree), c.theirs.Short()).Err()
	}
	if err == nil {
		err = advance(ctx, o.Repo, git.Ref{Branch: o.Branch, Commit: merged})
	}
	if err != nil {
		return err
	}
	return o.Repo.SetRef(ctx, PushedRef(o.Branch), o.Ticket.Pushed)
}

// openForEdits leaves a conflict with the base to whoever edits the ticket.
func openForEdits(ctx context.Context, j *job.Job, overrides config.Overrides) (job.Verdict, error) {
	if !j.Ticket.Claimed {
		return job.Say(job.Skip, "the ticket is not claimed"), nil
	}
	verdict, err := Sync(ctx, j, overrides)
	if err == nil && j.Head == "" {
		j.Head, err = j.Repo.Tip(ctx, j.Branch)
	}
	return verdict, err
}

func operatorsNote(worktree git.Repo) string {
	return filepath.Join(worktree.OwnDir(), "makegood-operator")
}

// KeepForOperator keeps a worktree that holds no work yet, for as long as its run can be resumed.
func KeepForOperator(j *job.Job) error { return disk.Write(operatorsNote(j.Repo.At(j.Worktree)), nil) }

func claimed(repo git.Repo, worktree string) bool {
	return slices.ContainsFunc(ticket.Claims(repo), func(c ticket.Claim) bool { return c.Job.Worktree == worktree })
}
