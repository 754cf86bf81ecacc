package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Offer is the job that a person would do for a ticket.
type Offer struct {
	Job    *job.Job
	Taken  bool // they have taken it already
	Marked bool // it says SESSION REQUIRED
}

// ForOperator offers the job that the person has taken, or else the one to take.
func (b *Board) ForOperator(ctx context.Context, number int) (Offer, error) {
	if err := b.Look(ctx); err != nil {
		return Offer{}, err
	}
	cards, err := b.pick(ctx, number)
	if err != nil {
		return Offer{}, err
	}
	for _, c := range cards {
		claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels)
		free, held := c.called()
		offer := Offer{Taken: inFlight && claim.Job.Ticket.Operator, Marked: held.Phase != ""}
		phase := cmp.Or(held.Phase, free.Phase)
		if offer.Taken {
			phase = claim.Job.Ticket.Phase
		}
		if phase.Edits() {
			offer.Job = b.job(c, phase)
			offer.Job.Ticket.Operator = true
			return offer, nil
		}
	}
	return Offer{}, fault.Input(fmt.Sprintf("%s implement ISSUE=%d says what it waits for", b.Make, number),
		"#%d is neither an issue labelled %q nor has it a pull request labelled %q; nothing was changed",
		number, b.names.Of(ticket.PlanApproved), b.names.Of(ticket.NeedsRevision))
}

// noteWaiting saves what waits for a person, after visit has seen each. What was announced stays so while it waits.
func (b *Board) noteWaiting(visit func(*ticket.Wait)) error {
	earlier, _ := ticket.Waiting(b.repo) // at worst, it is announced again
	var waits []ticket.Wait
	for _, c := range b.cards {
		w := b.wait(c)
		if w.Label == "" {
			continue
		}
		w.Announced = slices.ContainsFunc(earlier, func(old ticket.Wait) bool {
			return old.Number == w.Number && old.Label == w.Label && old.Announced
		})
		visit(&w)
		waits = append(waits, w)
	}
	return ticket.SaveWaiting(b.repo, waits)
}

func (b *Board) wait(c card) ticket.Wait {
	w := ticket.Wait{Number: c.Number, Title: text.Line(strings.TrimPrefix(c.Title, fmt.Sprintf("#%d ", c.issue)), 60)}
	claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels)
	free, held := c.called()
	label := ticket.FirstOf(c.labels, ticket.Blocked, ticket.NeedsHuman, ticket.PlanReview, ticket.Approved)
	switch {
	case inFlight && claim.Job.Ticket.Operator:
		label = ticket.RuleOf(claim.Job.Ticket.Phase).Working
		w.Next = []string{"commit your work in " + claim.Job.Worktree, fmt.Sprintf("%s implement-hand-back ISSUE=%d", b.Make, c.Number)}
	case held.Phase != "":
		label = held.Triggers[0]
		w.Marker = text.Line(ticket.MarkerOf(c.Body), 200)
		w.Next = []string{ticket.SessionCommand(fmt.Sprint("#", c.issue), w.Title), fmt.Sprintf("%s implement-take ISSUE=%d", b.Make, c.Number)}
	case free.Phase != "":
		return w
	default:
		w.Next = []string{cmp.Or(b.askOf(label, c.Number), "read the last comment on it")}
	}
	w.Label = b.names.Of(label)
	return w
}
