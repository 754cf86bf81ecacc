package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Publisher gives each branch of a set of jobs one pull request.
type Publisher struct{ Jobs []*job.Job }

// Publish pushes the job's branch and opens its pull request, or adopts the one that it has.
func (p Publisher) Publish(ctx context.Context, j *job.Job, _ config.Overrides) (job.Verdict, error) {
	group := slices.DeleteFunc(slices.Clone(p.Jobs), func(other *job.Job) bool { return other.Branch != j.Branch })
	first, last := group[0], group[len(group)-1]
	if done := first.Verdicts[job.Publish]; j != first && done != nil {
		j.PullRequest = first.PullRequest
		return done.Copy(), nil
	}
	if at := slices.IndexFunc(group, func(other *job.Job) bool { return other.Flip == "" }); at >= 0 {
		return job.Verdict{}, fault.Input("pipe it through the gates and `tdd-branch flip` first", "%s is not flipped", group[at].Slug)
	}
	if j.Mode == job.Here {
		return job.Say(job.Skip, "MODE=here opens no pull request"), nil
	}
	title := text.Line(first.Title, 200)
	if len(group) > 1 {
		title += fmt.Sprintf(" (and %d more)", len(group)-1)
	}
	f, absent, err := findForge(ctx, j.Repo)
	if err != nil || absent != "" {
		return job.Say(job.Skip, "%s, so nothing was pushed", absent).Then("git push -u origin %s && gh pr create --head %[1]s --base %s --title %s --fill",
			text.Quote(j.Branch), text.Quote(cmp.Or(first.Below(), j.Integration.Branch)), text.Quote(title)), err
	}
	existing, err := f.pullOf(ctx, j.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	charges, err := job.Charges(j.Run)
	if err != nil {
		return job.Verdict{}, err
	}
	return f.settle(ctx, first, last.Flip, existing, pull{Title: title, Body: withProof(existing.Body, group, charges)})
}

// Retarget makes a restacked branch's pull request follow it. A branch that has none gets none.
func Retarget(ctx context.Context, j *job.Job, _ config.Overrides) (job.Verdict, error) {
	if j.Head == "" {
		return job.Say(job.Skip, "the branch was not restacked"), nil
	}
	f, absent, err := findForge(ctx, j.Repo)
	if err != nil || absent != "" {
		return job.Say(job.Skip, "%s, so nothing was pushed", absent).
			Then("git push origin %s, and make %s the base of its pull request", text.Quote(j.Branch), cmp.Or(j.Below(), j.Integration.Branch)), err
	}
	existing, err := f.pullOf(ctx, j.Branch)
	if err != nil || existing.State == "" {
		return job.Say(job.Skip, "the branch has no pull request"), err
	}
	return f.settle(ctx, j, j.Head, existing, existing)
}

func (f forge) settle(ctx context.Context, j *job.Job, tip git.Hash, existing, wanted pull) (verdict job.Verdict, err error) {
	// A pull request onto a branch that is merged, or was never published, would land nowhere.
	if wanted.Base = j.Integration.Branch; j.Below() != "" {
		below, err := f.pullOf(ctx, j.Below())
		if err != nil {
			return verdict, err
		}
		if below.State == open {
			wanted.Base = j.Below()
		}
	}
	j.PullRequest = existing.URL
	switch {
	case existing.State == merged:
		return job.Say(job.Pass, "%s is already merged", existing.URL), nil
	case existing.State == closed && existing.Base == wanted.Base: // otherwise it was closed by the loss of its base
		return job.Say(job.Skip, "somebody closed %s, so it is left closed", existing.URL), nil
	}
	if err := push(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: tip}); err != nil {
		return verdict, err
	}
	if existing.State == open {
		return job.Say(job.Pass, "%s, onto %s", existing.URL, wanted.Base), f.edit(ctx, existing, wanted)
	}
	j.PullRequest, err = f.create(ctx, j.Branch, wanted)
	return job.Say(job.Pass, "opened %s, onto %s", j.PullRequest, wanted.Base), err
}

func push(ctx context.Context, repo git.Repo, ref git.Ref) error {
	err := repo.Push(ctx, ref)
	if err != nil { // somebody may have added to it since
		if there, _ := repo.Resolve(ctx, "refs/remotes/origin/"+ref.Branch); there != "" {
			if pushed, _ := repo.Contains(ctx, there, ref.Commit); pushed {
				return nil
			}
		}
	}
	return err
}
