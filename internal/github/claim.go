package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Claim confirms a ticket's trigger, swaps it for the label of work in flight,
// and gives the job all that it needs from GitHub. It is a SKIP if the work is not, or no longer, to be done.
func Claim(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := claim(ctx, j, settings)
	if err == nil && verdict.Status == job.Skip {
		j.Ticket.Follow = false
		end(j)
	}
	return verdict, err
}

// end finishes a job. A ticket has no flip of its own; this is the commit that it handed on.
func end(j *job.Job) { j.Flip = cmp.Or(j.Head, j.Integration.Commit) }

func claim(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	d, err := deskOf(ctx, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	t, rule := j.Ticket, ticket.RuleOf(j.Ticket.Phase)
	it, err := d.item(ctx, t.Number)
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
		return job.Say(job.Pass, "#%d is still %q", t.Number, d.names.Of(rule.Working)), nil
	case trigger == "" && t.Claimed && slices.Contains(it.labels, rule.Halted): // its run was resumed
		trigger = rule.Halted
	case trigger == "":
		return job.Say(job.Skip, "#%d is no longer labelled %q", t.Number, d.names.Of(rule.Triggers[0])), nil
	case t.Phase.Edits() && !t.Operator && ticket.MarkerOf(it.Body) != "":
		return job.Say(job.Skip, "#%d now says SESSION REQUIRED", t.Number), nil
	case t.Claimed:
		return job.Say(job.Skip, "#%d was labelled %q anew, so the next tick starts it afresh", t.Number, d.names.Of(trigger)), nil
	default:
		if err := d.brief(ctx, j, it); err != nil {
			return d.giveUp(ctx, j, it, err)
		}
	}
	// The note comes first and the trigger goes last, so wherever this is cut short, the next tick finds the ticket.
	t.Claimed = true
	if err := (ticket.Claim{Job: j}).Save(); err != nil {
		return job.Verdict{}, err
	}
	if err = d.addLabel(ctx, t.Number, rule.Working); err == nil {
		err = d.removeLabel(ctx, t.Number, trigger)
	}
	if errors.Is(err, errLabelGone) {
		t.Claimed = false
		return job.Say(job.Skip, "somebody else has just taken #%d", t.Number), ticket.Forget(j.Repo, t.Issue)
	}
	if err == nil {
		err = d.removeLabels(ctx, it, without(rule.Replaces, trigger, rule.Working)...)
	}
	return job.Say(job.Pass, "#%d: %q is now %q", t.Number, d.names.Of(trigger), d.names.Of(rule.Working)), err
}

// adopt takes over what an earlier job was told, since its trigger was confirmed for that and nothing else.
func adopt(j, earlier *job.Job) {
	earlier.Slug, earlier.Ticket.Follow = j.Slug, j.Ticket.Follow
	j.Document, j.Ticket, j.Branch, j.Worktree, j.PullRequest = earlier.Document, earlier.Ticket, earlier.Branch, earlier.Worktree, earlier.PullRequest
	if j.Worktree == "" {
		j.Base, j.Head = earlier.Base, earlier.Head
	}
}

func needsPerson(format string, args ...any) job.Verdict {
	return job.Say(job.Blocked, format, args...).Because(job.NeedsPerson)
}

// brief fills the job from the very answer in which the trigger was seen.
func (d desk) brief(ctx context.Context, j *job.Job, it *item) error {
	t := j.Ticket
	before, plan, after := ticket.Split(it.Body)
	j.Title, t.Marker = strings.TrimPrefix(text.Line(it.Title, 200), fmt.Sprintf("#%d ", t.Issue)), ticket.MarkerOf(it.Body)
	if t.Phase == job.Planning {
		j.Text, t.EarlierPlan, t.Feedback = strings.TrimSpace(j.Title+"\n\n"+before+after), plan, feedback(it.Comments.Nodes, time.Time{})
		j.Base, j.Head = j.Integration.Commit, j.Integration.Commit
		return nil
	}
	_, plan = doc.Marker(plan)
	parsed, err := doc.ParsePlan(j.Path, []byte(strings.TrimSpace(plan)))
	if err != nil {
		return needsPerson("#%d holds no plan that can be read", t.Number).Then("label #%d %q to have one written", t.Issue, d.names.Of(ticket.Ready)).Err()
	}
	j.Text, j.Touched, j.Verification = parsed.Text, parsed.Touched, parsed.Verification
	if t.Phase == job.Implementing {
		j.Branch, err = branchName(t.Issue, j.Title), d.checkApproval(it)
	} else {
		err = d.briefFromPull(ctx, j, it)
	}
	if t.Phase != job.Reviewing {
		j.Worktree = filepath.Join(checkout.Home(j.Repo), "ticket-"+doc.Slug(strings.ReplaceAll(j.Branch, "/", "-")+".md"))
	}
	return err
}

func branchName(issue int, title string) string {
	words := strings.FieldsFunc(strings.ToLower(text.Clip(title, 50)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%d-%s", issue, cmp.Or(strings.Join(words[:min(len(words), 6)], "-"), "ticket"))
}

// checkApproval goes by GitHub's clock, which counts seconds. Within one, only the operator's own edit is trusted.
func (d desk) checkApproval(it *item) error {
	var approved time.Time
	for _, event := range it.TimelineItems.Nodes {
		if strings.EqualFold(event.Label.Name, d.names.Of(ticket.PlanApproved)) {
			approved = event.CreatedAt
		}
	}
	if it.LastEditedAt.Before(approved) || it.LastEditedAt.Equal(approved) && it.Editor.Login == it.operator {
		return nil
	}
	return needsPerson("#%d was edited by %s after its plan was approved", it.Number, cmp.Or(it.Editor.Login, "somebody")).
		Then("read the plan as it is now, and label it %q again", d.names.Of(ticket.PlanApproved)).Err()
}

func (d desk) briefFromPull(ctx context.Context, j *job.Job, it *item) (err error) {
	t := j.Ticket
	if it.IsCrossRepository || it.BaseRefName != j.Integration.Branch {
		return needsPerson("#%d is not from a branch of this repository onto %s", t.Number, j.Integration.Branch).Err()
	}
	j.Branch, j.PullRequest, t.Pushed = it.HeadRefName, it.URL, it.HeadRefOid
	if err := j.Repo.Fetch(ctx, j.Branch+"*"); err != nil {
		return outage(err)
	}
	if tip := onOrigin(ctx, j.Repo, j.Branch); tip != t.Pushed {
		return outage(fmt.Errorf("GitHub has #%d at %s, and origin has its branch at %s", t.Number, t.Pushed.Short(), tip.Short()))
	}
	readReviews(t, it)
	if t.Phase == job.Reviewing { // it judges what is there, and merges nothing in
		t.Cycle, j.Head = t.Cycle+1, t.Pushed
		j.Base, err = j.Repo.MergeBase(ctx, j.Integration.Commit, j.Head)
	}
	return err
}

// feedback is what collaborators have said since a time, without makegood's own comments.
func feedback(comments []comment, since time.Time) (said []string) {
	for _, c := range comments {
		if c.trusted() && !c.CreatedAt.Before(since) && strings.TrimSpace(c.Body) != "" && !ownHeading().MatchString(c.Body) {
			said = append(said, c.Body)
		}
	}
	return said
}
