package role

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// nothingToReviewEarly leaves steps that are the whole document to the final review, which would see the same diff.
func nothingToReviewEarly(t *Turn) (job.Verdict, error) {
	if t.Step == nil {
		return job.Say(job.Skip, "no step is waiting"), nil
	}
	whole := t.Step.First == 1 && t.Step.Last == len(t.Steps)
	objected := slices.ContainsFunc(t.SentBackFor(), func(f job.Finding) bool { return f.Source == t.Role.Name })
	if whole && !objected && t.Run != "" {
		return job.Say(job.Skip, "it is the whole change, which the final review judges"), nil
	}
	return job.Verdict{}, nil
}

// readReview lets the findings overrule the word, and passes nothing until every exception is plainly accepted.
func readReview(t *Turn) (job.Verdict, error) {
	word, reason, err := t.verdictLine(reply.ReviewResult)
	if err != nil {
		return job.Verdict{}, err
	}
	if model := t.agent.Spend.Model; slices.Contains(t.Authors, model) {
		return job.Say(job.Blocked, "the client ran the review on %s, which also wrote the code", model).Because(job.AgentError).
			Then("set review-model (THROUGHLINE_REVIEW_MODEL) to another model"), nil
	}
	rulings := reply.Rulings(t.all, len(t.Exceptions()))
	verdict := weigh(reply.Findings(t.all), rulings, word, reason)
	if !t.InGit { // there is no design to send it back to
		verdict.Cause = ""
	}
	open := t.noteRulings(&verdict, rulings)
	if verdict.Status == job.Fail || len(open) == 0 {
		return verdict, nil
	}
	return job.Verdict{}, &Correction{
		Message: "You have not ruled plainly on every exception. For each of " + strings.Join(open, ", ") + ", write `RULING: <its number> " +
			"accepted` with no condition, or `RULING: <its number> rejected`, then why. End with REVIEW_RESULT again.",
		About: "rulings", Most: maxCorrections,
		Otherwise: unreadable("the reviewer gave no plain ruling on exception %s, though asked again", text.List(open)),
	}
}

func weigh(findings []job.Finding, rulings []reply.Ruling, word reply.Word, reason string) (verdict job.Verdict) {
	for _, f := range findings {
		same := func(seen job.Finding) bool { return seen.SameAs(f) && seen.Severity == f.Severity }
		if !slices.ContainsFunc(verdict.Findings, same) {
			verdict.Findings = append(verdict.Findings, f)
		}
	}
	object := func(tag, summary string) {
		verdict.Findings = append(verdict.Findings, job.Finding{Severity: job.Major, Tags: []string{tag}, Summary: summary})
	}
	unopposed := len(verdict.Halting()) == 0
	for _, ruling := range rulings {
		if note := "ruling on exception " + ruling.Words; ruling.Words != "" && !slices.Contains(verdict.Notes, note) {
			verdict.Notes = append(verdict.Notes, note)
		}
		if unopposed && ruling.Decision == reply.Rejected {
			object("rejected-exception", "exception "+ruling.Words)
		}
	}
	if word == reply.Block && len(verdict.Halting()) == 0 {
		object("inconsistent-review-output", cmp.Or(reason, "the reviewer blocked, and gave no reason"))
	}
	halting := verdict.Halting()
	if len(halting) == 0 {
		verdict.Status, verdict.Reason = job.Pass, text.Count(len(verdict.Findings), "minor finding")
		return verdict
	}
	verdict.Status, verdict.Reason = job.Fail, halting[0].Summary
	if at := slices.IndexFunc(halting, func(f job.Finding) bool { return f.Structural != "" }); at >= 0 {
		verdict.Cause, verdict.Reason = job.Structural, halting[at].Summary+" ("+halting[at].Structural+")"
	} else if len(halting) > 1 {
		verdict.Reason += fmt.Sprintf(" (and %d more)", len(halting)-1)
	}
	return verdict
}

func alreadyReviewed(t *Turn) (job.Verdict, error) {
	last := t.LastReview
	if last == nil {
		return job.Verdict{}, nil
	}
	change, err := t.Change()
	if err != nil || last.Subject != t.subject(change) {
		return job.Verdict{}, err
	}
	if last.Status != job.Fail && len(t.Fixed) > 0 { // it has not seen the findings that were said to be fixed since
		return job.Verdict{}, nil
	}
	kept := last.Copy()
	kept.Spend, kept.Rulings, kept.Settled = job.Spend{}, nil, nil
	kept.Notes = append(slices.Clip(kept.Notes), "the diff is unchanged, so the review of "+last.Head.Short()+" stands")
	return kept, nil
}

// readWholeReview also wants every changed file accounted for, and checks the coverage map.
func readWholeReview(t *Turn) (job.Verdict, error) {
	verdict, err := readReview(t)
	if err != nil || verdict.Status == job.Blocked {
		return verdict, err
	}
	reviewed := reply.Reviewed(t.all)
	var skipped []string
	for _, file := range t.change.Files {
		if !reviewed(file.Path) && !reviewed(t.Repo.FromTop(file.Path)) && !t.change.generated[file.Path] {
			skipped = append(skipped, file.Path)
		}
	}
	if verdict.Status == job.Fail || len(skipped) == 0 {
		verdict.Subject, verdict.Settled = t.subject(t.change), t.settled(verdict.Findings)
		if !t.InGit {
			t.checkTasks(&verdict)
		}
		err = t.checkCoverage(&verdict)
		return verdict, err
	}
	return job.Verdict{}, &Correction{
		Message: "Your review left out these changed files. Read each, give it a finding or a FILE_REVIEWED_NO_FINDINGS line, " +
			"and end with REVIEW_RESULT again.\n\n" + text.Fence("text", strings.Join(skipped, "\n")),
		About: "files", Most: t.checkouts.ReReviewMax,
		Otherwise: unreadable("incomplete-file-coverage: the reviewer never accounted for %s", text.List(skipped)),
	}
}

// exceptionsSubject names the exceptions about tests, and is "" if there are none.
func (t *Turn) exceptionsSubject() (subject string) {
	for _, e := range t.Exceptions() {
		if e.Kind != job.BuildChanged {
			subject = text.Digest(subject, e.Why, e.Diff)
		}
	}
	return subject
}

func nothingToRuleOn(t *Turn) (job.Verdict, error) {
	switch subject, last := t.exceptionsSubject(), t.LastReview; {
	case subject == "":
		return job.Verdict{Status: job.Skip, Reason: "there is no exception to rule on", Routine: true}, nil
	case last != nil && last.Subject == subject && last.Status.OK():
		return job.Say(job.Pass, "these exceptions were accepted at %s", last.Head.Short()), nil
	case t.ExceptionList() == "" && (last == nil || last.Status.OK()):
		return job.Say(job.Pass, "every exception was accepted in an earlier review"), nil
	}
	return job.Verdict{}, nil
}

func readRulings(t *Turn) (job.Verdict, error) {
	verdict, err := readReview(t)
	if !t.InGit { // a design has a review of its own, which this must not replace
		verdict.Subject = t.exceptionsSubject()
	}
	return verdict, err
}

// FixedFindings is what reworks were to fix since the last review, without the requests, which a prompt shows apart.
func (t *Turn) FixedFindings() []job.Finding {
	fixed := slices.Clone(t.Fixed)
	for _, request := range t.Revision.AllRequests() {
		fixed = slices.DeleteFunc(fixed, func(f job.Finding) bool { return f.Summary == request.Summary && f.Evidence == request.Evidence })
	}
	return fixed
}
