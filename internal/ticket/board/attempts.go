package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/push"
	"makegood/internal/record"
	"makegood/internal/run"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// attempt is a run that revises a pull request for a tick. Its record exists before any agent
// is paid, so it says what has been paid for until a mark on GitHub says so to every clone.
type attempt struct {
	run *record.Run
	*record.Entry
}

// attemptsIn lists them, oldest first.
func attemptsIn(repo git.Repo) (attempts []attempt) {
	for _, dir := range record.All(repo) {
		r, err := record.Open(dir)
		if err != nil || len(r.Slugs) != 1 || r.InLabels {
			continue // one that died before its record was whole paid nobody
		}
		r.Repo = repo
		if e, err := r.Entry(r.Slugs[0]); err == nil && e.Revision != nil && e.Revision.Asks != nil {
			attempts = append(attempts, attempt{r, e})
		}
	}
	return attempts
}

func (p *Pulls) lastAttempt(it item) *attempt {
	for _, a := range slices.Backward(p.attempts) {
		if a.Revision.Asks.Pull == it.Number && a.Delivers() == it.HeadRefName {
			return &a
		}
	}
	return nil
}

func (a attempt) going() bool { return run.Alive(a.run) }

// resumable is true of a run that was cut off, or that met an outage. Going on with it repeats nothing that was finished.
func (a attempt) resumable() bool {
	passing := []job.Cause{"", job.Transient, job.RateLimit, job.UsageLimit, job.BranchDiverged, job.PublishFailed}
	return a.run.Resumable && !a.Complete() && slices.Contains(passing, a.Cause)
}

var mark = text.Pattern(`(?m)^<!-- makegood:revision (\S+) \S+ ([0-9a-f ]*) -->`)

// paidFor is the keys of all that revisions of a pull request were given, and how many those were.
// The failures of the branch below count too, since this one inherits them.
func (p *Pulls) paidFor(it item) (paid map[string]bool, cycles int) {
	var keys []string
	runs := map[string]bool{}
	for _, a := range p.attempts {
		own := a.Revision.Asks.Pull == it.Number
		if own || a.Delivers() == it.BaseRefName {
			keys = append(keys, a.Revision.Asks.Keys...)
		}
		if own {
			runs[a.run.Name()] = true
		}
	}
	for _, c := range it.Comments.Nodes {
		if match := mark().FindStringSubmatch(c.Body); match != nil && trusted(c) {
			keys = append(keys, strings.Fields(match[2])...)
			runs[match[1]] = true
		}
	}
	paid = map[string]bool{}
	for _, key := range keys {
		paid[key] = true
	}
	return paid, len(runs)
}

// answerFor tells each thread what came of a revision that has ended, unless that has been said.
func (p *Pulls) answerFor(ctx context.Context, it item, a attempt) error {
	asks := a.Revision.Asks
	own := fmt.Sprintf("<!-- makegood:revision %s %s %s -->", a.run.Name(), a.Status, strings.Join(asks.Keys, " "))
	for _, c := range it.Comments.Nodes {
		if strings.Contains(c.Body, own) {
			return nil
		}
	}
	j := a.Job()
	pusher, err := push.For(ctx, j, p.settings)
	if err != nil {
		return err
	}
	post := posting{client: p.client, Job: j, it: it, secrets: pusher.Secrets}
	answers, err := a.answers(ctx)
	if err != nil {
		return err
	}
	said, err := post.answer(ctx, asks.Threads, answers, asks.Cycle, own)
	if err == nil {
		p.Tell("#%d is answered: %s", it.Number, said)
	}
	return err
}

// answers has one for every thread, whatever the agent left unsaid.
func (a attempt) answers(ctx context.Context) (ticket.Said, error) {
	asks := a.Revision.Asks
	answers := ticket.Said{}
	otherwise := ticket.Answer{Why: "the revision stopped, so nothing was pushed: " + cmp.Or(a.Detail, "it was cut off")}
	if a.Complete() {
		var err error
		if answers, err = ticket.AnswersSince(ctx, a.Job(), asks.Pushed); err != nil {
			return nil, err
		}
		changes, err := a.Repo.Diff(ctx, asks.Pushed, a.Flip)
		if err != nil {
			return nil, err
		}
		otherwise = ticket.Answer{Why: "the agent changed nothing"}
		if len(changes) > 0 {
			otherwise = ticket.Answer{Commit: a.Flip, Unsaid: true}
		}
	}
	for _, thread := range asks.Threads {
		if _, said := answers[thread.Name]; !said {
			answers[thread.Name] = otherwise
		}
	}
	return answers, nil
}
