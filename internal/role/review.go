package role

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

type reviewFacts struct {
	*job.Job
	Changed                            []git.Change
	Files, Patch, Exceptions, StepList string
	Strays, Mapped                     []string
	Earlier                            []job.Finding
	Since                              git.Hash
	subject                            string

	// What an evaluator holds the change to.
	Contract, Criteria string
	Interpretations    []string
	Round              int
}

func gather(ctx context.Context, j *job.Job) (facts reviewFacts, err error) {
	facts.Job = j
	var patch string
	var reads errgroup.Group
	reads.Go(func() (err error) { facts.Changed, err = j.Repo.Diff(ctx, j.Base, j.Head); return err })
	reads.Go(func() (err error) { patch, err = j.Repo.Patch(ctx, j.Base, j.Head); return err })
	if err := reads.Wait(); err != nil {
		return facts, err
	}
	var files, exceptions, why strings.Builder
	for _, change := range facts.Changed {
		fmt.Fprintf(&files, "%s (%s)\n", change.Path, text.Count(change.Lines, "line"))
	}
	for i, e := range j.Exceptions() {
		fmt.Fprintf(&exceptions, "%d. %s in %s: %s\n%s\n", i+1, e.Kind, e.Commit.Short(), e.Why, e.Diff)
		why.WriteString(e.Why)
	}
	if len(patch) <= longestQuote {
		facts.Patch = patch
	}
	facts.Files, facts.Exceptions = cmp.Or(files.String(), "(no file changed)"), exceptions.String()
	facts.subject = text.Digest(j.Design(), why.String(), patchPosition().ReplaceAllString(patch, "$1"))
	return facts, err
}

// Merging the base in moves a diff about without changing it. A binary file has only its index line to go by.
var patchPosition = text.Pattern(`(?m)^(?:@@ .*|index .*\n(--- ))`)

// StepReview has another model judge some steps of a build.
func (r Roles) StepReview(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.Step == nil {
		return job.Say(job.Skip, "no step is waiting"), nil
	}
	facts, err := gather(ctx, j)
	if err != nil {
		return job.Verdict{}, err
	}
	facts.StepList = cmp.Or(listSteps(j.Steps, j.Step.First, j.Step.Last, 400), "(the whole change)")
	if n := len(j.Blocks); n > 0 && j.Blocks[n-1].Step >= j.Step.First {
		facts.Earlier = j.Blocks[n-1].Findings
	}
	verdict, _, err := r.review(ctx, job.StepReview, facts, settings)
	return verdict, err
}

// Review has another model judge the whole change.
func (r Roles) Review(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	facts, err := gather(ctx, j)
	if err != nil {
		return job.Verdict{}, err
	}
	facts.Mapped, facts.Earlier = requirementsOf(j), j.Fixed
	if last := j.LastReview; last != nil {
		// A review that passed has not seen findings that were said to be fixed since.
		if last.Subject == facts.subject && (len(j.Fixed) == 0 || last.Status == job.Fail) {
			kept := last.Copy()
			kept.Spend, kept.Notes = job.Spend{}, append(slices.Clip(kept.Notes), "the diff is unchanged, so the review of "+last.Head.Short()+" stands")
			return kept, nil
		}
		facts.Since = last.Head
	}
	if scope := j.Verdicts[job.Scope]; scope != nil {
		facts.Strays = scope.Describe()
	}
	verdict, _, err := r.review(ctx, job.Review, facts, settings)
	return verdict, err
}

