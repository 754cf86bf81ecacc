package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Claim confirms a ticket's trigger, swaps it for the label of work in flight,
// and gives the job all that it needs from GitHub. It is a SKIP if the work is not, or no longer, to be done.
func Claim(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.Ticket == nil {
		return job.Verdict{}, errNoTicket
	}
	c, err := connect(ctx, j.Repo, settings)
	if err != nil {
		return job.Verdict{}, orOutage(err)
	}
	verdict, err := c.claim(ctx, j)
	if err == nil && verdict.Status == job.Skip {
		j.Ticket.Follow = false
		end(j)
	}
	return verdict, orOutage(err)
}

// end finishes a job. A ticket has no flip of its own; this is the commit that it handed on.
func end(j *job.Job) { j.Flip = cmp.Or(j.Head, j.Integration.Commit) }

func (c client) claim(ctx context.Context, j *job.Job) (job.Verdict, error) {
	t, rule := j.Ticket, ticket.RuleOf(j.Ticket.Phase)
	it, err := c.item(ctx, t.Number)
	if err != nil {
		return job.Verdict{}, err
	}
	earlier, inFlight := ticket.ClaimOn(j.Repo, t.Number, it.labels)
	trigger := ticket.FirstOf(it.labels, rule.Triggers...)
	switch {
	case !it.ours():
		return job.Say(job.Skip, "#%d is closed, or no longer assigned to you", t.Number), nil
	case inFlight && earlier.Job.Ticket.Phase == t.Phase && earlier.Job.Ticket.Operator == t.Operator:
		if !t.Claimed {
			adopt(j, earlier.Job)
		}
		return job.Say(job.Pass, "#%d is still %q", t.Number, c.names.Of(rule.Working)), nil
	case trigger == "" && t.Claimed && it.has(rule.Halted): // its run was resumed
		return c.swap(ctx, j, it, rule.Halted)
	case trigger == "":
		return job.Say(job.Skip, "#%d is no longer labelled %q", t.Number, c.names.Of(rule.Triggers[0])), nil
	case t.Phase.Edits() && !t.Operator && ticket.MarkerOf(it.Body) != "":
		return job.Say(job.Skip, "#%d now says SESSION REQUIRED", t.Number), nil
	case t.Claimed:
		return job.Say(job.Skip, "#%d was labelled %q anew, so the next tick starts it afresh", t.Number, c.names.Of(trigger)), nil
	}
	if err := c.brief(ctx, j, it); err != nil {
		return c.giveUp(ctx, j, it, err)
	}
	return c.swap(ctx, j, it, trigger)
}

// swap writes its note first and removes the trigger last, so wherever it is cut short, the next tick finds the ticket.
func (c client) swap(ctx context.Context, j *job.Job, it item, trigger ticket.Label) (job.Verdict, error) {
	t, rule := j.Ticket, ticket.RuleOf(j.Ticket.Phase)
	t.Claimed = true
	if err := (ticket.Claim{Job: j}).Save(); err != nil {
		return job.Verdict{}, err
	}
	if err := c.addLabel(ctx, t.Number, rule.Working); err != nil {
		return job.Verdict{}, err
	}
	err := c.hub.RemoveLabel(ctx, t.Number, c.names.Of(trigger))
	if errors.Is(err, github.ErrNotFound) {
		t.Claimed = false
		return job.Say(job.Skip, "somebody else has just taken #%d", t.Number), ticket.Forget(j.Repo, t.Issue)
	}
	if err == nil {
		err = c.removeLabels(ctx, it, without(rule.Replaces, trigger, rule.Working)...)
	}
	return job.Say(job.Pass, "#%d: %q is now %q", t.Number, c.names.Of(trigger), c.names.Of(rule.Working)), err
}

// adopt takes over what an earlier job was told, since its trigger was confirmed for that and nothing else.
func adopt(j, earlier *job.Job) {
	earlier.Slug, earlier.Ticket.Follow = j.Slug, j.Ticket.Follow
	j.Document, j.Ticket = earlier.Document, earlier.Ticket
	j.Branch, j.Worktree = earlier.Branch, earlier.Worktree
	j.PullRequest = earlier.PullRequest
	if j.Worktree == "" {
		j.Base, j.Head = earlier.Base, earlier.Head
	}
}

