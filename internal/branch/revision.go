package branch

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Beneath is the unmerged work that a build stands on, as that is now.
func Beneath(ctx context.Context, repo git.Repo, integration git.Hash, built Flip) ([]git.Ref, error) {
	_, open, err := flipsBelow(ctx, repo, built.Commit, integration)
	at := slices.IndexFunc(open, func(f Flip) bool { return f.Path != built.Path })
	if err != nil || at < 0 {
		return nil, err
	}
	below := open[at].Ref
	if below.Branch != built.Branch {
		newer, err := judgedTip(ctx, repo, below.Branch, below.Commit)
		below.Commit = cmp.Or(newer, below.Commit)
		return []git.Ref{below}, err
	}
	return []git.Ref{below}, nil
}

// judgedTip is the tip of a branch if it holds a flip that since lacks, and only merges have followed its last. Otherwise it is "".
func judgedTip(ctx context.Context, repo git.Repo, name string, since git.Hash) (git.Hash, error) {
	tip, err := newestTip(ctx, repo, name)
	if err != nil || tip == "" {
		return "", err
	}
	commits, err := repo.Log(ctx, since, tip)
	at, revised := tip, false
	for _, commit := range slices.Backward(commits) {
		_, isFlip := readFlip(commit)
		revised = revised || isFlip
		switch {
		case commit.Commit != at:
		case len(commit.Parents) > 1:
			at = commit.Parents[0]
		case !isFlip:
			return "", err
		}
	}
	return pick.If(revised, tip, ""), err
}

// reopen brings a revision's branch level with the built one, which people may have added to, and undoes the flip.
func (o opening) reopen(ctx context.Context, tip, base git.Hash) (git.Hash, error) {
	built, err := newestTip(ctx, o.Repo, o.Revision.Of.Branch)
	if err != nil {
		return "", err
	}
	head, err := o.merge(ctx, tip, cmp.Or(built, o.Revision.Of.Commit), "what was added to "+o.Revision.Of.Branch)
	if err != nil || !filepath.IsLocal(o.Path) {
		return head, err
	}
	copies, err := o.Repo.Objects(ctx, string(base)+":"+o.Path, string(head)+":"+o.Path)
	if err != nil || copies[0].Hash == "" || copies[0].Hash == copies[1].Hash {
		return head, err
	}
	return o.commitFile(ctx, head, o.Path, copies[0].Data, "docs: reopen "+shortSlug(o.Job)+" for a revision")
}

// checkDeliverable refuses a revision's flip if the built branch has gained commits meanwhile.
func checkDeliverable(ctx context.Context, j *job.Job) error {
	tip, err := j.Repo.Tip(ctx, j.Delivers())
	if err != nil || tip == "" {
		return err
	}
	if held, err := j.Repo.Contains(ctx, j.Head, tip); err != nil || held {
		return err
	}
	return job.Say(job.Paused, "%s has gained commits during the revision", j.Delivers()).Because(job.BranchDiverged).
		Then("a resume takes them in, and judges them").Err()
}