// review also returns all that the reviewer said.
func (r Roles) review(ctx context.Context, role job.Stage, facts reviewFacts, settings *config.Settings) (verdict job.Verdict, all string, err error) {
	j := facts.Job
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, all, err
	}
	defer checkouts.Close(ctx)
	at, err := checkouts.Take(ctx, checkout.ForReview, j.Head)
	if err != nil {
		return verdict, all, err
	}
	defer at.Release()
	c, err := r.converse(ctx, checkouts, agent.Brief{
		Job: j, Role: role, Model: checkouts.Reviewer(), Access: agent.Reads, Dir: at.Dir,
		Prompt: func() (string, error) { return renderPrompt(role, facts) },
	})
	if err != nil {
		return verdict, all, err
	}
	defer c.Close(&verdict, &err)

	said, err := c.Begin(ctx, "")
	for asked, reminded := 0, false; err == nil; asked++ {
		var word reply.Word
		var reason string
		if said, word, reason, err = insist(ctx, c, said, reply.ReviewResult); err != nil {
			break
		}
		if slices.Contains(j.Authors, c.Spend.Model) {
			return job.Say(job.Blocked, "the client ran the review on %s, which also wrote the code", c.Spend.Model).Because(job.AgentError).
				Then("set review-model (THROUGHLINE_REVIEW_MODEL) to another model"), all, nil
		}
		all += "\n" + said
		verdict = weigh(all, word, reason)
		skipped := unreviewed(all, facts.Changed)
		if j.Recipe != job.DocumentRecipe { // there is no design to send it back to
			verdict.Cause = ""
		}
		if silent := len(reply.Values(all, "RULING")) < len(j.Exceptions()); silent && verdict.Status == job.Pass && !reminded {
			reminded, asked = true, asked-1
			said, err = c.Ask(ctx, "You have not ruled on every exception. Write a RULING line for each, and end with REVIEW_RESULT again.")
			continue
		} else if silent && verdict.Status == job.Pass {
			verdict.Notes = append(verdict.Notes, "the reviewer passed the change twice with its exceptions before it, but wrote no ruling on some; look at them yourself")
		}
		if role != job.Review {
			return verdict, all, nil
		}
		if verdict.Status == job.Fail || len(skipped) == 0 {
			verdict.Subject = facts.subject
			err = checkCoverage(ctx, checkouts.Project, facts, reply.Coverage(all), &verdict)
			return verdict, all, err
		}
		if asked == checkouts.ReReviewMax {
			return job.Say(job.Fail, "incomplete-file-coverage: the reviewer never accounted for %s", text.List(skipped)).Because(job.UnreadableVerdict), all, nil
		}
		said, err = c.Ask(ctx, "Your review left out these changed files. Read each, give it a finding or a FILE_REVIEWED_NO_FINDINGS line, and end with REVIEW_RESULT again.\n\n"+
			text.Fence("text", strings.Join(skipped, "\n")))
	}
	return job.Verdict{}, all, err
}

var rejection = text.Pattern(`(?i)^\W*\d*\W*(reject|not accept)`)

// weigh lets the findings overrule the word: a major one blocks even under PASS.
func weigh(said string, word reply.Word, reason string) (verdict job.Verdict) {
	for _, f := range reply.Findings(said) {
		if !slices.ContainsFunc(verdict.Findings, func(seen job.Finding) bool {
			return seen.Summary == f.Summary && seen.Region == f.Region && seen.Severity == f.Severity
		}) {
			verdict.Findings = append(verdict.Findings, f)
		}
	}
	unopposed := len(verdict.Halting()) == 0
	for _, ruling := range reply.Values(said, "RULING") {
		verdict.Notes = append(verdict.Notes, "ruling on exception "+text.Line(ruling, 400))
		if unopposed && rejection().MatchString(ruling) {
			verdict.Findings = append(verdict.Findings, job.Finding{Severity: job.Major, Tags: []string{"rejected-exception"}, Summary: "exception " + text.Line(ruling, 400)})
		}
	}
	if word == reply.Block && len(verdict.Halting()) == 0 {
		verdict.Findings = append(verdict.Findings, job.Finding{Severity: job.Major, Tags: []string{"inconsistent-review-output"}, Summary: cmp.Or(reason, "the reviewer blocked, and gave no reason")})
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

func unreviewed(said string, changes []git.Change) (skipped []string) {
	reviewed := reply.Reviewed(said)
	for _, change := range changes {
		if !reviewed(change.Path) {
			skipped = append(skipped, change.Path)
		}
	}
	return skipped
}