// brief fills the job from the very answer in which the trigger was seen.
func (c client) brief(ctx context.Context, j *job.Job, it item) error {
	t := j.Ticket
	before, plan, after := ticket.Split(it.Body)
	j.Title = strings.TrimPrefix(text.Line(it.Title, 200), fmt.Sprintf("#%d ", t.Issue))
	t.Marker = ticket.MarkerOf(it.Body)
	if t.Phase == job.Planning {
		j.Text = strings.TrimSpace(j.Title + "\n\n" + before + after)
		t.EarlierPlan, t.Feedback = plan, feedback(it.Comments.Nodes, time.Time{})
		j.Base, j.Head = j.Integration.Commit, j.Integration.Commit
		return nil
	}
	_, plan = doc.Marker(plan)
	parsed, err := doc.ParsePlan(j.Path, []byte(strings.TrimSpace(plan)))
	if err != nil {
		return needsPerson("#%d holds no plan that can be read", t.Number).
			Then("label #%d %q to have one written", t.Issue, c.names.Of(ticket.Ready)).Err()
	}
	j.Text = parsed.Text
	j.Touched, j.Verification = parsed.Touched, parsed.Verification
	if t.Phase == job.Implementing {
		j.Branch = c.settings.BranchPrefix + branchName(t.Issue, j.Title)
		err = c.checkPlanApproval(it)
	} else {
		err = c.briefFromPull(ctx, j, it)
	}
	if t.Phase != job.Reviewing {
		j.Worktree = filepath.Join(checkout.Home(j.Repo), "ticket-"+doc.Slug(strings.ReplaceAll(j.Branch, "/", "-")+".md"))
	}
	return err
}

func branchName(issue int, title string) string {
	return fmt.Sprintf("%d-%s", issue, cmp.Or(doc.FirstWords(text.Clip(title, 50)), "ticket"))
}

// checkPlanApproval goes by GitHub's clock, which counts seconds. Within one, only the operator's own edit is trusted.
func (c client) checkPlanApproval(it item) error {
	var approved time.Time
	for _, event := range it.TimelineItems.Nodes {
		if strings.EqualFold(event.Label.Name, c.names.Of(ticket.PlanApproved)) {
			approved = event.CreatedAt
		}
	}
	if it.LastEditedAt.Before(approved) || it.LastEditedAt.Equal(approved) && it.Editor == it.Viewer {
		return nil
	}
	return needsPerson("#%d was edited by %s after its plan was approved", it.Number, cmp.Or(it.Editor.Login, "somebody")).
		Then("read the plan as it is now, and label it %q again", c.names.Of(ticket.PlanApproved)).Err()
}

func (c client) briefFromPull(ctx context.Context, j *job.Job, it item) (err error) {
	t := j.Ticket
	if !c.hub.FromOrigin(it.Source) || it.BaseRefName != j.Integration.Branch {
		return needsPerson("#%d is not from a branch of origin onto %s", t.Number, j.Integration.Branch).Err()
	}
	if err := checkNoDraft(t, it); err != nil {
		return err
	}
	j.Branch, t.Pushed = it.HeadRefName, it.HeadRefOid
	j.PullRequest = it.URL
	if err := j.Repo.Fetch(ctx, j.Branch+"*"); err != nil {
		return outage(err)
	}
	if tip := j.Repo.OnOrigin(ctx, j.Branch); tip != t.Pushed {
		return outage(fmt.Errorf("GitHub has #%d at %s, and origin has its branch at %s", t.Number, t.Pushed.Short(), tip.Short()))
	}
	readReviews(t, it)
	if t.Phase == job.Revising {
		failures, err := c.failures(ctx, it)
		if err != nil {
			return outage(err)
		}
		for _, f := range failures {
			t.Feedback = append(t.Feedback, f.String())
		}
	}
	if t.Phase == job.Reviewing { // it judges what is there, and merges nothing in
		t.Cycle++
		j.Head = t.Pushed
		j.Base, err = j.Repo.MergeBase(ctx, j.Integration.Commit, j.Head)
	}
	return err
}

// checkNoDraft waits for a review that the operator has begun. GitHub would refuse ours beside it, and hide our replies in it.
func checkNoDraft(t *job.Ticket, it item) error {
	if t.Phase == job.Refreshing || !slices.ContainsFunc(it.Reviews.Nodes, github.Comment.Pending) {
		return nil
	}
	return job.Say(job.Paused, "you have a pending review on #%d, and GitHub takes no other from you until that is done", t.Number).
		Because(job.Transient).Then("submit or discard it at %s/files; the next tick goes on from here", it.URL).Err()
}
