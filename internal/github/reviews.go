package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

var (
	ownHeading    = text.Pattern(`^## (Code Review — Cycle|Revision — Cycle|Stopped in) `)
	reviewHeading = text.Pattern(`^## Code Review — Cycle (\d{1,6}) `)
	findingLine   = text.Pattern(`(?m)^(?:- )?\*\*(R\d+-[A-Z]\d+)\*\* .*`)
)

// readReviews finds the last cycle, the findings that are open, and what people have said since the last revision.
func readReviews(t *job.Ticket, it *item) {
	var last string
	for _, review := range it.Reviews.Nodes {
		if match := reviewHeading().FindStringSubmatch(review.Body); match != nil && review.trusted() {
			t.Cycle, _ = strconv.Atoi(match[1]) // they are digits
			last = review.Body
		}
	}
	for i, th := range it.ReviewThreads.Nodes {
		said := feedback(th.Comments.Nodes, time.Time{})
		if th.IsResolved || len(said) == 0 || !th.Comments.Nodes[0].trusted() {
			continue
		}
		name := fmt.Sprint("T", i+1) // a person began it
		if match := findingLine().FindStringSubmatch(said[0]); match != nil && strings.HasPrefix(said[0], match[0]) {
			name = match[1]
		}
		t.Threads = append(t.Threads, job.Thread{Name: name, Node: th.ID, Where: fmt.Sprintf("%s:%d", th.Path, th.Line), Text: strings.Join(said, "\n\nReply: ")})
	}
	for _, match := range findingLine().FindAllStringSubmatch(last, -1) {
		t.Threads = append(t.Threads, job.Thread{Name: match[1], Text: match[0]})
	}
	var revised time.Time
	for _, c := range it.Comments.Nodes {
		if c.trusted() && strings.HasPrefix(c.Body, "## Revision — Cycle ") {
			revised = c.CreatedAt
		}
	}
	t.Feedback = feedback(slices.Concat(it.Reviews.Nodes, it.Comments.Nodes), revised)
}

// remark is a finding as a review shows it. The exported fields make an inline comment.
type remark struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Side string `json:"side"`
	Body string `json:"body"`
}

var (
	grades    = []string{"Nit", "Low", "Medium", "Critical"} // by the rank of a severity
	firstLine = text.Pattern(`^:(\d{1,9})`)
)

// remarks numbers the findings, and counts them by grade.
func (p posting) remarks(findings []job.Finding) (remarks []remark, tally []string) {
	for rank, grade := range slices.Backward(grades) {
		count := 0
		for _, f := range findings {
			if f.Severity.Rank() < 0 {
				f.Severity = job.Major
			}
			if f.Severity.Rank() != rank {
				continue
			}
			count++
			r := remark{Path: reply.FileOf(f.Region), Side: "RIGHT", Body: fmt.Sprintf("**R%d-%c%d** %s — %s", p.Ticket.Cycle, grade[0], count, grade, text.Inline(p.hide(f.Summary)))}
			if match := firstLine().FindStringSubmatch(f.Region[len(r.Path):]); match != nil {
				r.Line, _ = strconv.Atoi(match[1]) // they are digits
			}
			remarks = append(remarks, r)
		}
		if count > 0 {
			tally = append(tally, fmt.Sprint(count, " ", grade))
		}
	}
	return remarks, tally
}

var hunk = text.Pattern(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// inDiff reports whether GitHub will take an inline comment there. One that it will not would cost the review all of them.
func inDiff(patch string, r remark) bool {
	inFile := false
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "diff --git ") {
			inFile = strings.HasSuffix(line, " b/"+r.Path+"\n")
		} else if match := hunk().FindStringSubmatch(line); match != nil && inFile {
			start, _ := strconv.Atoi(match[1]) // they are digits
			length, err := strconv.Atoi(match[2])
			if err != nil { // git leaves out a length of one
				length = 1
			}
			if r.Line >= start && r.Line < start+length {
				return true
			}
		}
	}
	return false
}

// reviewOf is the reviewer's verdict or nil. In a run, one that failed is no longer among the job's verdicts.
func reviewOf(j *job.Job) *job.Verdict {
	for _, v := range j.Verdicts {
		if v.Subject != "" && v.Head == j.Head {
			return v
		}
	}
	return j.LastReview
}

// findingsOf is what the gates and the reviewer found. A gate that failed is critical.
func findingsOf(j *job.Job) (findings []job.Finding) {
	review := cmp.Or(reviewOf(j), &job.Verdict{})
	for _, f := range j.OpenFindings {
		if !slices.ContainsFunc(review.Findings, func(r job.Finding) bool { return r.Summary == f.Summary && r.Region == f.Region }) {
			f.Severity, f.Summary = job.Blocker, fmt.Sprintf("the %s gate fails: %s", f.Source, f.Summary)
			findings = append(findings, f)
		}
	}
	return append(findings, review.Findings...)
}

