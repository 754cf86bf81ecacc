package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/secret"
	"makegood/internal/text"
)

// Branches is the jobs of a pipe. Those that share a branch share a pull request.
type Branches struct {
	jobs []*job.Job
	done map[string]outcome // by branch
}

type outcome struct {
	verdict job.Verdict
	err     error
}

// Of groups the jobs by branch, for one stage.
func Of(jobs []*job.Job) Branches { return Branches{jobs, map[string]outcome{}} }

// once does the work for the first job of each branch, and gives the others its verdict.
func (b Branches) once(j *job.Job, work func(group []*job.Job) (job.Verdict, error)) (job.Verdict, error) {
	group := slices.DeleteFunc(slices.Clone(b.jobs), func(other *job.Job) bool { return other.Branch != j.Branch })
	for _, member := range group {
		if member.Flip == "" {
			return job.Verdict{}, fault.Input("pipe it through the gates and `tdd-branch flip` first", "%s is not flipped", member.Slug)
		}
	}
	result, known := b.done[j.Branch]
	if !known {
		result.verdict, result.err = work(group)
		b.done[j.Branch] = result
	}
	j.PullRequest = cmp.Or(group[0].PullRequest, j.PullRequest)
	return result.verdict, result.err
}

// Publish pushes the job's branch and opens its pull request, or adopts the one that it has.
func (b Branches) Publish(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := b.once(j, func(group []*job.Job) (job.Verdict, error) { return publish(ctx, group, settings) })
	j.Published = j.Published || err == nil && verdict.Status.OK()
	return verdict, err
}

func publish(ctx context.Context, group []*job.Job, settings *config.Settings) (job.Verdict, error) {
	j, flip := group[0], group[len(group)-1].Flip
	if j.Mode == job.Here {
		return job.Say(job.Skip, "MODE=here opens no pull request"), nil
	}
	title := text.Line(cmp.Or(j.Title, j.Slug), 200)
	if len(group) > 1 {
		title += fmt.Sprintf(" (and %d more)", len(group)-1)
	}
	f, absent, err := findForge(ctx, j.Repo)
	if absent == noOrigin {
		return job.Say(job.Skip, "%s, so nothing was pushed", absent).Then("git switch %s && git merge %s", text.Quote(j.Integration.Branch), text.Quote(j.Branch)), err
	}
	if err != nil || absent != "" {
		return job.Say(job.Skip, "%s, so nothing was pushed", absent).Then("git push -u origin %s && gh pr create --head %[1]s --base %s --title %s --body %s",
			text.Quote(j.Branch), text.Quote(cmp.Or(j.Below(), j.Integration.Branch)), text.Quote(title), text.Quote("Implements "+j.Path+".")), err
	}
	existing, err := f.pullOf(ctx, j.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	if existing.State != open && !existing.carries(ctx, j.Repo, flip) {
		existing = pull{}
	}
	if existing.State == merged {
		j.PullRequest = existing.URL
		return job.Say(job.Pass, "%s is already merged", existing.URL), nil
	}
	charges, err := job.Charges(j.Run)
	if err != nil {
		return job.Verdict{}, err
	}
	secrets, err := secretsOf(ctx, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	d := dossier{group, charges, secrets}
	return f.settle(ctx, j, flip, existing, pull{Title: d.hide(title), Body: d.into(existing.Body)})
}

func secretsOf(ctx context.Context, j *job.Job, settings *config.Settings) (secret.Set, error) {
	p, err := project.Load(ctx, j, settings)
	if err != nil {
		return nil, err
	}
	return checkout.New(j, p).Secrets(ctx)
}

// Retarget makes a restacked branch's pull request follow it. A branch that has none gets none.
func Retarget(ctx context.Context, j *job.Job, _ *config.Settings) (job.Verdict, error) {
	verdict, err := retarget(ctx, j)
	j.Published = j.Published || err == nil && verdict.Status.OK()
	return verdict, err
}

func retarget(ctx context.Context, j *job.Job) (job.Verdict, error) {
	if j.Head == "" {
		return job.Say(job.Skip, "the branch was not restacked"), nil
	}
	f, absent, err := findForge(ctx, j.Repo)
	if err != nil || absent != "" {
		return job.Say(job.Skip, "%s, so nothing was pushed", absent).
			Then("git push origin %s, and make %s the base of its pull request", text.Quote(j.Branch), cmp.Or(j.Below(), j.Integration.Branch)), err
	}
	existing, err := f.pullOf(ctx, j.Branch)
	if err != nil || existing.State != open && !existing.carries(ctx, j.Repo, j.Flip) {
		return job.Say(job.Skip, "the branch has no pull request"), err
	}
	return f.settle(ctx, j, j.Head, existing, existing)
}

// settle leaves the branch at tip with one open pull request, unless a person has ended it.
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
	// One that was closed by the loss of its base, or merged into a branch that was already merged, is replaced.
	j.PullRequest = existing.URL
	switch {
	case existing.State == merged && existing.Base == wanted.Base:
		return job.Say(job.Pass, "%s is already merged", existing.URL), nil
	case existing.State == closed && (existing.Base == wanted.Base || onOrigin(ctx, j.Repo, existing.Base) != ""):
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

// onOrigin is where the branch was when it was last fetched, or "".
func onOrigin(ctx context.Context, repo git.Repo, branch string) git.Hash {
	commit, _ := repo.Resolve(ctx, "refs/remotes/origin/"+branch)
	return commit
}

func push(ctx context.Context, repo git.Repo, ref git.Ref) error {
	err := repo.Push(ctx, ref)
	if err == nil {
		return nil
	}
	if added, _ := repo.Contains(ctx, onOrigin(ctx, repo, ref.Branch), ref.Commit); added { // somebody has pushed more since
		return nil
	}
	return fault.New("mend what git reports; makegood never pushes by force", "%w", err)
}
