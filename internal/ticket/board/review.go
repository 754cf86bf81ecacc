package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// reviewOf is the reviewer's verdict, or nil. In a run, one that failed is no longer among the job's verdicts.
func reviewOf(j *job.Job) *job.Verdict {
	for _, v := range j.Verdicts {
		if v.Subject != "" && v.Head == j.Head {
			return v
		}
	}
	return j.LastReview
}

// findingsOf is what the gates and the reviewer found. A gate that failed is critical.
func findingsOf(j *job.Job, review *job.Verdict) (findings []job.Finding) {
	for _, f := range j.OpenFindings {
		if !slices.ContainsFunc(review.Findings, func(r job.Finding) bool { return r.Summary == f.Summary && r.Region == f.Region }) {
			f.Severity = job.Blocker
			f.Summary = fmt.Sprintf("the %s gate fails: %s", f.Source, f.Summary)
			findings = append(findings, f)
		}
	}
	return append(findings, review.Findings...)
}

// review posts the findings, and approves the commit if nothing stands against it.
func (p posting) review(ctx context.Context) (outcome, error) {
	review := cmp.Or(reviewOf(p.Job), &job.Verdict{})
	findings, notes := findingsOf(p.Job, review), review.Notes
	red, err := p.redChecks(ctx, p.it.Number, p.Head)
	if err != nil {
		return outcome{}, err
	}
	if red.next != "" {
		findings = append(findings, job.Finding{Severity: job.Blocker, Summary: red.why})
	} else if red.why != "" {
		notes = append(slices.Clip(notes), red.why)
	}
	stillOpen, err := p.resolveFixed(ctx, review)
	if err != nil {
		return outcome{}, err
	}
	remarks, tally := p.remarks(findings)
	blocking := slices.DeleteFunc(findings, func(f job.Finding) bool { return !f.Severity.Halts() })
	result, word := outcome{tally, ticket.Approved}, "approved"
	against := cmp.Or(pushedSince(p.Head, p.it.HeadRefOid), personsThreads(stillOpen))
	if len(blocking) > 0 {
		result.next, word = ticket.NeedsRevision, sentBack
		against.why = fmt.Sprintf("#%d still has %s: %s", p.it.Number, text.Count(len(blocking), "blocking finding"), blocking[0].Summary)
	} else if against.next != "" {
		result.next, word = against.next, "not approved"
		result.said += ", but " + against.why
	}
	if reviewsOf(p.it).cycle < p.Ticket.Cycle {
		summary := fmt.Sprintf("## Code Review — Cycle %d · %s\n\n%s", p.Ticket.Cycle, word, text.Inline(result.said))
		for _, note := range notes {
			summary += "\n\n" + text.Inline(p.hide(note))
		}
		if err := p.submit(ctx, summary, remarks); err != nil {
			return outcome{}, err
		}
	}
	result.said = fmt.Sprintf("cycle %d: %s", p.Ticket.Cycle, result.said)
	return result, p.checkCanGoOn(result.next, against.why)
}

// checkCanGoOn halts where only a person can take the pull request further.
func (p posting) checkCanGoOn(next ticket.Label, why string) error {
	revise, review := p.names.Of(ticket.NeedsRevision), p.names.Of(ticket.ReadyForReview)
	switch {
	case next == ticket.NeedsHuman:
		return needsPerson("%s", why).Then("resolve it and label #%d %q, or reply and label it %q", p.it.Number, review, revise).Err()
	case next == ticket.NeedsRevision && p.Ticket.Cycle >= p.settings.ReviewCycles:
		return needsPerson("after %s, %s", text.Count(p.Ticket.Cycle, "review cycle"), why).
			Then("settle it yourself, or label it %q for one more cycle", revise).Err()
	}
	return nil
}

// resolveFixed closes each thread that is said to be fixed, if the reviewer read all of it, passed the work and did not raise it again.
func (p posting) resolveFixed(ctx context.Context, review *job.Verdict) (stillOpen []thread, err error) {
	passed := review.Status == job.Pass && len(p.OpenFindings) == 0
	for _, th := range openThreads(p.it) {
		shown := slices.ContainsFunc(p.Ticket.Threads, func(seen job.Thread) bool { return seen.Node == th.Node && seen.Text == th.Text })
		raised := slices.ContainsFunc(review.Findings, func(f job.Finding) bool {
			words := strings.FieldsFunc(f.Summary, func(r rune) bool { return strings.ContainsRune(" :,.()*`", r) })
			return slices.Contains(words, th.Name) || strings.Contains(th.Text, text.Inline(f.Summary))
		})
		if !th.saidFixed() || !passed || !shown || raised {
			stillOpen = append(stillOpen, th)
		} else if err := p.hub.Resolve(ctx, th.Node); err != nil {
			return nil, err
		}
	}
	return stillOpen, nil
}
