package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Restore puts an attempt that was discarded back on the branch. It reports false if that conflicts, or if accepts does not.
func Restore(ctx context.Context, j *job.Job, settings *config.Settings, accepts func(head git.Hash) (bool, error)) (bool, error) {
	tip, err := j.Repo.Tip(ctx, j.Branch)
	if err != nil {
		return false, err
	}
	head, err := merger{j, settings}.merge(ctx, tip, j.Attempt.Saved, "the rework that was set aside")
	if _, conflicts := errors.AsType[*conflict](err); conflicts {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if accepted, err := accepts(head); err != nil || !accepted {
		return false, err
	}
	if advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: head}) != nil {
		return false, nil //nolint:nilerr // uncommitted work is in the way, and an agent can deal with that
	}
	j.Head = head
	return true, nil
}

// Discard takes the job's rework attempt off its branch, and keeps it under a ref.
func Discard(ctx context.Context, j *job.Job, _ *config.Settings) (job.Verdict, error) {
	if j.Attempt == nil {
		return job.Say(job.Skip, "there is no attempt to take off"), nil
	}
	at, from := j.Repo.At(j.Worktree), j.Attempt.From
	if err := checkOnBranch(ctx, j); err != nil {
		return job.Verdict{}, err
	}
	tip, err := j.Repo.Tip(ctx, j.Branch)
	if err != nil || tip == from {
		j.Head = from
		return job.Say(job.Pass, "the attempt is off the branch"), err
	}
	changes, err := j.Repo.Diff(ctx, from, tip)
	if err != nil {
		return job.Verdict{}, err
	}
	dirty, err := at.Dirty(ctx)
	if err != nil {
		return job.Verdict{}, err
	}
	// A file that holds somebody's uncommitted work keeps its content.
	var revert, unstage []string
	for _, change := range changes {
		for _, file := range slices.Compact([]string{change.Path, cmp.Or(change.From, change.Path)}) {
			if slices.Contains(dirty, file) || slices.Contains(j.UserChanges, file) {
				unstage = append(unstage, file)
			} else {
				revert = append(revert, file)
			}
		}
	}
	kept := fmt.Sprintf("refs/makegood/rejected/%s/%s/%d", filepath.Base(cmp.Or(j.Run, string(tip))), j.Slug, j.Attempt.Number)
	if err = j.Repo.SetRef(ctx, kept, tip); err == nil {
		err = at.Rewind(ctx, from, revert, unstage)
	}
	if err == nil {
		j.Head = from
	}
	return job.Say(job.Pass, "the attempt is off the branch, and kept as %s", kept), err
}