func (p posting) review(ctx context.Context) (string, ticket.Label, error) {
	findings, rulings := findingsOf(p.Job), ""
	if review := reviewOf(p.Job); review != nil {
		for _, note := range review.Notes {
			rulings += "\n\n" + text.Inline(p.hide(note))
		}
	}
	word, next := "approved", ticket.Approved
	if len(p.OpenFindings) > 0 {
		word, next = "needs revision", ticket.NeedsRevision
	}
	remarks, tally := p.remarks(findings)
	heading := fmt.Sprintf("## Code Review — Cycle %d · ", p.Ticket.Cycle)
	said := strings.TrimSuffix(fmt.Sprintf("%d open — %s", len(remarks), strings.Join(tally, ", ")), " — ")
	if !slices.ContainsFunc(p.it.Reviews.Nodes, func(r comment) bool { return r.trusted() && strings.HasPrefix(r.Body, heading) }) {
		if err := p.submit(ctx, heading+word+"\n\n"+said+rulings, remarks); err != nil {
			return "", "", err
		}
	}
	switch said = fmt.Sprintf("cycle %d: %s", p.Ticket.Cycle, said); {
	case next == ticket.NeedsRevision && p.Ticket.Cycle >= p.settings.ReviewCycles:
		return "", "", needsPerson("after %s, #%d still has %s: %s", text.Count(p.Ticket.Cycle, "review cycle"), p.Ticket.Number, text.Count(len(p.OpenFindings), "blocking finding"), p.OpenFindings[0].Summary).
			Then("settle it yourself, or label it %q for one more cycle", p.names.Of(ticket.NeedsRevision)).Err()
	case next == ticket.Approved && p.it.HeadRefOid != p.Head:
		return said + ", but more has been pushed since", ticket.ReadyForReview, nil
	}
	return said, next, nil
}

// submit posts a review as a comment: only a person's approval should satisfy a branch's protection.
func (p posting) submit(ctx context.Context, summary string, remarks []remark) error {
	patch, err := p.Repo.Patch(ctx, p.Base, p.Head)
	if err != nil {
		return err
	}
	for _, patch := range []string{patch, ""} { // if GitHub refuses a place, all go in the body
		body, inline := summary+"\n", []remark{}
		for _, r := range remarks {
			switch {
			case inDiff(patch, r):
				inline = append(inline, r)
			case r.Line > 0:
				link := url.URL{Scheme: "https", Host: p.host, Path: fmt.Sprintf("%s/blob/%s/%s", p.name, p.Head, p.hide(r.Path)), Fragment: fmt.Sprint("L", r.Line)}
				body += fmt.Sprintf("\n- %s (<%s>)", r.Body, link.String())
			default:
				body += "\n- " + strings.TrimSpace(r.Body+" "+text.Inline(p.hide(r.Path)))
			}
		}
		err = p.api(ctx, "POST", p.path("pulls/%d/reviews", p.it.Number), fields{"commit_id": p.Head, "event": "COMMENT", "body": body, "comments": inline}, nil)
		if !refused(err, 422) {
			break
		}
	}
	return err
}

func (p posting) revision(ctx context.Context) (string, ticket.Label, error) {
	answers, _, err := ticket.Answers(ctx, p.Job)
	if err == nil {
		err = p.push(ctx)
	}
	if err == nil {
		err = p.setBody(ctx, p.withChecks(p.it.Body))
	}
	var lines []string
	fixed := 0
	for _, open := range p.Ticket.Threads {
		answer, answered := answers[open.Name]
		if err != nil || !answered {
			continue
		}
		words := "Skipped: " + text.Inline(p.hide(answer.Why))
		if answer.Fixed {
			words, fixed = "Fixed in "+answer.Commit.Short(), fixed+1
		}
		lines, err = append(lines, "- "+open.Name+": "+words), p.answer(ctx, open.Node, words, answer.Fixed)
	}
	said := fmt.Sprintf("%d fixed, %d skipped, at %s", fixed, len(lines)-fixed, p.Head.Short())
	if err == nil {
		err = p.comment(ctx, p.it, strings.TrimSpace(fmt.Sprintf("## Revision — Cycle %d\n\n%s\n\n%s", p.Ticket.Cycle, said, strings.Join(lines, "\n"))))
	}
	return said, ticket.ReadyForReview, err
}

// answer replies in a thread. One that was skipped stays open, for the reviewer and for people.
func (p posting) answer(ctx context.Context, node, words string, resolve bool) (err error) {
	at := slices.IndexFunc(p.it.ReviewThreads.Nodes, func(th thread) bool { return th.ID == node && !th.IsResolved })
	if at < 0 {
		return nil
	}
	if !slices.ContainsFunc(p.it.ReviewThreads.Nodes[at].Comments.Nodes, func(c comment) bool { return c.Body == words }) {
		err = p.graphQL(ctx, `mutation Reply($id:ID!,$body:String!){addPullRequestReviewThreadReply(input:{pullRequestReviewThreadId:$id,body:$body}){clientMutationId}}`, fields{"id": node, "body": words}, nil)
	}
	if err == nil && resolve {
		err = p.graphQL(ctx, `mutation Resolve($id:ID!){resolveReviewThread(input:{threadId:$id}){clientMutationId}}`, fields{"id": node}, nil)
	}
	return err
}
