package branch

import (
	"context"
	"slices"

	"makegood/internal/git"
)

// Unjudged reports whether a built branch, here or on origin, has commits that are neither behind a flip nor from
// the integration branch. Merges do not count. Of since, which is on the branch, the caller knows that it was judged.
func Unjudged(ctx context.Context, repo git.Repo, since git.Ref, integration string) (bool, error) {
	copies, err := repo.Objects(ctx, local+since.Branch, remote+since.Branch)
	var revs []string
	for _, tip := range copies {
		if tip.Hash != "" && tip.Hash != since.Commit {
			revs = append(revs, string(tip.Hash))
		}
	}
	if err != nil || len(revs) == 0 {
		return false, err
	}
	revs = append(revs, "^"+string(since.Commit), "^"+local+integration, "^"+remote+integration)
	flips, err := Flips(ctx, repo, "", append([]string{"--ignore-missing"}, revs...)...)
	if err != nil {
		return false, err
	}
	for _, flip := range flips {
		changes, err := repo.Diff(ctx, flip.Commit+"^", flip.Commit)
		if err != nil {
			return false, err
		}
		amended := slices.ContainsFunc(changes, func(c git.Change) bool { return c.Path != flip.Path })
		if !amended {
			revs = append(revs, "^"+string(flip.Commit))
		}
	}
	last, err := repo.LastChange(ctx, "", revs...)
	return last != "", err
}

// BeforeMerges is the commit from which only merges lead to tip. The commits are a log that ends there.
func BeforeMerges(commits []git.Commit, tip git.Hash) git.Hash {
	for _, commit := range slices.Backward(commits) {
		if commit.Commit == tip && len(commit.Parents) > 1 {
			tip = commit.Parents[0]
		}
	}
	return tip
}
