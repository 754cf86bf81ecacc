package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Board is the open issues and pull requests that are assigned to the operator.
type Board struct {
	On   branch.Integration
	Make string // how the user calls make, for advice
	Tell func(format string, args ...any)

	client
	cards []card
}

// card is one item of the board.
type card struct {
	github.Listed
	issue  int
	labels []ticket.Label
}

// Look reads the board, and notes what waits for a person.
func (b *Board) Look(ctx context.Context) (err error) {
	if b.client, err = connect(ctx, b.On.Repo, b.On.Settings); err != nil {
		return orOutage(err)
	}
	all, err := b.hub.Assigned(ctx)
	if err != nil {
		return orOutage(err)
	}
	b.cards = nil
	for _, listed := range all {
		c := card{listed, listed.Number, b.labelsOf(listed.Labels)}
		if c.Pull != nil {
			c.issue = ticket.IssueOf(c.Body)
		}
		if c.issue != 0 {
			b.cards = append(b.cards, c)
		}
	}
	return cmp.Or(b.forgetLapsedClaims(), b.noteWaiting(func(*ticket.Wait) {}))
}

// A person may have closed, reassigned or relabelled a ticket that was in flight.
func (b *Board) forgetLapsedClaims() (err error) {
	for _, claim := range ticket.Claims(b.repo) {
		t, rule := claim.Job.Ticket, ticket.RuleOf(claim.Job.Ticket.Phase)
		stands := slices.ContainsFunc(b.cards, func(c card) bool {
			return c.Number == t.Number && (slices.Contains(c.labels, rule.Working) || ticket.FirstOf(c.labels, rule.Triggers...) != "")
		})
		if !stands {
			err = cmp.Or(err, ticket.Forget(b.repo, t.Issue))
		}
	}
	return err
}

// called is the rule that the card's labels call for. held is one that the marker keeps from agents.
func (c card) called() (free, held ticket.Rule) {
	for _, rule := range ticket.Rules {
		switch {
		case rule.OnPull != (c.Pull != nil) || ticket.FirstOf(c.labels, rule.Triggers...) == "":
		case rule.Phase.Edits() && ticket.MarkerOf(c.Body) != "":
			held = rule
		case held.Phase == "" || rule.Phase == job.Refreshing:
			return rule, held
		}
	}
	return free, held
}

func (b *Board) job(c card, phase job.Phase) *job.Job {
	j := &job.Job{Document: doc.Document{
		Slug:   fmt.Sprintf("%d-%s", c.issue, phase),
		Path:   fmt.Sprint("#", c.issue),
		Title:  text.Line(c.Title, 200),
		Status: doc.Draft,
	}}
	j.Place = job.Place{Repo: b.repo, Integration: b.On.Ref, Mode: job.Parallel, Pace: job.Lockstep}
	j.Ticket = &job.Ticket{Issue: c.issue, Number: c.Number, Phase: phase}
	j.Recipe = "ticket"
	j.FillTraits()
	return j
}

// next is the job that an unattended run does for a card, or nil.
func (b *Board) next(c card) *job.Job {
	claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels)
	switch rule, _ := c.called(); {
	case inFlight && (claim.Job.Ticket.Operator || claim.Unposted):
	case inFlight: // the run that claimed it was paused, or died
		return b.job(c, claim.Job.Ticket.Phase)
	case rule.Phase != "":
		return b.job(c, rule.Phase)
	}
	return nil
}

// Jobs gives one job for each ticket that has work to do; number, unless it is 0, picks one ticket.
func (b *Board) Jobs(ctx context.Context, number int) (jobs []*job.Job, err error) {
	cards, stuck, err := b.catchUp(ctx, number)
	if err != nil {
		return nil, orOutage(err)
	}
	seen := map[int]bool{} // an issue and its pull request share a branch
	for _, c := range cards {
		if j := b.next(c); j != nil && !seen[c.issue] && stuck[c.issue] == nil {
			j.Ticket.Follow = number != 0
			seen[c.issue] = true
			jobs = append(jobs, j)
		}
	}
	err = b.noteWaiting(func(w *ticket.Wait) {
		asked := number != 0 && len(jobs) == 0 && slices.ContainsFunc(cards, func(c card) bool { return c.Number == w.Number })
		if asked || number == 0 && w.Marker != "" && !w.Announced {
			b.Tell("%s", w)
			w.Announced = true
		}
	})
	if len(jobs) > 0 {
		return jobs, err
	}
	for _, c := range cards {
		err = cmp.Or(err, stuck[c.issue])
		if number != 0 {
			err = cmp.Or(err, b.obstacle(c))
		}
	}
	return nil, err
}

