package role

import (
	"context"
	"fmt"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

type buildFacts struct {
	*job.Job
	Requirements, Decisions, Checks, StepList, Position string
}

// Build has an agent implement the document, step by step.
func (r Roles) Build(ctx context.Context, j *job.Job, settings *config.Settings) (verdict job.Verdict, err error) {
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, err
	}
	c, err := r.author(ctx, checkouts, agent.Brief{
		Job: j, Role: job.Build, Model: checkouts.Builder(), Memory: "build-" + text.Digest(j.Text),
		Prompt: func() (string, error) { return buildPrompt(ctx, j, checkouts) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	steps := &handshake{job: j, command: r.OnStep, budget: checkouts.ReworkMax, announced: j.NextStep() - 1}
	defer steps.abandon()

	said, err := c.Begin(ctx, "The run was interrupted and has been resumed. "+position(j))
	for corrections := 0; err == nil; {
		noteAuthor(j, c)
		var answer string
		var mistake *mistake
		announcement, announces := reply.Announced(said)
		switch word, reason := reply.Verdict(said, reply.BatchResult); {
		case announces:
			answer, mistake, err = steps.answer(ctx, announcement)
		case word == "":
			mistake = protocol("your reply did not end with a STEP_COMMIT or BATCH_RESULT line. Carry on, and end your turn with one")
		case word != reply.OK:
			return gaveUp(word, reason), nil
		default:
			if mistake = steps.unfinished(); mistake == nil {
				return finishBuild(ctx, c, steps, said)
			}
		}
		if mistake != nil {
			if corrections++; corrections > maxCorrections {
				return job.Say(job.Fail, "the builder was corrected twice, and erred again: %s", mistake.what).Because(mistake.cause), nil
			}
			answer = "STEP_REVIEW: BLOCK protocol error: " + mistake.what + "."
		}
		if err == nil {
			said, err = c.Ask(ctx, answer)
		}
	}
	return verdict, err
}

func buildPrompt(ctx context.Context, j *job.Job, checkouts *checkout.Checkouts) (string, error) {
	facts := buildFacts{Job: j, Checks: listChecks(checkouts), StepList: listSteps(j.Steps, 1, len(j.Steps), 80)}
	if j.Head != j.Base || len(j.Cleared)+len(j.Blocks) > 0 {
		facts.Position = "An earlier session began this build. " + position(j)
	}
	var err error
	if facts.Requirements, facts.Decisions, err = background(ctx, j); err != nil {
		return "", err
	}
	return renderPrompt(job.Build, facts)
}

func position(j *job.Job) string {
	const look = "Look at `git log` and `git status`, and keep the work that is there. "
	next := j.NextStep()
	switch {
	case next > len(j.Steps):
		return look + "No step is waiting, so complete anything that is missing and finish."
	case next > 1:
		return fmt.Sprintf("%sReview has passed %s. Go on from step %d, and announce it even if you did before.", look, doc.StepIDs(1, next-1), next)
	}
	return look + "No step has passed review yet. Go on from step 1, and announce it even if you did before."
}

func finishBuild(ctx context.Context, c *agent.Conversation, steps *handshake, said string) (job.Verdict, error) {
	j := c.Job
	if err := steps.finish(ctx); err != nil {
		return job.Verdict{}, err
	}
	changes, err := j.Repo.Diff(ctx, j.Base, j.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	denied := ""
	if len(c.Denied) > 0 {
		denied = "; the agent was refused the use of " + text.List(c.Denied)
	}
	if len(changes) == 0 {
		return job.Say(job.Fail, "nothing was built: the branch holds no change%s", denied).Because(job.NothingBuilt), nil
	}
	noteWaiver(j, said)
	j.Built = true
	verdict := job.Say(job.Pass, "%s changed%s", text.Count(len(changes), "file"), denied)
	verdict.Findings = reply.SelfReview(c.Secrets.HideText(said))
	for _, open := range verdict.Halting() {
		open.Source, open.Tags = job.Build, append([]string{"self-review-ignored"}, open.Tags...)
		open.Summary = "self-review-ignored: " + open.Summary
		j.OpenFindings = append(j.OpenFindings, open)
	}
	return verdict, nil
}

type reworkFacts struct {
	*job.Job
	Cap    int
	Checks string
}

// Rework has an agent fix the findings of the job's attempt.
func (r Roles) Rework(ctx context.Context, j *job.Job, settings *config.Settings) (verdict job.Verdict, err error) {
	if j.Attempt == nil {
		return job.Say(job.Skip, "no finding is open"), nil
	}
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, err
	}
	facts := reworkFacts{j, checkouts.ReworkCap(j.Attempt.CitedLines()), listChecks(checkouts)}
	c, err := r.author(ctx, checkouts, agent.Brief{
		Job: j, Role: job.Rework, Model: checkouts.Reworker(), Memory: fmt.Sprintf("rework-%d-%s", j.Attempt.Number, text.Digest(j.Text)),
		Prompt: func() (string, error) { return renderPrompt(job.Rework, facts) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	said, err := c.Begin(ctx, "The run was interrupted and has been resumed. Look at `git log` and `git status`, keep the work that is there, and finish the fixes.")
	if err != nil {
		return verdict, err
	}
	said, word, reason, err := insist(ctx, c, said, reply.BatchResult)
	if noteAuthor(j, c); err != nil {
		return verdict, err
	}
	if word != reply.OK {
		return gaveUp(word, reason), nil
	}
	floor, err := j.Repo.MergeBase(ctx, j.Base, j.Attempt.From)
	if j.Pace == job.Ahead { // the next job is being built on these commits
		floor = j.Attempt.From
	}
	if err == nil {
		err = moveHead(ctx, j, floor)
	}
	if err == nil && j.Unmerged {
		floor, err = j.Repo.MergeBase(ctx, j.Base, j.Head)
		j.Unmerged = floor != j.Base
	}
	noteWaiver(j, said)
	return job.Say(job.Pass, "attempt %d, on %s", j.Attempt.Number, text.Count(len(j.Attempt.Findings), "finding")), err
}

func noteWaiver(j *job.Job, said string) {
	if why := reply.TestFirstSkipped(said); why != "" {
		j.Waivers = append(j.Waivers, job.Waiver{Commit: j.Head, Why: why})
	}
}
