package board

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/queue"
	"makegood/internal/text"
)

// keyOf names a comment or a failure in few enough letters to list them all in a mark.
func keyOf(parts ...string) string { return text.Digest(parts...)[:12] }

// asking collects what no revision has been paid for.
type asking struct {
	job.Asks
	paid     map[string]bool
	requests []job.Finding
}

func (a *asking) add(thread job.Thread, who string, keys ...string) {
	keys = slices.DeleteFunc(keys, func(key string) bool { return a.paid[key] })
	if len(keys) == 0 {
		return
	}
	request := queue.Requested(who, thread.Text)
	request.Region = thread.Where
	const howToAnswer = "\n\nTo answer, put `Fixed: %s` or `Skipped: %[1]s and the reason` on a line of a commit message."
	request.Evidence += fmt.Sprintf(howToAnswer, thread.Name)
	a.Keys = append(a.Keys, keys...)
	a.Threads = append(a.Threads, thread)
	a.requests = append(a.requests, request)
}

// asked is what people who may push, and the checks, have asked of a pull request since it was last revised. It is nil if nothing is.
func (p *Pulls) asked(ctx context.Context, it item) (*job.Asks, []job.Finding, error) {
	if it.Comments.TotalCount > len(it.Comments.Nodes) {
		p.Tell("#%d has too many comments to tell what has been answered; use implement-revise", it.Number)
		return nil, nil, nil
	}
	paid, cycles := p.paidFor(it)
	a := asking{Pull: it.Number, Pushed: it.HeadRefOid, Cycle: cycles + 1, paid: paid}
	for _, th := range openThreads(it) {
		a.add(th.Thread, "a reviewer", th.keys...)
	}
	for i, review := range it.Reviews.Nodes {
		if asksForChanges(review) {
			a.add(job.Thread{Name: fmt.Sprint("B", i+1), Text: review.Body}, "a reviewer", keyOf(review.ID))
		}
	}
	if err := p.addFailures(ctx, it, &a); err != nil || len(a.requests) == 0 {
		return nil, nil, err
	}
	if cycles >= p.settings.ReviewCycles {
		return nil, nil, p.giveOver(ctx, it, cycles)
	}
	return &a.Asks, a.requests, nil
}

// A review that approves, or was dismissed, asks for nothing but what its threads say.
func asksForChanges(review github.Comment) bool {
	wanted := review.State == "CHANGES_REQUESTED" || review.State == "COMMENTED"
	return wanted && trusted(review) && strings.TrimSpace(review.Body) != "" && !isOurs(review.Body)
}

func (p *Pulls) addFailures(ctx context.Context, it item, a *asking) error {
	failures, err := p.failures(ctx, it)
	for i, f := range failures {
		onCommit := keyOf(f.name, string(it.HeadRefOid)) // a second try of the check may word it differently
		if a.paid[f.key()] || a.paid[onCommit] {
			p.Tell("#%d: the check %s still fails as it did before a revision, so that is left to you", it.Number, f.name)
			continue
		}
		a.add(job.Thread{Name: fmt.Sprint("CI", i+1), Text: f.String()}, "a failing check", f.key(), onCommit)
	}
	return err
}

func (p *Pulls) giveOver(ctx context.Context, it item, cycles int) error {
	said := "After " + text.Count(cycles, "revision") + " no more is begun by itself. Raise `review-cycles`, or use `implement-revise`."
	p.Tell("#%d: %s", it.Number, said)
	body := "## Stopped in revising\n\n" + said
	if slices.ContainsFunc(it.Comments.Nodes, func(c github.Comment) bool { return c.Body == body }) {
		return nil
	}
	return p.hub.AddComment(ctx, it.Number, body)
}