// catchUp does what needs no agent. It returns the cards that were asked for, and why any issue's work is still not posted.
func (b *Board) catchUp(ctx context.Context, number int) (cards []card, stuck map[int]error, err error) {
	if err := b.Look(ctx); err != nil {
		return nil, nil, err
	}
	if stuck, err = b.finishPosting(ctx); err != nil {
		return nil, nil, err
	}
	for i := range b.cards {
		if err := b.checkApproval(ctx, &b.cards[i]); err != nil {
			return nil, nil, err
		}
	}
	cards, err = b.pick(ctx, number)
	if number != 0 && len(cards) == 1 && cards[0].Pull == nil && len(without(cards[0].labels, ticket.AutoPlan)) == 0 {
		cards[0].labels = []ticket.Label{ticket.Ready} // naming a new ticket starts it
		err = b.addLabel(ctx, number, ticket.Ready)
	}
	return cards, stuck, err
}

// obstacle says why a ticket that was asked for by name cannot go on, unless it only awaits a person's say.
func (b *Board) obstacle(c card) error {
	_, ours := ticket.ClaimOn(b.repo, c.Number, c.labels)
	for _, rule := range ticket.Rules {
		if slices.Contains(c.labels, rule.Halted) {
			return job.Say(job.Blocked, "#%d is labelled %q", c.Number, b.names.Of(rule.Halted)).Err()
		}
		if slices.Contains(c.labels, rule.Working) && !ours {
			return job.Say(job.Paused, "#%d is labelled %q, and this repository did not start that", c.Number, b.names.Of(rule.Working)).
				Then("if nobody is working on it, label it %q again", b.names.Of(rule.Triggers[0])).Err()
		}
	}
	return nil
}

// finishPosting hands GitHub the work that it failed to take, so that no agent is paid for it twice. Only judged work is saved so.
func (b *Board) finishPosting(ctx context.Context) (stuck map[int]error, err error) {
	stuck = map[int]error{}
	for _, c := range b.cards {
		claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels)
		if !inFlight || !claim.Unposted {
			continue
		}
		claim.Job.Repo = b.repo
		verdict, err := b.post(ctx, claim.Job)
		stuck[c.issue] = orOutage(err)
		if err != nil {
			b.Tell("#%d is still not posted: %v", c.Number, err)
		} else {
			b.Tell("#%d, left over from an earlier run: %s", c.Number, verdict.Reason)
		}
	}
	if len(stuck) > 0 {
		err = b.Look(ctx)
	}
	return stuck, err
}

// pick is the issue and the pull request of one ticket, by either's number; for 0 it is every card.
func (b *Board) pick(ctx context.Context, number int) ([]card, error) {
	at := slices.IndexFunc(b.cards, func(c card) bool { return c.Number == number || c.issue == number })
	if number == 0 || at >= 0 {
		return slices.DeleteFunc(slices.Clone(b.cards), func(c card) bool { return number != 0 && c.issue != b.cards[at].issue }), nil
	}
	switch it, err := b.item(ctx, number); {
	case errors.Is(err, github.ErrNotFound):
		return nil, fault.Input("check the number", "%s has no issue %d", b.hub.Name, number)
	case err != nil:
		return nil, orOutage(err)
	case it.Closed:
		return nil, fault.Input("reopen it, or name another", "#%d is closed", number)
	case it.ours():
		return nil, fault.Input("name an issue", "#%d is a pull request with no `Closes` line and plan", number)
	default:
		assign := fmt.Sprintf("gh issue edit %d --add-assignee @me", number)
		return nil, fault.Input(assign, "#%d is not assigned to you (%s)", number, it.Viewer.Login)
	}
}
