package publish

import (
	"context"
	"path/filepath"

	"makegood/internal/checkout"
	"makegood/internal/git"
)

// deleteBranch removes the branch on origin and here, unless that would lose something. Then it says what.
func (s *shipment) deleteBranch(ctx context.Context) (kept string, err error) {
	repo, branch := s.job.Repo, s.job.Branch
	above, err := s.client.PullsOnto(ctx, branch)
	if err != nil {
		return "", err
	}
	if len(above) > 0 {
		return "deleting it could close " + above[0].URL, nil
	}
	if err := repo.Fetch(ctx, branch+"*", s.job.Integration.Branch+"*"); err != nil {
		return "", err
	}
	switch repo.OnOrigin(ctx, branch) {
	case "": // GitHub has deleted it
	case s.flip:
		if err := s.client.DeleteBranch(ctx, branch); err != nil {
			return "", err
		}
		if err := repo.Fetch(ctx, branch+"*"); err != nil {
			return "", err
		}
	default:
		return "it has gained commits on origin", nil
	}
	return deleteHere(ctx, repo, git.Ref{Branch: branch, Commit: s.flip})
}

func deleteHere(ctx context.Context, repo git.Repo, ref git.Ref) (kept string, err error) {
	switch tip, err := repo.Tip(ctx, ref.Branch); {
	case err != nil || tip == "":
		return "", err
	case tip != ref.Commit:
		return "it has gained commits here", nil
	}
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	for _, w := range worktrees {
		if w.Branch != ref.Branch {
			continue
		}
		if inUse(ctx, repo, w) {
			return "it is in use in " + w.Dir, nil
		}
		if err := repo.RemoveWorktree(ctx, w.Dir); err != nil {
			return "", err
		}
	}
	return "", repo.DeleteBranch(ctx, ref)
}

// inUse reports whether a worktree is the user's own, or holds uncommitted work.
func inUse(ctx context.Context, repo git.Repo, w git.Worktree) bool {
	if filepath.Dir(w.Dir) != checkout.Home(repo) {
		return true
	}
	dirty, err := repo.At(w.Dir).Dirty(ctx)
	return w.Exists() && (err != nil || len(dirty) > 0)
}
