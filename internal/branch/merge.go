package branch

import (
	"context"
	"fmt"
	"slices"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// merger makes a job's commits without a checkout.
type merger struct {
	*job.Job
	settings *config.Settings
}

// conflict is a merge that needs a decision.
type conflict struct {
	theirs   git.Hash
	files    []string
	squashed []git.Hash // flips that theirs holds, though its history does not say so
}

func (c *conflict) Error() string {
	return fmt.Sprintf("merging %s conflicts in %s", c.theirs.Short(), text.List(c.files))
}

// merge returns a commit that holds both, which is one of them if it can be.
func (m merger) merge(ctx context.Context, ours, theirs git.Hash, what string) (git.Hash, error) {
	if ours == "" || ours == theirs {
		return theirs, nil
	}
	switch common, err := m.Repo.MergeBase(ctx, ours, theirs); {
	case err != nil || common == theirs:
		return ours, err
	case common == ours:
		return theirs, nil
	}
	// A squash or rebase merge leaves no trace in history. Without help git
	// would bring back whatever the squashed work added and this branch removed.
	squashed, _, err := flipsBelow(ctx, m.Repo, ours, theirs)
	other := theirs
	if err == nil && len(squashed) > 0 {
		other, err = m.Repo.Graft(ctx, theirs, append([]git.Hash{theirs}, commitsOf(squashed)...)...)
	}
	if err != nil {
		return "", err
	}
	tree, conflicts, err := m.Repo.MergeTree(ctx, ours, other)
	if err != nil {
		return "", err
	}
	if len(conflicts) > 0 {
		return "", &conflict{theirs, conflicts, commitsOf(squashed)}
	}
	return m.commit(ctx, tree, mergeMessage(what), ours, theirs)
}

// byHand returns the commit for a person to merge. Merging theirs itself would bring back what the branch removed.
func (m merger) byHand(ctx context.Context, c *conflict) (git.Hash, error) {
	if len(c.squashed) == 0 {
		return c.theirs, nil
	}
	parents := append([]git.Hash{c.theirs}, c.squashed...)
	return m.commit(ctx, c.theirs+"^{tree}", mergeMessage("the work that was squashed or rebased"), parents...)
}

// flipsBelow sorts the flips that tip holds and target does not, newest first:
// those whose document target has as implemented all the same, and the rest.
func flipsBelow(ctx context.Context, repo git.Repo, tip, target git.Hash) (squashed, open []Flip, err error) {
	flips, err := Flips(ctx, repo, target, string(tip))
	if err != nil {
		return nil, nil, err
	}
	landed, err := implementedOn(ctx, repo, target, flips)
	for i, flip := range flips {
		if err == nil && landed[i] {
			squashed = append(squashed, flip)
		} else {
			open = append(open, flip)
		}
	}
	return squashed, open, err
}

// implementedOn reports for each flip whether commit shows its effect. The rebuild of an implemented
// document has none, and taking it for merged would drop its work.
func implementedOn(ctx context.Context, repo git.Repo, commit git.Hash, flips []Flip) ([]bool, error) {
	var names []string
	for _, flip := range flips {
		path := pick.If(flip.OfDesign(), flip.Path, "") // a plan has no status, and may lie outside the repository
		names = append(names, string(flip.Document), string(commit)+":"+path)
	}
	files, err := repo.Objects(ctx, names...)
	if err != nil {
		return nil, err
	}
	landed := make([]bool, len(flips))
	for i, flip := range flips {
		before, _ := doc.Peek(flip.Path, files[2*i].Data) // one that cannot be read has no status
		now, _ := doc.Peek(flip.Path, files[2*i+1].Data)
		if before.Status == doc.Implemented || now.Status != doc.Implemented {
			continue
		}
		if landed[i], err = hasStatusFrom(ctx, repo, commit, flip); err != nil {
			return nil, err
		}
	}
	return landed, nil
}

// hasStatusFrom is false if commit has the document's status from an earlier build, and lacks this revision of that.
func hasStatusFrom(ctx context.Context, repo git.Repo, commit git.Hash, flip Flip) (bool, error) {
	fork, err := repo.MergeBase(ctx, commit, flip.Commit)
	if err != nil || fork == "" || fork == flip.Commit {
		return true, err
	}
	file, err := repo.File(ctx, fork, flip.Path)
	if shared, _ := doc.Peek(flip.Path, file.Data); err != nil || shared.Status != doc.Implemented {
		return true, err
	}
	return addsNothing(ctx, repo, commit, flip.Commit)
}

func commitsOf(flips []Flip) (commits []git.Hash) {
	for _, flip := range flips {
		commits = append(commits, flip.Commit)
	}
	return commits
}

// advance moves a branch forward, and with it the worktree that has it checked out.
func advance(ctx context.Context, repo git.Repo, to git.Ref) error {
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Branch == to.Branch && w.Exists() }); at >= 0 {
		return repo.At(worktrees[at].Dir).FastForward(ctx, to.Commit)
	}
	return repo.SetRef(ctx, local+to.Branch, to.Commit)
}
