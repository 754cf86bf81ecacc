package board

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"makegood/internal/branch"
	"makegood/internal/fault"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/queue"
	"makegood/internal/text"
)

// Pulls is the operator's open pull requests whose branches end in a flip: those of design documents, plans and tasks.
type Pulls struct {
	On   branch.Integration
	Tell func(format string, args ...any)

	client
	flips    []branch.Flip
	attempts []attempt
}

// open reports whether there can be any such pull request. If not, GitHub is asked nothing.
func (p *Pulls) open(ctx context.Context) (bool, error) {
	flips, err := branch.Flips(ctx, p.On.Repo, p.On.Commit, "--branches", "--remotes=origin")
	if err != nil || len(flips) == 0 {
		return false, err
	}
	p.client, err = connect(ctx, p.On.Repo, p.On.Settings)
	if fault.IsInput(err) { // looking for tickets says why
		return false, nil
	}
	p.flips, p.attempts = flips, attemptsIn(p.On.Repo)
	return err == nil, err
}

func (p *Pulls) flipOf(name string) (branch.Flip, bool) {
	at := slices.IndexFunc(p.flips, func(flip branch.Flip) bool { return flip.Branch == name })
	if at < 0 {
		return branch.Flip{}, false
	}
	return p.flips[at], true
}

func (p *Pulls) isOurs(it item) bool {
	_, built := p.flipOf(it.HeadRefName)
	return built && it.ViewerDidAuthor && !it.Closed && p.hub.FromOrigin(it.Source)
}

// Due answers for the revisions that have ended. It then lists, oldest pull request first, the runs to resume and the revisions to begin.
func (p *Pulls) Due(ctx context.Context, answerOnly bool) (work []string, err error) {
	if possible, err := p.open(ctx); !possible {
		return nil, orOutage(err)
	}
	pulls, err := p.hub.OpenPulls(ctx)
	slices.SortFunc(pulls, func(a, b github.Pull) int { return a.Number - b.Number })
	for _, pull := range pulls {
		if _, built := p.flipOf(pull.Branch); !built {
			continue
		}
		line, failed := p.tend(ctx, pull.Number, answerOnly)
		err = errors.Join(err, failed)
		if line != "" && failed == nil {
			work = append(work, line)
		}
	}
	return work, orOutage(err)
}

func (p *Pulls) tend(ctx context.Context, number int, answerOnly bool) (string, error) {
	it, err := p.item(ctx, number)
	if err != nil || !p.isOurs(it) {
		return "", err
	}
	if draft := slices.ContainsFunc(it.Reviews.Nodes, github.Comment.Pending); draft { // it would swallow our replies
		p.Tell("#%d waits until you submit or discard your pending review at %s/files", number, it.URL)
		return "", nil
	}
	last := p.lastAttempt(it)
	switch {
	case last == nil:
	case last.going(), last.resumable() && answerOnly:
		return "", nil
	case last.resumable():
		return "resume:" + last.run.Name(), nil
	default:
		if err := p.answerFor(ctx, it, *last); err != nil {
			return "", err
		}
	}
	if answerOnly {
		return "", nil
	}
	asks, _, err := p.asked(ctx, it)
	if asks == nil {
		return "", err
	}
	return fmt.Sprint("revise:", number), err
}

// Revision is the job that deals with what is new on a pull request, or nil if nothing is.
func (p *Pulls) Revision(ctx context.Context, number int) (*job.Job, error) {
	possible, err := p.open(ctx)
	var it item
	if possible {
		it, err = p.item(ctx, number)
	}
	if err != nil && !errors.Is(err, github.ErrNotFound) {
		return nil, orOutage(err)
	}
	if !possible || !p.isOurs(it) {
		return nil, fault.Input("`tdd-github due` lists them", "#%d is not an open pull request of yours that makegood built", number)
	}
	if last := p.lastAttempt(it); last != nil && (last.going() || last.resumable()) {
		return nil, nil
	}
	asks, requests, err := p.asked(ctx, it)
	if err != nil || asks == nil {
		return nil, orOutage(err)
	}
	if err := p.repo.Fetch(ctx, it.HeadRefName+"*"); err != nil { // reviewers commit their suggestions
		return nil, outage(err)
	}
	built, _ := p.flipOf(it.HeadRefName)
	j, err := queue.RevisionOf(ctx, p.On, built, requests)
	if err != nil {
		return nil, err
	}
	j.Revision.Asks = asks
	p.Tell("#%d: revision %d, for %s", number, asks.Cycle, text.Count(len(requests), "request"))
	return j, nil
}
