package branch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// PushedRef names the last commit of a ticket's branch that is known to be on origin. Only makegood's own branches have one.
func PushedRef(branch string) string { return "refs/makegood/pushed/" + branch }

// ownTicketBranch returns the tip of a ticket's branch and what was last pushed
// from it. People name branches after issues too, and theirs must not be moved or published.
func (o opening) ownTicketBranch(ctx context.Context) (tip, pushed git.Hash, err error) {
	worktrees, err1 := o.Repo.Worktrees(ctx)
	tip, err2 := o.Repo.Tip(ctx, o.Branch)
	pushed, err3 := o.Repo.Resolve(ctx, PushedRef(o.Branch))
	if err := cmp.Or(err1, err2, err3); err != nil {
		return "", "", err
	}
	for _, w := range worktrees {
		if w.Branch == o.Branch && w.Dir != o.Worktree {
			return "", "", job.Say(job.Paused, "%s is checked out in %s", o.Branch, w.Dir).Because(job.Transient).
				Then("switch to another branch there").Err()
		}
	}
	if pushed != "" {
		return tip, pushed, nil
	}
	public := cmp.Or(o.Ticket.Pushed, o.Integration.Commit)
	if tip != "" {
		if known, err := o.Repo.Contains(ctx, public, tip); err != nil || !known {
			return "", "", cmp.Or(err, job.Say(job.Blocked, "your own branch %s has commits that were never pushed", o.Branch).
				Then("push, rename or delete it").Err())
		}
	}
	return tip, tip, o.Repo.SetRef(ctx, PushedRef(o.Branch), public)
}

// catchUp brings a ticket's branch level with its pull request, which people may have pushed to.
func (o opening) catchUp(ctx context.Context) error {
	if !o.InLabels || !o.fresh {
		return nil
	}
	tip, pushed, err := o.ownTicketBranch(ctx)
	if err != nil || o.Ticket.Pushed == "" || tip == o.Ticket.Pushed {
		return err
	}
	// With nothing of its own it follows even a forced push; merging that would bring back what was dropped.
	if at := o.Repo.At(o.Worktree); tip == pushed && at.OwnDir() == "" {
		tip = ""
	} else if dirty, unreadable := at.Dirty(ctx); tip == pushed && unreadable == nil && len(dirty) == 0 {
		if tip, err = "", o.Repo.RemoveWorktree(ctx, o.Worktree); err != nil {
			return err
		}
	}
	merged, err := o.merge(ctx, tip, o.Ticket.Pushed, "what was pushed to "+o.Branch)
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
func openForEdits(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if !j.Ticket.Claimed {
		return job.Say(job.Skip, "the ticket is not claimed"), nil
	}
	verdict, err := Sync(ctx, j, settings)
	if err == nil && j.Head == "" {
		j.Head, err = j.Repo.Tip(ctx, j.Branch)
	}
	return verdict, err
}

func claimed(repo git.Repo, worktree string) bool {
	return slices.ContainsFunc(ticket.Claims(repo), func(c ticket.Claim) bool { return c.Job.Worktree == worktree })
}
