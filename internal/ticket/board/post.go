package board

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/publish"
	"makegood/internal/push"
	"makegood/internal/secret"
	"makegood/internal/ticket"
)

// Poster ends a ticket's phase.
type Poster struct {
	Require []job.Stage // outside a run, the gates that must have passed on the head
}

// Post puts the result of a ticket's phase on GitHub, and moves its labels on.
func (p Poster) Post(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if err := p.checkJudged(j); err != nil {
		return job.Verdict{}, err
	}
	c, err := connect(ctx, j.Repo, settings)
	if err != nil {
		return job.Verdict{}, orOutage(err)
	}
	verdict, err := c.post(ctx, j)
	if err == nil && verdict.Status.OK() {
		end(j)
	}
	return verdict, orOutage(err)
}

// The planner hands on its plan under this name.
const planReport = "plan"

// checkJudged refuses to push or approve a commit that the gates have not passed.
func (p Poster) checkJudged(j *job.Job) error {
	t := j.Ticket
	switch {
	case t == nil:
		return errNoTicket
	case !t.Claimed || t.Phase == job.Planning && j.Reports[planReport] == "" || t.Phase.Edits() && len(j.OpenFindings) > 0:
		return job.Say(job.Blocked, "the work on #%d is not finished", t.Number).Then("pipe the job through the stages before this one").Err()
	case t.Phase == job.Planning || len(j.OpenFindings) > 0: // a plan, or the report of a failure
		return nil
	case j.Run != "":
		return j.RequireJudged()
	case t.Phase == job.Reviewing && reviewOf(j) == nil:
		return job.Say(job.Blocked, "nobody has reviewed %s", j.Head.Short()).Then("pipe the job through the reviewer first").Err()
	}
	return j.RequirePassed(p.Require)
}

// posting is one phase's result on its way to GitHub. Every step may be repeated.
type posting struct {
	client
	*job.Job
	it      item
	pusher  *push.Pusher
	secrets secret.Set // but for what the ticket shows anyway
}

// outcome is what was posted, and the label that follows, if any.
type outcome struct {
	said string
	next ticket.Label
}

func (c client) post(ctx context.Context, j *job.Job) (verdict job.Verdict, err error) {
	p, t := posting{client: c, Job: j}, j.Ticket
	if p.pusher, err = push.For(ctx, j, c.settings); err != nil {
		return verdict, err
	}
	p.secrets = p.pusher.Secrets.Except(strings.Join(append([]string{j.Title, j.Text, t.EarlierPlan}, t.Feedback...), "\n"))
	if err := (ticket.Claim{Job: j, Unposted: true}).Save(); err != nil {
		return verdict, err
	}
	if p.it, err = c.item(ctx, t.Number); err != nil {
		return verdict, err
	}
	if _, inFlight := ticket.ClaimOn(j.Repo, t.Number, p.it.labels); !inFlight || !p.it.ours() {
		verdict = job.Say(job.Skip, "#%d was closed, reassigned or labelled anew meanwhile, so nothing was posted", t.Number)
		return verdict, ticket.Forget(j.Repo, t.Issue)
	}
	result, err := p.send(ctx)
	if github.Refused(err, 422) { // trying again would not help
		err = needsPerson("GitHub refused it: %v", err).Err()
	}
	if err != nil {
		return c.giveUp(ctx, j, p.it, err)
	}
	verdict = job.Say(job.Pass, "%s", result.said).Then("%s", c.askOf(result.next, t.Number))
	if result.next != "" {
		verdict.Reason += fmt.Sprintf("; #%d is now %q", t.Number, c.names.Of(result.next))
	}
	return verdict, c.handOn(ctx, j, p.it, result.next)
}

func (p posting) send(ctx context.Context) (outcome, error) {
	if err := checkNoDraft(p.Ticket, p.it); err != nil {
		return outcome{}, err
	}
	switch p.Ticket.Phase {
	case job.Implementing:
		return p.pull(ctx)
	case job.Reviewing:
		return p.review(ctx)
	case job.Revising:
		return p.revision(ctx)
	case job.Refreshing:
		return p.refresh(ctx)
	}
	return p.plan(ctx)
}

// askOf is what a label asks of a person, if anything.
func (c client) askOf(label ticket.Label, number int) string {
	switch label {
	case ticket.PlanReview:
		yes, no := c.names.Of(ticket.PlanApproved), c.names.Of(ticket.PlanChanges)
		return fmt.Sprintf("read the plan in #%d; label it %q, or comment and label it %q", number, yes, no)
	case ticket.Approved:
		return fmt.Sprintf("read #%d, and merge it", number)
	}
	return ""
}

// handOn ends a claim. The label of work in flight goes last, since it tells the next tick that something is left.
func (c client) handOn(ctx context.Context, j *job.Job, it item, next ticket.Label) (err error) {
	rule := ticket.RuleOf(j.Ticket.Phase)
	stale := without(rule.Replaces, next, rule.Working)
	if next != "" && next != ticket.Approved {
		stale = append(without(stale, ticket.Approved), ticket.Approved)
	}
	if next == ticket.PlanApproved { // an approval that is already there is older than this plan
		err = c.removeLabels(ctx, it, next)
	}
	if err == nil && next != "" {
		err = c.addLabel(ctx, it.Number, next)
	}
	if err == nil {
		err = c.removeLabels(ctx, it, append(stale, rule.Working)...)
	}
	if err != nil {
		return err
	}
	return ticket.Forget(j.Repo, j.Ticket.Issue)
}

