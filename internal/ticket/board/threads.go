package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/publish"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// What makegood writes, by which it knows its own words again.
const (
	revisionHeading = "## Revision — Cycle "
	fixedIn         = "Fixed in "
	revisedIn       = "Revised in "
	skipped         = "Skipped: "
	sentBack        = "needs revision"
)

var (
	ownHeading    = text.Pattern(`^## (Code Review — Cycle|Revision — Cycle|Stopped in) `)
	reviewHeading = text.Pattern(`^## Code Review — Cycle (\d{1,6}) · (.*)`)
	findingLine   = text.Pattern(`(?m)^(?:- )?\*\*(R\d+-[A-Z]\d+)\*\* .*`)
	ownReply      = text.Pattern(`^((` + fixedIn + `|` + revisedIn + `)[0-9a-f]+$|` + skipped + `)`)
)

// feedback is what collaborators have said since a time, without makegood's own reports.
func feedback(comments []github.Comment, since time.Time) (said []string) {
	for _, c := range comments {
		if trusted(c) && !c.CreatedAt.Before(since) && strings.TrimSpace(c.Body) != "" && !ownHeading().MatchString(c.Body) {
			said = append(said, c.Body)
		}
	}
	return said
}

// thread is an open thread that a collaborator, or a review of ours, began.
type thread struct {
	job.Thread
	persons bool     // a person has written in it
	answer  string   // a revision's reply, if that is its last word
	keys    []string // of what people have written in it
}

func (th thread) saidFixed() bool { return strings.HasPrefix(th.answer, fixedIn) }

func openThreads(it item) (open []thread) {
	for i, read := range it.ReviewThreads.Nodes {
		said := feedback(read.Comments.Nodes, time.Time{})
		if read.IsResolved || len(said) == 0 || !trusted(read.Comments.Nodes[0]) {
			continue
		}
		th := thread{persons: true, Thread: job.Thread{
			Name:  fmt.Sprint("T", i+1),
			Node:  read.ID,
			Where: strings.TrimSuffix(fmt.Sprintf("%s:%d", read.Path, cmp.Or(read.Line, read.OriginalLine)), ":0"),
			Text:  strings.Join(said, "\n\nReply: "),
		}}
		if match := findingLine().FindStringSubmatch(said[0]); match != nil && strings.HasPrefix(said[0], match[0]) {
			th.Name = match[1]
			th.persons = slices.ContainsFunc(said[1:], func(reply string) bool { return !ownReply().MatchString(reply) })
		}
		if last := said[len(said)-1]; len(said) > 1 && ownReply().MatchString(last) {
			th.answer = last
		}
		for _, c := range read.Comments.Nodes {
			if trusted(c) && !isOurs(c.Body) {
				th.keys = append(th.keys, keyOf(c.ID))
			}
		}
		open = append(open, th)
	}
	return open
}

// pastReviews is what our reviews of a pull request come to.
type pastReviews struct {
	cycle     int
	commit    git.Hash
	last      string // its body
	unsettled string // the bodies from the last one that had no blocking finding on
}

func reviewsOf(it item) (past pastReviews) {
	for _, review := range it.Reviews.Nodes {
		match := reviewHeading().FindStringSubmatch(review.Body)
		if match == nil || !trusted(review) {
			continue
		}
		if strings.TrimSpace(match[2]) != sentBack {
			past.unsettled = ""
		}
		past.cycle, _ = strconv.Atoi(match[1]) // they are digits
		past.commit, past.last = review.Commit.Oid, review.Body
		past.unsettled += review.Body + "\n"
	}
	return past
}

// readReviews gives the ticket its cycle, its open findings and what people have said since the last revision.
// A reviewer is shown those that are said to be fixed too, and a reviser is not asked to answer them again.
func readReviews(t *job.Ticket, it item) {
	past, judging := reviewsOf(it), t.Phase == job.Reviewing
	t.Cycle = past.cycle
	for _, th := range openThreads(it) {
		if judging || !th.saidFixed() {
			t.Threads = append(t.Threads, th.Thread)
		}
	}
	bodies := past.last
	if judging {
		bodies = past.unsettled
	}
	for _, match := range findingLine().FindAllStringSubmatch(bodies, -1) {
		t.Threads = append(t.Threads, job.Thread{Name: match[1], Text: match[0]})
	}
	var revised time.Time
	for _, c := range it.Comments.Nodes {
		if trusted(c) && strings.HasPrefix(c.Body, revisionHeading) {
			revised = c.CreatedAt
		}
	}
	t.Feedback = feedback(slices.Concat(it.Reviews.Nodes, it.Comments.Nodes), revised)
}

// revision pushes the work and answers each finding. It resolves none: that is for the next review.
func (p posting) revision(ctx context.Context) (outcome, error) {
	answers, _, err := ticket.Answers(ctx, p.Job)
	if err == nil {
		err = p.push(ctx)
	}
	if err != nil {
		return outcome{}, err
	}
	body, err := publish.Body(ctx, p.it.Body, p.Job, p.secrets)
	if err == nil {
		err = p.setBody(ctx, body)
	}
	if err != nil {
		return outcome{}, err
	}
	said, err := p.answer(ctx, p.Ticket.Threads, answers, p.Ticket.Cycle, "")
	return outcome{said, ticket.ReadyForReview}, err
}

// answer replies in each thread, and then sums the revision up in a comment, which ends in the mark.
func (p posting) answer(ctx context.Context, threads []job.Thread, answers ticket.Said, cycle int, mark string) (string, error) {
	var lines []string
	dealt := 0
	for _, open := range threads {
		answer, answered := answers[open.Name]
		if !answered {
			continue
		}
		words := skipped + cmp.Or(text.Inline(p.hide(answer.Why)), "no reason was given")
		if answer.Fixed || answer.Unsaid {
			words = pick.If(answer.Fixed, fixedIn, revisedIn) + answer.Commit.Short()
			dealt++
		}
		if err := p.reply(ctx, open.Node, words); err != nil {
			return "", err
		}
		lines = append(lines, "- "+open.Name+p.about(open)+": "+words)
	}
	said := fmt.Sprintf("%d fixed, %d skipped, at %s", dealt, len(lines)-dealt, pick.If(mark == "", p.Head, p.it.HeadRefOid).Short())
	report := fmt.Sprintf("%s%d\n\n%s\n\n%s\n\n%s", revisionHeading, cycle, said, strings.Join(lines, "\n"), mark)
	return said, p.comment(ctx, p.it, strings.TrimSpace(report))
}

// about says what a name stands for, where no thread and no review of ours shows it.
func (p posting) about(open job.Thread) string {
	if open.Node != "" || p.InLabels {
		return ""
	}
	first, _, _ := strings.Cut(p.hide(open.Text), ". ")
	return " (" + text.Inline(text.Line(first, 80)) + ")"
}

// reply answers in a thread that is still open, unless that is its last word already.
func (p posting) reply(ctx context.Context, node, words string) error {
	if !slices.ContainsFunc(openThreads(p.it), func(th thread) bool { return th.Node == node && th.answer != words }) {
		return nil
	}
	return p.hub.Reply(ctx, node, words)
}
