package branch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Restack repairs a built branch whose predecessor has been merged or revised. It
// merges rather than rebase, so nothing judged is rewritten
// and nothing is pushed by force.
func Restack(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	m := merger{j, settings}
	tip, err := newestTip(ctx, j.Repo, j.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	squashed, open, err := flipsBelow(ctx, j.Repo, tip, j.Integration.Commit)
	if err != nil {
		return job.Verdict{}, err
	}
	if slices.ContainsFunc(open, func(f Flip) bool { return f.Branch == j.Below() }) || j.Below() == "" {
		return m.followRevision(ctx, j, tip)
	}
	was := j.Below()
	j.Onto, j.Head = nil, tip
	if at := slices.IndexFunc(open, func(f Flip) bool { return f.Branch != j.Branch }); at >= 0 {
		j.Onto = []git.Ref{open[at].Ref}
	}
	common, err := j.Repo.MergeBase(ctx, tip, j.Integration.Commit)
	if err != nil {
		return job.Verdict{}, err
	}
	taken, err := implementedOn(ctx, j.Repo, common, squashed)
	if err == nil && slices.Contains(taken, false) {
		if j.Head, err = m.merge(ctx, tip, j.Integration.Commit, j.Integration.Branch+", which now holds "+was); err == nil {
			err = advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: j.Head})
		}
	}
	if c, ok := errors.AsType[*conflict](err); ok {
		j.Head = tip
		return m.leaveToUser(ctx, j, c)
	}
	return job.Say(job.Pass, "%s is merged, so it now stands on %s", was, cmp.Or(j.Below(), j.Integration.Branch)), err
}

const revisionOf = "the revision of "

// followRevision merges in the branch below, if that has been revised.
func (m merger) followRevision(ctx context.Context, j *job.Job, tip git.Hash) (job.Verdict, error) {
	revised, err := judgedTip(ctx, j.Repo, j.Below(), tip)
	if err != nil {
		return job.Verdict{}, err
	}
	if revised == "" {
		return finishFollowing(ctx, j, tip)
	}
	merged, err := m.merge(ctx, tip, revised, revisionOf+j.Below())
	if c, ok := errors.AsType[*conflict](err); ok {
		return m.leaveToUser(ctx, j, c)
	}
	if err != nil {
		return job.Verdict{}, err
	}
	j.Head = merged
	return job.Say(job.Pass, "merged in the revision of %s", j.Below()), advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: merged})
}

// finishFollowing hands on a merge that an interrupted restack made and did not get to push.
func finishFollowing(ctx context.Context, j *job.Job, tip git.Hash) (job.Verdict, error) {
	unchanged := job.Say(job.Skip, "it is still based on %s", cmp.Or(j.Below(), j.Integration.Branch))
	pushed := j.Repo.OnOrigin(ctx, j.Branch)
	if pushed == "" || pushed == tip {
		return unchanged, nil
	}
	unpushed, err := j.Repo.Log(ctx, pushed, tip)
	isOurMerge := func(c git.Commit) bool {
		return c.Commit == tip && len(c.Parents) == 2 && strings.Contains(c.Message, revisionOf)
	}
	if err != nil || !slices.ContainsFunc(unpushed, isOurMerge) {
		return unchanged, err
	}
	j.Head = tip
	return job.Say(job.Pass, "it holds the revision of %s, and has yet to be pushed", j.Below()), nil
}

func (m merger) leaveToUser(ctx context.Context, j *job.Job, c *conflict) (job.Verdict, error) {
	theirs, err := m.byHand(ctx, c)
	return job.Say(job.Blocked, "%v", c).Because(job.IntegrationConflict).
		Then("git switch %s && git merge %s, resolve it, commit and restack again", text.Quote(j.Branch), theirs.Short()), err
}

// newestTip is the branch here or on origin, whichever holds the other.
func newestTip(ctx context.Context, repo git.Repo, name string) (git.Hash, error) {
	copies, err := repo.Objects(ctx, local+name, remote+name)
	if err != nil {
		return "", err
	}
	here, there := copies[0].Hash, copies[1].Hash
	if here == "" || there == "" {
		return cmp.Or(here, there), nil
	}
	switch common, err := repo.MergeBase(ctx, here, there); {
	case err != nil || common == there:
		return here, err
	case common == here:
		return there, nil
	}
	return "", job.Say(job.Blocked, "%s here and on origin have each gained commits", name).Because(job.BranchDiverged).
		Then("git switch %s && git pull --no-rebase origin %[1]s", text.Quote(name)).Err()
}
