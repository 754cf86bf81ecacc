package branch

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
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
	last, revised := BeforeMerges(commits, tip), false
	for _, commit := range commits {
		_, isFlip := readFlip(commit)
		if commit.Commit == last && !isFlip {
			return "", err
		}
		revised = revised || isFlip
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
	if err := o.checkUnedited(ctx, built, base); err != nil {
		return "", err
	}
	copies, err := o.Repo.Objects(ctx, string(base)+":"+o.Path, string(head)+":"+o.Path)
	if err != nil || copies[0].Hash == "" || copies[0].Hash == copies[1].Hash {
		return head, err
	}
	return o.commitFile(ctx, head, o.Path, copies[0].Data, "docs: reopen "+shortSlug(o.Job)+" for a revision")
}

// checkUnedited halts if somebody has edited the document on the built branch, since the base's copy is about to replace that.
func (o opening) checkUnedited(ctx context.Context, built, base git.Hash) error {
	flip := o.Revision.Of
	copies, err := o.Repo.Objects(ctx, string(cmp.Or(built, flip.Commit))+":"+o.Path, string(flip.Commit)+":"+o.Path, string(base)+":"+o.Path)
	if err != nil {
		return err
	}
	theirs, flipped, wanted := copies[0], copies[1], copies[2]
	if theirs.Hash == flipped.Hash || theirs.Hash == wanted.Hash || wanted.Hash == "" {
		return nil
	}
	if done, err := markDone(o.Job, wanted.Data); err != nil || bytes.Equal(done, theirs.Data) {
		return err
	}
	if edit, err := o.Repo.LastChange(ctx, o.Path, string(built), "^"+string(flip.Commit), "^"+string(base)); err != nil || edit == "" {
		return err // the difference came with a merge
	}
	where := pick.If(o.Tracked, "on "+integrationName(ctx, o.Job), "in your own copy")
	return job.Say(job.Paused, "%s was edited on %s, and a revision would drop that edit", o.Path, flip.Branch).Because(job.DocumentChanged).
		Then("make the same edit %s, or undo it on the branch with a commit of: git restore -s %s -- %s",
			where, flip.Commit.Short(), text.Quote(o.Path)).Err()
}

// Deliverable reports whether the job's head holds all of the branch that is to get its flip.
func Deliverable(ctx context.Context, j *job.Job) bool {
	return j.Revision == nil || checkDeliverable(ctx, j) == nil
}

// checkDeliverable refuses a revision's flip if the built branch has gained commits meanwhile.
func checkDeliverable(ctx context.Context, j *job.Job) error {
	tip, err := j.Repo.Tip(ctx, j.Delivers())
	if err != nil || tip == "" {
		return err
	}
	if held, err := j.Repo.Contains(ctx, j.Head, tip); err != nil || held || tip == FlipOn(ctx, j) {
		return err
	}
	return job.Say(job.Paused, "%s has gained commits during the revision", j.Delivers()).Because(job.BranchDiverged).
		Then("a resume takes them in, and judges them").Err()
}
