package publish

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/push"
	"makegood/internal/render"
	"makegood/internal/text"
)

// publication is one branch on its way to a pull request.
type publication struct {
	*job.Job
	client   *github.Client
	absent   github.Absent
	pusher   *push.Pusher
	tip      git.Hash
	settings *config.Settings
}

func prepare(ctx context.Context, j *job.Job, settings *config.Settings, tip git.Hash) (p publication, err error) {
	p = publication{Job: j, tip: tip, settings: settings}
	p.client, p.absent, err = github.Find(ctx, j.Repo)
	if err != nil || p.absent == github.NoOrigin {
		return p, err
	}
	p.pusher, err = push.For(ctx, j, settings)
	if err != nil || p.absent == "" {
		return p, err
	}
	// The user will be told to push it. What has passed this stage in the job below need not be looked at again.
	if j.Run != "" && j.Predecessor.Commit != "" && disk.Exists(filepath.Join(j.Run, j.After, string(j.Stage)+".json")) {
		return p, p.pusher.Inspect(ctx, tip, j.Predecessor.Commit)
	}
	return p, p.pusher.Inspect(ctx, tip)
}

// Publish pushes the job's branch and opens its pull request, or adopts the one that it has.
func (b Branches) Publish(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := b.once(j, func(group []*job.Job) (job.Verdict, error) { return publish(ctx, group, settings) })
	j.Published = j.Published || err == nil && verdict.Status.OK()
	return verdict, err
}

