package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/render"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// posting is one phase's result on its way to GitHub. Every step may be repeated.
type posting struct {
	desk
	dossier
	*job.Job
	it *item
}

// Poster ends a ticket's phase.
type Poster struct {
	Require []job.Stage // outside a run, the gates that must have passed on the head
}

// Post puts the result of a ticket's phase on GitHub, and moves its labels on.
func (p Poster) Post(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if err := p.checkJudged(j); err != nil {
		return job.Verdict{}, err
	}
	verdict, err := post(ctx, j, settings)
	if err == nil && verdict.Status.OK() {
		end(j)
	}
	return verdict, err
}

func post(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	d, err := deskOf(ctx, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	p := posting{desk: d, Job: j}
	if p.secrets, err = secretsOf(ctx, j, settings); err != nil {
		return job.Verdict{}, err
	}
	if err := (ticket.Claim{Job: j, Unposted: true}).Save(); err != nil {
		return job.Verdict{}, err
	}
	if p.it, err = d.item(ctx, j.Ticket.Number); err != nil {
		return job.Verdict{}, err
	}
	if _, inFlight := ticket.ClaimOn(j.Repo, j.Ticket.Number, p.it.labels); !inFlight || !p.it.ours() {
		return job.Say(job.Skip, "#%d was closed, reassigned or labelled anew meanwhile, so nothing was posted", j.Ticket.Number), ticket.Forget(j.Repo, j.Ticket.Issue)
	}
	said, next, err := map[job.Phase]func(context.Context) (string, ticket.Label, error){
		job.Planning: p.plan, job.Implementing: p.pull, job.Reviewing: p.review, job.Revising: p.revision, job.Refreshing: p.refresh,
	}[ticket.RuleOf(j.Ticket.Phase).Phase](ctx)
	if refused(err, 422) { // trying again would not help
		err = needsPerson("GitHub refused it: %v", err).Err()
	}
	if err != nil {
		return d.giveUp(ctx, j, p.it, err)
	}
	if next != "" {
		said += fmt.Sprintf("; #%d is now %q", j.Ticket.Number, d.names.Of(next))
	}
	return job.Say(job.Pass, "%s", said).Then("%s", d.askOf(next, j.Ticket.Number)), d.handOn(ctx, j, p.it, next)
}

// askOf is what a label asks of a person, if anything.
func (d desk) askOf(label ticket.Label, number int) string {
	return map[ticket.Label]string{
		ticket.PlanReview: fmt.Sprintf("read the plan in #%d; label it %q, or comment and label it %q", number, d.names.Of(ticket.PlanApproved), d.names.Of(ticket.PlanChanges)),
		ticket.Approved:   fmt.Sprintf("read #%d, and merge it", number),
	}[label]
}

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

// The planner hands on its plan under this name.
const planReport = "plan"

// handOn ends a claim. The label of work in flight goes last, since it tells the next tick that something is left.
func (d desk) handOn(ctx context.Context, j *job.Job, it *item, next ticket.Label) (err error) {
	rule := ticket.RuleOf(j.Ticket.Phase)
	stale := without(rule.Replaces, next, rule.Working)
	if next == ticket.NeedsHuman {
		stale = append(stale, ticket.Approved)
	}
	if next == ticket.PlanApproved { // an approval that is already there is older than this plan
		err = d.removeLabels(ctx, it, next)
	}
	if err == nil && next != "" {
		err = d.addLabel(ctx, it.Number, next)
	}
	if err == nil {
		err = d.removeLabels(ctx, it, append(stale, rule.Working)...)
	}
	if err != nil {
		return err
	}
	return ticket.Forget(j.Repo, j.Ticket.Issue)
}

// giveUp leaves the ticket to a person, if that is what the error calls for.
func (d desk) giveUp(ctx context.Context, j *job.Job, it *item, cause error) (job.Verdict, error) {
	halt, halted := errors.AsType[*job.Halt](cause)
	if !halted || halt.Status == job.Paused {
		return job.Verdict{}, cause
	}
	return halt.Verdict, d.escalate(ctx, j, it, halt.Verdict)
}

func (d desk) escalate(ctx context.Context, j *job.Job, it *item, halt job.Verdict) error {
	rule, known := ticket.RuleOf(j.Ticket.Phase), *j
	known.Base, known.Head = j.Integration.Commit, j.Integration.Commit
	secrets, err := secretsOf(ctx, &known, d.settings)
	if err != nil {
		return err
	}
	next := fmt.Sprintf("put that right, and label it %q again", d.names.Of(rule.Triggers[0]))
	if halt.Cause == job.NeedsPerson { // other advice is about the operator's machine
		next = cmp.Or(halt.Next, next)
	}
	hide := dossier{secrets: secrets}.hide
	if err := d.comment(ctx, it, fmt.Sprintf("## Stopped in %s\n\n%s\n\nNext: %s", rule.Phase, text.Inline(hide(halt.Reason)), text.Inline(next))); err != nil {
		return err
	}
	return d.handOn(ctx, j, it, rule.Halted)
}

// These pass by themselves, so the ticket stays in flight and the next tick tries again.
var passing = []job.Cause{job.RateLimit, job.UsageLimit, job.Transient}

// Release labels the ticket of a halted job for a person, and says why in a comment. It returns what became of the ticket.
func Release(ctx context.Context, j *job.Job, settings *config.Settings) (string, error) {
	d, err := deskOf(ctx, j, settings)
	halt := j.Stopper()
	if err != nil || halt == nil || !j.Ticket.Claimed || j.Ticket.Operator {
		return "", err
	}
	rule := ticket.RuleOf(j.Ticket.Phase)
	if slices.Contains(passing, halt.Cause) {
		return fmt.Sprintf("#%d stays %q, and the next tick goes on with it", j.Ticket.Number, d.names.Of(rule.Working)), nil
	}
	it, err := d.item(ctx, j.Ticket.Number)
	if _, inFlight := ticket.ClaimOn(j.Repo, j.Ticket.Number, it.labels); err != nil || !inFlight {
		return "", err
	}
	if err := d.escalate(ctx, j, it, *halt); err != nil {
		return "", err
	}
	return fmt.Sprintf("#%d is now %q; to try again, label it %q", j.Ticket.Number, d.names.Of(rule.Halted), d.names.Of(rule.Triggers[0])), nil
}

// public makes an agent's Markdown fit to be posted.
func (p posting) public(markdown string) string { return defuse(p.hide(markdown)) }

func (p posting) setBody(ctx context.Context, body string) error {
	if body == p.it.Body {
		return nil
	}
	return p.api(ctx, "PATCH", p.path("issues/%d", p.it.Number), fields{"body": body}, nil)
}

func (p posting) plan(ctx context.Context) (string, ticket.Label, error) {
	plan, err := doc.ParsePlan(p.Path, []byte(p.Reports[planReport]))
	if err != nil {
		return "", "", err
	}
	said, next := "the plan is in "+p.it.URL, ticket.PlanReview
	if slices.Contains(p.it.labels, ticket.AutoPlan) {
		next = ticket.PlanApproved
	}
	_, rest := doc.Marker(plan.Text)
	if marker := ticket.MarkerFor(plan, p.settings.Tickets); marker != "" {
		said, rest = said+", marked SESSION REQUIRED", marker+"\n\n"+strings.TrimSpace(rest)
	}
	return said, next, p.setBody(ctx, ticket.WithPlan(p.it.Body, p.public(rest)))
}

// withChecks puts the gates' verdicts in a pull request's body, in place of earlier ones.
func (p posting) withChecks(body string) string {
	before, after := around(body)
	checks := fmt.Sprintf("## Automated checks\n\nThe gates judged %s.\n\n", text.Code(p.Base.Short()+".."+p.Head.Short()))
	for _, gate := range render.Gates(p.shown(p.Job, 2000)) {
		if gate = defuse(gate); len(before+opening+checks+gate+closing+after) >= longestBody {
			gate, _, _ = strings.Cut(gate, "\n")
			gate += "\n\n"
		}
		checks += gate
	}
	return before + opening + "\n" + checks + closing + after
}

func (p posting) push(ctx context.Context) error {
	err := p.Repo.Push(ctx, git.Ref{Branch: p.Branch, Commit: p.Head})
	if err == nil {
		return p.Repo.SetRef(ctx, branch.PushedRef(p.Branch), p.Head)
	}
	if p.Repo.Fetch(ctx, p.Branch+"*") != nil {
		return outage(err)
	}
	if there, _ := p.Repo.Contains(ctx, onOrigin(ctx, p.Repo, p.Branch), p.Head); there {
		return nil
	}
	return needsPerson("%s could not be pushed, and is never pushed by force: %v", p.Branch, err).Err()
}

func (p posting) pull(ctx context.Context) (string, ticket.Label, error) {
	if err := p.push(ctx); err != nil {
		return "", "", err
	}
	existing, err := p.pullOf(ctx, p.Branch)
	closes := fmt.Sprintf("Closes #%d", p.Ticket.Issue)
	top := strings.TrimSpace(closes + "\n" + p.public(p.Ticket.Marker))
	wanted := pull{Base: p.Integration.Branch, Title: fmt.Sprintf("#%d %s", p.Ticket.Issue, p.public(p.Title))}
	if err == nil && existing.State == open {
		if ticket.IssueOf(existing.Body) != p.Ticket.Issue {
			existing.Body = top + "\n\n" + existing.Body
		} else if ticket.MarkerOf(existing.Body) == "" { // a new plan may have brought one
			existing.Body = strings.Replace(existing.Body, closes, top, 1)
		}
		wanted.Body = p.withChecks(ticket.WithPlan(existing.Body, p.public(p.Text)))
		p.PullRequest, err = existing.URL, p.edit(ctx, pull{Number: existing.Number, Base: existing.Base}, wanted)
	} else if err == nil {
		wanted.Body = p.withChecks(ticket.WithPlan(top, p.public(p.Text)))
		p.PullRequest, err = p.create(ctx, p.Branch, wanted)
	}
	var number int
	if err == nil {
		number, err = strconv.Atoi(path.Base(p.PullRequest))
	}
	if err != nil {
		return "", "", outage(err)
	}
	var assignees []string
	for _, assignee := range p.it.Assignees.Nodes {
		assignees = append(assignees, assignee.Login)
	}
	if err = p.api(ctx, "POST", p.path("issues/%d/assignees", number), fields{"assignees": assignees}, nil); err == nil {
		err = p.addLabel(ctx, number, ticket.ReadyForReview)
	}
	return fmt.Sprintf("%s is %q", p.PullRequest, p.names.Of(ticket.ReadyForReview)), ticket.Opened, err
}

func (p posting) refresh(ctx context.Context) (string, ticket.Label, error) {
	if len(p.OpenFindings) > 0 {
		return "", "", needsPerson("with %s merged in, the %s gate fails, so nothing was pushed: %s", p.Integration.Branch, p.OpenFindings[0].Source, p.OpenFindings[0].Summary).
			Then("label it %q to have that mended", p.names.Of(ticket.NeedsRevision)).Err()
	}
	if p.Head == p.Ticket.Pushed {
		return p.Branch + " is up to date", "", nil
	}
	return fmt.Sprintf("merged %s into %s", p.Integration.Branch, p.Branch), "", p.push(ctx)
}
