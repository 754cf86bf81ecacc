package git

import (
	"context"
	"path/filepath"

	"makegood/internal/disk"
)

// Git trips over a worktree that another git is half-way through adding or removing.
const worktreesLock = "worktrees.lock"

// alone is for a change to the set of worktrees.
func (r Repo) alone(ctx context.Context, change func() error) error {
	lock, err := disk.Lock(ctx, r.Private(worktreesLock))
	if err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// amongOthers is for a command that reads every worktree.
func (r Repo) amongOthers(ctx context.Context, read func() error) error {
	if !disk.Exists(filepath.Dir(r.Private(worktreesLock))) { // a look at a repository that no run has touched leaves nothing in it
		return read()
	}
	lock, err := disk.Share(ctx, r.Private(worktreesLock))
	if err != nil {
		return err
	}
	defer lock.Close()
	return read()
}
