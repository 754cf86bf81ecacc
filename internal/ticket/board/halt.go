package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/publish"
	"makegood/internal/push"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// giveUp leaves the ticket to a person, if that is what the error calls for.
func (c client) giveUp(ctx context.Context, j *job.Job, it item, cause error) (job.Verdict, error) {
	halt, halted := errors.AsType[*job.Halt](cause)
	if !halted || halt.Status == job.Paused {
		return job.Verdict{}, cause
	}
	verdict := halt.Verdict
	if verdict.Cause == job.SecretCommitted { // a ticket starts afresh by its label, which the advice says already
		verdict.Cause = job.NeedsPerson
	}
	return verdict, c.escalate(ctx, j, it, halt.Verdict)
}

func (c client) escalate(ctx context.Context, j *job.Job, it item, halt job.Verdict) error {
	rule := ticket.RuleOf(j.Ticket.Phase)
	pusher, err := push.For(ctx, j, c.settings)
	if err != nil {
		return err
	}
	again := fmt.Sprintf("label it %q again", c.names.Of(rule.Triggers[0]))
	next := "put that right, and " + again
	switch halt.Cause { // other advice is about the operator's machine
	case job.NeedsPerson:
		next = cmp.Or(halt.Next, next)
	case job.SecretCommitted:
		next = "drop that work where it was built, as the run's report says, and " + again
	}
	reason := text.Inline(publish.Hide(pusher.Secrets.Except(j.Text), halt.Reason))
	if err := c.comment(ctx, it, fmt.Sprintf("## Stopped in %s\n\n%s\n\nNext: %s", rule.Phase, reason, text.Inline(next))); err != nil {
		return err
	}
	return c.handOn(ctx, j, it, rule.Halted)
}

// These pass by themselves, so the ticket stays in flight and the next tick tries again.
var passing = []job.Cause{job.RateLimit, job.UsageLimit, job.Transient}

// Release labels the ticket of a halted job for a person, and says why in a comment. It returns what became of the ticket.
func Release(ctx context.Context, j *job.Job, settings *config.Settings) (string, error) {
	if j.Ticket == nil {
		return "", errNoTicket
	}
	halt := j.Stopper()
	if halt == nil || !j.Ticket.Claimed || j.Ticket.Operator {
		return "", nil
	}
	c, err := connect(ctx, j.Repo, settings)
	if err != nil {
		return "", orOutage(err)
	}
	number, rule := j.Ticket.Number, ticket.RuleOf(j.Ticket.Phase)
	if slices.Contains(passing, halt.Cause) {
		return fmt.Sprintf("#%d stays %q, and the next tick goes on with it", number, c.names.Of(rule.Working)), nil
	}
	it, err := c.item(ctx, number)
	if err != nil {
		return "", orOutage(err)
	}
	if _, inFlight := ticket.ClaimOn(j.Repo, number, it.labels); !inFlight {
		return "", nil
	}
	if err := c.escalate(ctx, j, it, *halt); err != nil {
		return "", orOutage(err)
	}
	return fmt.Sprintf("#%d is now %q; to try again, label it %q", number, c.names.Of(rule.Halted), c.names.Of(rule.Triggers[0])), nil
}