func publish(ctx context.Context, group []*job.Job, settings *config.Settings) (job.Verdict, error) {
	if group[0].Mode == job.Here {
		return job.Say(job.Skip, "MODE=here opens no pull request"), nil
	}
	if onlyFollows(group[0]) {
		if open, err := hasOpenPull(ctx, group[0]); err != nil || !open {
			return job.Say(job.Skip, "the branch has no open pull request"), err
		}
	}
	p, err := prepare(ctx, group[0], settings, group[len(group)-1].Flip)
	if err != nil {
		return job.Verdict{}, err
	}
	if p.absent == github.NoOrigin {
		return p.skip().Then("%s", strings.Join(render.Merging(group, ""), " && ")), nil
	}
	title := strings.NewReplacer("{title}", titleOf(p.Job, p.pusher.Secrets), "{slug}", p.Slug).Replace(settings.PullTitle)
	title = cmp.Or(text.Line(title, 200), p.Slug)
	if len(group) > 1 {
		title += fmt.Sprintf(" (and %d more)", len(group)-1)
	}
	if p.absent != "" {
		return p.skip().Then("%s", p.byHand(title)), nil
	}
	existing, err := p.client.PullOf(ctx, p.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	if existing.State != github.Open && !carries(ctx, p.Repo, existing, p.tip) {
		existing = github.Pull{}
	}
	if existing.State == github.Merged {
		p.PullRequest = existing.URL
		return job.Say(job.Pass, "%s is already merged", existing.URL), nil
	}
	wanted := github.Pull{Title: title, Draft: settings.PullDraft && !group[len(group)-1].Ship}
	if wanted.Body, err = p.describe(ctx, group, existing); err != nil {
		return job.Verdict{}, err
	}
	verdict, err := p.deliver(ctx, existing, wanted)
	if err != nil || verdict.Status != job.Pass {
		return verdict, err
	}
	if existing.URL != p.PullRequest || p.Revision == nil && !p.Published {
		if err := Label(ctx, p.client, p.PullRequest, settings.PullLabels); err != nil {
			return job.Verdict{}, err
		}
	}
	return verdict.Then("%s", p.merging(pick.If(existing.URL == p.PullRequest, existing.Draft, wanted.Draft))), nil
}

func (p publication) describe(ctx context.Context, group []*job.Job, existing github.Pull) (string, error) {
	secrets := p.pusher.Secrets
	if p.InGit { // the document goes out with the branch
		secrets = secrets.Except(p.Text)
	}
	account, err := bodyOf(ctx, group, secrets)
	if err == nil && existing.Body == "" {
		existing.Body, err = Template(ctx, p.Job)
	}
	return account.into(existing.Body), err
}

// Label labels the pull request at an address. Somebody who contributes from a fork may not, and loses nothing by that.
func Label(ctx context.Context, client *github.Client, address string, labels []string) error {
	number, err := strconv.Atoi(path.Base(address))
	for _, label := range labels {
		if err == nil {
			err = client.AddLabel(ctx, number, label)
		}
	}
	if client.Fork != "" && github.Refused(err, 403) {
		return nil
	}
	return err
}

// merging is the commands with which a person merges the pull request.
func (p publication) merging(draft bool) string {
	merge := fmt.Sprintf("gh pr merge %s --%s", text.Quote(p.PullRequest), p.settings.ShipMergeMethod)
	if p.settings.ShipMergeMethod == "rebase" && p.Below() != "" { // a restack will give it a merge commit
		merge = fmt.Sprintf("gh pr merge %s --squash", text.Quote(p.PullRequest))
	}
	return pick.If(draft, "gh pr ready "+text.Quote(p.PullRequest)+" && ", "") + merge
}

func (p publication) skip() job.Verdict {
	return job.Say(job.Skip, "%s, so nothing was pushed", p.absent)
}

// byHand is the commands that do the work of publish, as far as this repository allows.
func (p publication) byHand(title string) string {
	pushing := "git push -u origin " + text.Quote(p.Branch)
	if p.client == nil {
		return pushing
	}
	return fmt.Sprintf("%s && gh pr create --head %s --base %s --title %s --body %s", pushing, text.Quote(p.client.Head(p.Branch)),
		text.Quote(cmp.Or(p.below(), p.Integration.Branch)), text.Quote(title), text.Quote("Implements "+p.Path+"."))
}

// below is the branch that the pull request could be stacked on. One in a fork cannot be a base in the parent.
func (p publication) below() string {
	if p.client.Fork != "" {
		return ""
	}
	return p.Below()
}

// carries tells a pull request of this build from an earlier one's with the same branch name.
// Its last commit may never have been fetched, so the proof in its body counts too.
func carries(ctx context.Context, repo git.Repo, p github.Pull, flip git.Hash) bool {
	held, _ := repo.Contains(ctx, p.Commit, flip)
	return held || strings.Contains(p.Body, flip.Short())
}

// Retarget makes a restacked branch's pull request follow it. A branch that has none gets none.
func Retarget(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := retarget(ctx, j, settings)
	j.Published = j.Published || err == nil && verdict.Status.OK()
	return verdict, err
}

func retarget(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.Head == "" {
		return job.Say(job.Skip, "the branch was not restacked"), nil
	}
	p, err := prepare(ctx, j, settings, j.Head)
	if err != nil || p.absent != "" {
		base := cmp.Or(j.Below(), j.Integration.Branch)
		return p.skip().Then("make %s the base of its pull request, after: git push origin %s", base, text.Quote(j.Branch)), err
	}
	existing, err := p.client.PullOf(ctx, j.Branch)
	if err != nil || existing.State != github.Open && !carries(ctx, j.Repo, existing, j.Flip) {
		return job.Say(job.Skip, "the branch has no pull request"), err
	}
	return p.deliver(ctx, existing, existing)
}

// base is the branch below if that has an open pull request. One onto a branch that is merged, or was never published, would land nowhere.
func (p publication) base(ctx context.Context) (string, error) {
	if p.below() == "" {
		return p.Integration.Branch, nil
	}
	below, err := p.client.PullOf(ctx, p.below())
	if below.State != github.Open {
		return p.Integration.Branch, err
	}
	return p.below(), err
}

// deliver leaves the branch at its tip with one open pull request, unless a person has ended it.
func (p publication) deliver(ctx context.Context, existing, wanted github.Pull) (verdict job.Verdict, err error) {
	if wanted.Base, err = p.base(ctx); err != nil {
		return verdict, err
	}
	if onlyFollows(p.Job) && existing.State == github.Open { // a person chose its base
		wanted.Base = existing.Base
	}
	// One that was closed by the loss of its base, or merged into a branch that was already merged, is replaced.
	p.PullRequest = existing.URL
	switch {
	case existing.State == github.Merged && existing.Base == wanted.Base:
		return job.Say(job.Pass, "%s is already merged", existing.URL), nil
	case existing.State == github.Closed && (existing.Base == wanted.Base || p.Repo.OnOrigin(ctx, existing.Base) != ""):
		return job.Say(job.Skip, "somebody closed %s, so it is left closed", existing.URL), nil
	}
	if err := p.pusher.Push(ctx, p.tip); err != nil {
		return verdict, err
	}
	if existing.State == github.Open {
		return job.Say(job.Pass, "%s, onto %s", existing.URL, wanted.Base), p.client.EditPull(ctx, existing, wanted)
	}
	p.PullRequest, err = p.client.CreatePull(ctx, p.Branch, wanted)
	return job.Say(job.Pass, "opened %s, onto %s", p.PullRequest, wanted.Base), err
}
