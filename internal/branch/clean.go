package branch

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/disk"
	"makegood/internal/git"
)

// Sweep says which worktrees may go.
type Sweep struct {
	Latest  string // the name of the latest run
	Alive   bool   // that run is still going
	OwnOnly bool   // leave the worktrees of other runs alone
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
func (s Sweep) Clean(ctx context.Context, integration Integration) (all []Swept, err error) {
	repo := integration.Repo
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	home := checkout.Home(repo)
	for _, w := range worktrees {
		name := filepath.Base(w.Dir)
		latest, pooled := s.Latest != "" && strings.HasPrefix(name, s.Latest+"-"), disk.Exists(checkout.LockOf(w.Dir))
		if filepath.Dir(w.Dir) != home || s.OwnOnly && !latest && !pooled {
			continue
		}
		swept, unwanted := Swept{Dir: w.Dir, Branch: w.Branch, Fate: Kept}, false
		switch {
		case s.Alive && (latest || pooled), pooled && disk.Held(checkout.LockOf(w.Dir)), claimed(repo, w.Dir):
			swept.Why = "in flight"
		case pooled:
			unwanted, swept.Why = true, "a finished checkout for gates or reviews"
		default:
			if unwanted, swept.Why, err = disposable(ctx, integration, w, latest); err != nil {
				return all, err
			}
		}
		if unwanted && s.DryRun {
			swept.Fate = Removable
		} else if unwanted {
			swept.Fate = Removed
			if err = repo.RemoveWorktree(ctx, w.Dir); err != nil {
				return all, err
			}
			_ = os.Remove(checkout.LockOf(w.Dir)) // only pooled ones have it
			if latest && w.Head == integration.Commit && w.Branch != "" {
				err = repo.DeleteBranch(ctx, git.Ref{Branch: w.Branch, Commit: w.Head})
			}
		}
		all = append(all, swept)
	}
	_ = os.Remove(home) // only if it is empty
	return all, err
}

func disposable(ctx context.Context, integration Integration, w git.Worktree, latest bool) (yes bool, why string, err error) {
	if !w.Exists() {
		return true, "its folder is gone", nil
	}
	if dirty, err := integration.Repo.At(w.Dir).Dirty(ctx); err != nil || len(dirty) > 0 || w.Branch == "" {
		return false, "it holds uncommitted work, or is on no branch", nil //nolint:nilerr // what cannot be examined is kept
	}
	commits, err := integration.Repo.Log(ctx, integration.Commit, w.Head)
	if len(commits) == 0 && latest && disk.Exists(operatorsNote(integration.Repo.At(w.Dir))) {
		return false, "it waits for an operator", err
	}
	if err != nil || len(commits) == 0 {
		return err == nil, "its branch holds nothing that " + integration.Branch + " lacks", err
	}
	if _, flipped := readFlip(commits[len(commits)-1]); flipped {
		return true, "finished", nil
	}
	if pushed, _ := integration.Repo.Resolve(ctx, PushedRef(w.Branch)); pushed == w.Head {
		return true, "all of its work is in its pull request", nil
	}
	if latest {
		return false, "the latest run can be resumed", nil
	}
	return true, "orphaned; its branch is kept", nil
}
