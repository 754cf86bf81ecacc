package branch

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"makegood/internal/checkout"
	"makegood/internal/disk"
	"makegood/internal/git"
)

// Sweep says which worktrees may go.
type Sweep struct {
	Wanted  []string // the worktrees of jobs that can be resumed, or taken over
	Latest  string   // the name of the run that is ending, or else of the latest
	Live    []string // the names of the runs that are going
	OwnOnly bool     // leave the worktrees of other runs alone
	DryRun  bool
}

// Swept is what became of one worktree.
type Swept struct {
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"`
	Fate   Fate   `json:"fate"`
	Why    string `json:"why"`
}

// Fate is what Clean did with a worktree.
type Fate string

// The fates.
const (
	Kept      Fate = "kept"
	Removed   Fate = "removed"
	Removable Fate = "removable"
)

// Clean removes makegood's worktrees that are finished, merged or orphaned. Branches that hold work stay.
func (s Sweep) Clean(ctx context.Context, integration Integration) ([]Swept, error) {
	worktrees, err := integration.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	home := checkout.Home(integration.Repo)
	worktrees = slices.DeleteFunc(worktrees, func(w git.Worktree) bool {
		ours := filepath.Dir(filepath.Dir(w.Dir)) == filepath.Dir(home) // a repository that was moved has had several homes
		return !ours || integration.Repo.IsAnothers(w.Dir) || s.OwnOnly && !s.isLatest(w) && !pooled(w)
	})
	for _, w := range worktrees { // git mends all of them at once, and trips over one that is being removed
		if err := integration.Repo.Reconnect(ctx, w.Dir); err != nil {
			return nil, err
		}
	}
	all := make([]Swept, len(worktrees))
	var sweepers errgroup.Group
	sweepers.SetLimit(4)
	for i, w := range worktrees {
		sweepers.Go(func() (err error) {
			all[i], err = s.sweep(ctx, integration, w)
			return err
		})
	}
	err = sweepers.Wait()
	_ = os.Remove(home) // only if it is empty
	return all, err
}

func (s Sweep) isLatest(w git.Worktree) bool {
	return s.Latest != "" && runOf(w) == s.Latest
}

// runOf is the run that a job's worktree is named for.
func runOf(w git.Worktree) string {
	name := filepath.Base(w.Dir)
	return name[:min(len(name), len(StampFormat))]
}

func pooled(w git.Worktree) bool { return disk.Exists(checkout.LockOf(w.Dir)) }

func (s Sweep) sweep(ctx context.Context, integration Integration, w git.Worktree) (swept Swept, err error) {
	repo, unwanted := integration.Repo, false
	swept = Swept{Dir: w.Dir, Branch: w.Branch, Fate: Kept}
	switch {
	case slices.Contains(s.Live, runOf(w)), pooled(w) && len(s.Live) > 0, disk.Held(checkout.LockOf(w.Dir)), claimed(repo, w.Dir):
		swept.Why = "in flight"
	case pooled(w):
		unwanted, swept.Why = true, "a finished checkout for gates or reviews"
	case slices.Contains(s.Wanted, w.Dir) && w.Exists():
		swept.Why = "its run can be resumed"
	default:
		unwanted, swept.Why, err = disposable(ctx, integration, w)
	}
	if err != nil || !unwanted {
		return swept, err
	}
	if s.DryRun {
		swept.Fate = Removable
		return swept, nil
	}
	if err := repo.RemoveWorktree(ctx, w.Dir); err != nil {
		return swept, err
	}
	swept.Fate = Removed
	_ = os.Remove(checkout.LockOf(w.Dir)) // only pooled ones have it
	spare := s.isLatest(w) && w.Head == integration.Commit
	if isRevising(w.Branch) {
		holders, _ := repo.BranchesContaining(ctx, w.Head) // in doubt it is kept
		spare = len(holders) > 1
	}
	if spare && w.Branch != "" {
		err = repo.DeleteBranch(ctx, git.Ref{Branch: w.Branch, Commit: w.Head})
	}
	return swept, err
}

func disposable(ctx context.Context, integration Integration, w git.Worktree) (yes bool, why string, err error) {
	if !w.Exists() {
		return true, "its folder is gone", nil
	}
	if dirty, err := integration.Repo.At(w.Dir).Dirty(ctx); err != nil || len(dirty) > 0 || w.Branch == "" {
		return false, "it holds uncommitted work, or is on no branch", nil //nolint:nilerr // what cannot be examined is kept
	}
	commits, err := integration.Repo.Last(ctx, integration.Commit, w.Head)
	if err != nil || len(commits) == 0 {
		return err == nil, "its branch holds nothing that " + integration.Branch + " lacks", err
	}
	if _, flipped := readFlip(commits[0]); flipped {
		return true, "finished", nil
	}
	if pushed, _ := integration.Repo.Resolve(ctx, PushedRef(w.Branch)); pushed == w.Head {
		return true, "all of its work is in its pull request", nil
	}
	return true, "orphaned; its branch is kept", nil
}
