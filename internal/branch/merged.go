package branch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/text"
)

// TipOf is where a branch is, here or else on origin. It is "" if there is no such branch.
func TipOf(ctx context.Context, repo git.Repo, name string) (git.Hash, error) {
	copies, err := repo.Objects(ctx, local+name, remote+name)
	if err != nil {
		return "", err
	}
	return cmp.Or(copies[0].Hash, copies[1].Hash), nil
}

// Holds reports whether a branch has a commit in its history.
func Holds(ctx context.Context, repo git.Repo, name string, commit git.Hash) (bool, error) {
	tip, err := TipOf(ctx, repo, name)
	if err != nil {
		return false, err
	}
	return repo.Contains(ctx, tip, commit)
}

// Landed reports whether the integration branch has the flip's effect, as it does after a squash or a rebase.
func (f Flip) Landed(ctx context.Context, on Integration) (bool, error) {
	if f.OfDesign() {
		landed, err := implementedOn(ctx, on.Repo, on.Commit, []Flip{f})
		return err == nil && landed[0], err
	}
	return historyNames(ctx, on.Repo, on.Commit, f.Document, f.Path)
}

// Merged lists the local branches that makegood built, that no worktree is on, and that would add nothing to the integration branch.
func Merged(ctx context.Context, on Integration) (merged []git.Ref, err error) {
	flips, err1 := Flips(ctx, on.Repo, "", "--branches")
	refs, err2 := on.Repo.Refs(ctx, local)
	worktrees, err3 := on.Repo.Worktrees(ctx)
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	for _, ref := range refs {
		name := ref.Branch()
		at := slices.IndexFunc(flips, func(f Flip) bool { return f.Branch == name && f.BuiltApart() })
		if at < 0 || name == on.Branch || slices.ContainsFunc(worktrees, func(w git.Worktree) bool { return w.Branch == name }) {
			continue
		}
		spent, err := addsNothing(ctx, on.Repo, on.Commit, ref.Commit)
		if err == nil && !spent && flips[at].OfDesign() {
			spent, err = wasSquashed(ctx, on, flips[at], ref.Commit)
		}
		if err != nil {
			return nil, err
		}
		if spent {
			merged = append(merged, git.Ref{Branch: name, Commit: ref.Commit})
		}
	}
	return merged, nil
}

func addsNothing(ctx context.Context, repo git.Repo, target, tip git.Hash) (bool, error) {
	tree, conflicts, err := repo.MergeTree(ctx, target, tip)
	if err != nil {
		return false, err
	}
	was, err := repo.Revision(ctx, target)
	return err == nil && tree == was.Tree && len(conflicts) == 0, err
}

// wasSquashed looks at the commit that last changed the document, since later work may have changed the branch's lines.
func wasSquashed(ctx context.Context, on Integration, flip Flip, tip git.Hash) (bool, error) {
	if landed, err := flip.Landed(ctx, on); err != nil || !landed {
		return false, err
	}
	squash, err := on.Repo.LastChange(ctx, flip.Path, string(on.Commit))
	if err != nil || squash == "" {
		return false, err
	}
	return addsNothing(ctx, on.Repo, squash, tip)
}

var runName = text.Pattern(`\d{8}-\d{6}`)

// BuiltApart tells a branch that makegood made from one of the user's that it built on: ours are named for their run or their document.
func (f Flip) BuiltApart() bool {
	return runName().MatchString(f.Branch) || strings.HasSuffix(flat(f.Branch), alone+"-"+doc.Slug(f.Path))
}
