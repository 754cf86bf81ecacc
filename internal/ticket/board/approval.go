package board

import (
	"context"
	"fmt"
	"slices"

	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/publish"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// objection is why a pull request cannot be, or stay, approved, and the label that deals with it. With no label it is none.
type objection struct {
	why  string
	next ticket.Label
}

func (o objection) withdrawal() string { return "## Approval withdrawn\n\n" + text.Inline(o.why) }

func pushedSince(reviewed, head git.Hash) objection {
	if reviewed == head {
		return objection{}
	}
	why := fmt.Sprintf("more has been pushed since: %s was reviewed, and the head is %s", reviewed.Short(), head.Short())
	return objection{why, ticket.ReadyForReview}
}

// redChecks objects to a check that has failed on commit. One that is still running is seen by a later tick.
func (c client) redChecks(ctx context.Context, number int, commit git.Hash) (objection, error) {
	all, err := c.checksOn(ctx, number, commit)
	if github.Forbidden(err) { // no later try would see them either
		return objection{why: "GitHub's checks were not looked at, because the token may not read them"}, nil
	}
	if checks := publish.Weigh(all); checks.Status == job.Fail {
		return objection{fmt.Sprintf("on GitHub, at %s, %s", commit.Short(), checks.Reason), ticket.NeedsRevision}, err
	}
	return objection{}, err
}

// personsThreads objects while a person's thread is open. Once a revision has answered them all, it is the person's turn.
func personsThreads(open []thread) objection {
	var unanswered, answered []string
	for _, th := range open {
		if th.persons && th.answer == "" {
			unanswered = append(unanswered, th.Where)
		} else if th.persons {
			answered = append(answered, th.Where)
		}
	}
	switch {
	case len(unanswered) > 0:
		return objection{"a person's thread is open at " + text.List(unanswered), ticket.NeedsRevision}
	case len(answered) > 0:
		return objection{"a person's thread has been answered, and is still open, at " + text.List(answered), ticket.NeedsHuman}
	}
	return objection{}
}

func (c client) objectionTo(ctx context.Context, it item, past pastReviews) (objection, error) {
	if moved := pushedSince(past.commit, it.HeadRefOid); past.cycle > 0 && moved.next != "" {
		return moved, nil
	}
	if red, err := c.redChecks(ctx, it.Number, it.HeadRefOid); err != nil || red.next != "" {
		return red, err
	}
	return personsThreads(openThreads(it)), nil
}

// checkApproval takes the label off a pull request that no longer deserves it, and says why.
func (b *Board) checkApproval(ctx context.Context, c *card) error {
	busy := slices.ContainsFunc(ticket.Rules, func(rule ticket.Rule) bool { return slices.Contains(c.labels, rule.Working) })
	if c.Pull == nil || busy || ticket.FirstOf(c.labels, ticket.ReadyForReview, ticket.NeedsRevision, ticket.Approved) != ticket.Approved {
		return nil
	}
	it, err := b.item(ctx, c.Number)
	if err != nil {
		return err
	}
	past := reviewsOf(it)
	found, err := b.objectionTo(ctx, it, past)
	if err != nil || found.next == "" {
		return err
	}
	if found.next == ticket.NeedsRevision && past.cycle >= b.settings.ReviewCycles {
		found.next = ticket.NeedsHuman
	}
	if err := b.comment(ctx, it, found.withdrawal()); err != nil {
		return err
	}
	if err := b.addLabel(ctx, c.Number, found.next); err != nil {
		return err
	}
	b.Tell("#%d is no longer %q, but %q: %s", c.Number, b.names.Of(ticket.Approved), b.names.Of(found.next), found.why)
	c.labels = append(without(c.labels, ticket.Approved), found.next)
	return b.removeLabels(ctx, it, ticket.Approved)
}
