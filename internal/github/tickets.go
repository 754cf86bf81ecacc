package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Board is the open issues and pull requests that are assigned to the operator.
type Board struct {
	On   branch.Integration
	Make string // how the user calls make, for advice
	Tell func(format string, args ...any)

	desk
	cards []card
}

// card is one item of the board.
type card struct {
	Number      int
	Title, Body string
	Labels      []named
	Pull        *struct{} `json:"pull_request"`

	issue  int
	labels []ticket.Label
}

// Look reads the board, and notes what waits for a person.
func (b *Board) Look(ctx context.Context) (err error) {
	if b.desk, err = openDesk(ctx, b.On.Repo, b.On.Settings); err != nil {
		return err
	}
	var operator user
	if err := b.graphQL(ctx, `query Operator{viewer{login}}`, fields{}, &struct{ Viewer *user }{&operator}); err != nil {
		return err
	}
	all, err := pages[card](ctx, b.desk, b.path("issues?assignee=%s&state=open&direction=asc&", url.QueryEscape(operator.Login)))
	if err != nil {
		return err
	}
	b.cards = nil
	for _, c := range all {
		if c.issue, c.labels = c.Number, b.labelsOf(c.Labels); c.Pull != nil {
			c.issue = ticket.IssueOf(c.Body)
		}
		if c.issue != 0 {
			b.cards = append(b.cards, c)
		}
	}
	for _, claim := range ticket.Claims(b.repo) { // a person may have closed, reassigned or relabelled it
		t, rule := claim.Job.Ticket, ticket.RuleOf(claim.Job.Ticket.Phase)
		if !slices.ContainsFunc(b.cards, func(c card) bool {
			return c.Number == t.Number && (slices.Contains(c.labels, rule.Working) || ticket.FirstOf(c.labels, rule.Triggers...) != "")
		}) {
			err = cmp.Or(err, ticket.Forget(b.repo, t.Issue))
		}
	}
	return cmp.Or(err, b.noteWaiting(func(*ticket.Wait) {}))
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
	j := &job.Job{Document: doc.Document{Slug: fmt.Sprintf("%d-%s", c.issue, phase), Path: fmt.Sprint("#", c.issue), Title: text.Line(c.Title, 200), Status: doc.Draft}}
	j.Place = job.Place{Repo: b.repo, Integration: b.On.Ref, Mode: job.Parallel, Pace: job.Lockstep}
	j.Recipe = "ticket"
	j.FillTraits()
	j.Ticket = &job.Ticket{Issue: c.issue, Number: c.Number, Phase: phase}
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
	if err := b.Look(ctx); err != nil {
		return nil, err
	}
	stuck, err := b.finishPosting(ctx)
	if err != nil {
		return nil, err
	}
	cards, err := b.pick(ctx, number)
	if err != nil {
		return nil, err
	}
	if number != 0 && len(cards) == 1 && cards[0].Pull == nil && len(without(cards[0].labels, ticket.AutoPlan)) == 0 {
		cards[0].labels = []ticket.Label{ticket.Ready} // naming a new ticket starts it
		if err := b.addLabel(ctx, number, ticket.Ready); err != nil {
			return nil, err
		}
	}
	seen := map[int]bool{} // an issue and its pull request share a branch
	for _, c := range cards {
		if j := b.next(c); j != nil && !seen[c.issue] && stuck[c.issue] == nil {
			j.Ticket.Follow, seen[c.issue], jobs = number != 0, true, append(jobs, j)
		}
	}
	err = b.noteWaiting(func(w *ticket.Wait) {
		asked := number != 0 && len(jobs) == 0 && slices.ContainsFunc(cards, func(c card) bool { return c.Number == w.Number })
		if asked || number == 0 && w.Marker != "" && !w.Announced {
			b.Tell("%s", w)
			w.Announced = true
		}
	})
	for _, c := range cards {
		if len(jobs) == 0 {
			err = cmp.Or(err, stuck[c.issue])
		}
		if len(jobs) == 0 && number != 0 {
			err = cmp.Or(err, b.obstacle(c))
		}
	}
	return jobs, err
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

// finishPosting hands GitHub the work that it failed to take, so that no agent is paid for it twice.
func (b *Board) finishPosting(ctx context.Context) (stuck map[int]error, err error) {
	stuck, tried := map[int]error{}, false
	for _, c := range b.cards {
		if claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels); inFlight && claim.Unposted {
			claim.Job.Repo, tried = b.repo, true
			verdict, err := post(ctx, claim.Job, b.On.Settings)
			if stuck[c.issue] = err; err != nil {
				b.Tell("#%d is still not posted: %v", c.Number, err)
			} else {
				b.Tell("#%d, left over from an earlier run: %s", c.Number, verdict.Reason)
			}
		}
	}
	if tried {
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
	case err != nil && strings.Contains(err.Error(), "Could not resolve to"):
		return nil, fault.Input("check the number", "%s has no issue %d", b.name, number)
	case err != nil:
		return nil, err
	case it.Closed:
		return nil, fault.Input("reopen it, or name another", "#%d is closed", number)
	case it.ours():
		return nil, fault.Input("name an issue", "#%d is a pull request with no `Closes` line and plan", number)
	default:
		return nil, fault.Input(fmt.Sprintf("gh issue edit %d --add-assignee @me", number), "#%d is not assigned to you (%s)", number, it.operator)
	}
}

// ForOperator is the job that a person does for a ticket: the one that they have taken, or else the one to take.
func (b *Board) ForOperator(ctx context.Context, number int) (j *job.Job, taken, marked bool, err error) {
	if err := b.Look(ctx); err != nil {
		return nil, false, false, err
	}
	cards, err := b.pick(ctx, number)
	for _, c := range cards {
		claim, inFlight := ticket.ClaimOn(b.repo, c.Number, c.labels)
		free, held := c.called()
		phase := cmp.Or(held.Phase, free.Phase)
		if taken = inFlight && claim.Job.Ticket.Operator; taken {
			phase = claim.Job.Ticket.Phase
		}
		if phase.Edits() {
			j = b.job(c, phase)
			j.Ticket.Operator = true
			return j, taken, held.Phase != "", nil
		}
	}
	return nil, false, false, cmp.Or(err, fault.Input(fmt.Sprintf("%s implement ISSUE=%d says what it waits for", b.Make, number),
		"#%d is neither an issue labelled %q nor has it a pull request labelled %q; nothing was changed", number, b.names.Of(ticket.PlanApproved), b.names.Of(ticket.NeedsRevision)))
}

// noteWaiting saves what waits for a person, after visit has seen each. What was announced stays so while it waits.
func (b *Board) noteWaiting(visit func(*ticket.Wait)) error {
	earlier, _ := ticket.Waiting(b.repo) // at worst, it is announced again
	var waits []ticket.Wait
	for _, c := range b.cards {
		if w := b.wait(c); w.Label != "" {
			w.Announced = slices.ContainsFunc(earlier, func(old ticket.Wait) bool { return old.Number == w.Number && old.Label == w.Label && old.Announced })
			visit(&w)
			waits = append(waits, w)
		}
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
		label, w.Marker = held.Triggers[0], text.Line(ticket.MarkerOf(c.Body), 200)
		w.Next = []string{ticket.SessionCommand(fmt.Sprint("#", c.issue), w.Title), fmt.Sprintf("%s implement-take ISSUE=%d", b.Make, c.Number)}
	case free.Phase != "":
		return w
	default:
		w.Next = []string{cmp.Or(b.askOf(label, c.Number), "read the last comment on it")}
	}
	w.Label = b.names.Of(label)
	return w
}