func (p posting) hide(words string) string { return publish.Hide(p.secrets, words) }

func (p posting) setBody(ctx context.Context, body string) error {
	if body == p.it.Body {
		return nil
	}
	return p.hub.SetBody(ctx, p.it.Number, body)
}

func (p posting) plan(ctx context.Context) (outcome, error) {
	plan, err := doc.ParsePlan(p.Path, []byte(p.Reports[planReport]))
	if err != nil {
		return outcome{}, err
	}
	result := outcome{"the plan is in " + p.it.URL, ticket.PlanReview}
	if p.it.has(ticket.AutoPlan) {
		result.next = ticket.PlanApproved
	}
	_, rest := doc.Marker(plan.Text)
	if marker := ticket.MarkerFor(plan, p.settings.Tickets); marker != "" {
		result.said += ", marked SESSION REQUIRED"
		rest = marker + "\n\n" + strings.TrimSpace(rest)
	}
	return result, p.setBody(ctx, ticket.WithPlan(p.it.Body, publish.Defuse(p.hide(rest))))
}

func (p posting) push(ctx context.Context) error {
	err := p.pusher.Push(ctx, p.Head)
	if err == nil {
		return p.Repo.SetRef(ctx, branch.PushedRef(p.Branch), p.Head)
	}
	if _, halted := errors.AsType[*job.Halt](err); halted || errors.As(err, &push.Unreachable{}) {
		return err
	}
	return needsPerson("%s could not be pushed, and is never pushed by force: %v", p.Branch, err).Err()
}

func (p posting) pull(ctx context.Context) (outcome, error) {
	if err := p.push(ctx); err != nil {
		return outcome{}, err
	}
	if err := p.openPull(ctx); err != nil {
		return outcome{}, err
	}
	number, err := strconv.Atoi(path.Base(p.PullRequest))
	if err != nil {
		return outcome{}, outage(err)
	}
	if err := publish.Label(ctx, p.hub, p.PullRequest, p.settings.PullLabels); err != nil {
		return outcome{}, err
	}
	if err := p.hub.Assign(ctx, number, p.it.Assignees.Nodes); err != nil {
		return outcome{}, err
	}
	said := fmt.Sprintf("%s is %q", p.PullRequest, p.names.Of(ticket.ReadyForReview))
	return outcome{said, ticket.Opened}, p.addLabel(ctx, number, ticket.ReadyForReview)
}

// openPull opens the pull request, or brings an open one up to date. The title and the plan are copied from the issue as they are.
func (p posting) openPull(ctx context.Context) error {
	existing, err := p.hub.PullOf(ctx, p.Branch)
	if err != nil {
		return err
	}
	closes := fmt.Sprintf("Closes #%d", p.Ticket.Issue)
	top := strings.TrimSpace(closes + "\n" + publish.Defuse(p.Ticket.Marker))
	body := existing.Body
	switch {
	case existing.State != github.Open:
		template, err := publish.Template(ctx, p.Job)
		if err != nil {
			return err
		}
		body = strings.TrimSpace(top + "\n\n" + template)
	case ticket.IssueOf(body) != p.Ticket.Issue:
		body = top + "\n\n" + body
	case ticket.MarkerOf(body) == "": // a new plan may have brought one
		body = strings.Replace(body, closes, top, 1)
	}
	wanted := github.Pull{
		Base:  p.Integration.Branch,
		Title: fmt.Sprintf("#%d %s", p.Ticket.Issue, publish.Defuse(p.Title)),
		Draft: p.settings.PullDraft,
	}
	if wanted.Body, err = publish.Body(ctx, ticket.WithPlan(body, publish.Defuse(p.Text)), p.Job, p.secrets); err != nil {
		return err
	}
	if existing.State == github.Open {
		p.PullRequest = existing.URL
		return p.hub.EditPull(ctx, existing, wanted)
	}
	p.PullRequest, err = p.hub.CreatePull(ctx, p.Branch, wanted)
	return err
}

func (p posting) refresh(ctx context.Context) (outcome, error) {
	base := p.Integration.Branch
	if len(p.OpenFindings) > 0 {
		first := p.OpenFindings[0]
		return outcome{}, needsPerson("with %s merged in, the %s gate fails, so nothing was pushed: %s", base, first.Source, first.Summary).
			Then("label it %q to have that mended", p.names.Of(ticket.NeedsRevision)).Err()
	}
	if p.Head == p.Ticket.Pushed {
		return outcome{said: p.Branch + " is up to date"}, nil
	}
	result := outcome{said: fmt.Sprintf("merged %s into %s", base, p.Branch)}
	if err := p.push(ctx); err != nil || !p.it.has(ticket.Approved) {
		return result, err
	}
	moved := pushedSince(p.Ticket.Pushed, p.Head)
	result.next = moved.next
	return result, p.comment(ctx, p.it, moved.withdrawal())
}
