package role

import (
	"context"
	"fmt"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/gate/scope"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

func alreadyBuilt(t *Turn) (job.Verdict, error) {
	if t.Revision != nil {
		return job.Say(job.Skip, "it goes on from %s", t.Revision.Of.Branch), nil
	}
	return job.Verdict{}, nil
}

// readBuild answers each step that the builder announces, until it finishes.
func readBuild(t *Turn) (job.Verdict, error) {
	if announcement, announces := reply.Announced(t.said); announces {
		return job.Verdict{}, t.steps.answer(t.ctx, announcement)
	}
	switch word, reason := reply.Verdict(t.said, reply.BatchResult); word {
	case "":
		return job.Verdict{}, mistake(job.ProtocolError,
			"your reply did not end with a STEP_COMMIT or BATCH_RESULT line. Carry on, and end your turn with one")
	case reply.OK:
		return finishBuild(t)
	default:
		return gaveUp(word, reason), nil
	}
}

// mistake is a breach of the protocol, which the builder may correct.
func mistake(cause job.Cause, format string, args ...any) error {
	what := fmt.Sprintf(format, args...)
	return &Correction{
		Message: "STEP_REVIEW: BLOCK protocol error: " + what + ".", About: "protocol", Most: maxCorrections,
		Otherwise: job.Say(job.Fail, "the builder was corrected twice, and erred again: %s", what).Because(cause),
	}
}

func finishBuild(t *Turn) (job.Verdict, error) {
	if err := t.steps.finish(t.ctx); err != nil {
		return job.Verdict{}, err
	}
	changes, err := t.Repo.Diff(t.ctx, t.Base, t.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	if len(changes) == 0 {
		return job.Say(job.Fail, "nothing was built: the branch holds no change%s", t.refusals()).Because(job.NothingBuilt), nil
	}
	t.noteWaiver(t.said)
	t.Built = true
	verdict := job.Say(job.Pass, "%s changed%s", text.Count(len(changes), "file"), t.refusals())
	verdict.Findings = reply.SelfReview(t.agent.Secrets.HideText(t.said))
	for _, open := range verdict.Halting() {
		open.Source = t.Role.Name
		open.Tags = append([]string{"self-review-ignored"}, open.Tags...)
		open.Summary = "self-review-ignored: " + open.Summary
		t.OpenFindings = append(t.OpenFindings, open)
	}
	return verdict, nil
}

// position tells an author whose work was cut off where to go on.
func (t *Turn) position() string {
	const look = "Look at `git log` and `git status`, and keep the work that is there. "
	next := t.NextStep()
	switch {
	case !t.Role.Steps:
		return look + "Finish it, and end as you were told to."
	case next > len(t.Steps):
		return look + "No step is waiting, so complete anything that is missing and finish."
	}
	passed := "No step has passed review yet"
	if next > 1 {
		passed = "Review has passed " + doc.StepIDs(1, next-1)
	}
	position := fmt.Sprintf("%s%s. Go on from step %d, and announce it even if you did before.", look, passed, next)
	if n := len(t.Blocks); n > 0 && t.Blocks[n-1].Step == next {
		position += " It was last sent back with these findings:\n\n" + text.Fence("text", listFindings(t.Blocks[n-1].Findings))
	}
	return position
}

func noFinding(t *Turn) (job.Verdict, error) {
	if t.Attempt == nil {
		return job.Say(job.Skip, "no finding is open"), nil
	}
	return job.Verdict{}, nil
}

// savedRework pays nobody if the attempt that was taken off for its scope fits the settings and the document as they are now.
func savedRework(t *Turn) (job.Verdict, error) {
	if t.Attempt == nil || t.Attempt.Saved == "" || t.Unmerged {
		return noFinding(t)
	}
	restored, err := branch.Restore(t.ctx, t.Job, t.checkouts.Settings, func(head git.Hash) (bool, error) {
		tried := *t.Job
		tried.Head = head
		verdict, err := scope.JudgeRework(t.ctx, &tried, t.checkouts.Settings)
		return verdict.Status == job.Pass, err
	})
	if !restored {
		return job.Verdict{}, err
	}
	return job.Say(job.Pass, "the rework that was set aside now fits, and is back on the branch"), nil
}

// KeepsHistory reports whether others have the branch's commits already: the next job, or the people who read the first build.
func (t *Turn) KeepsHistory() bool { return t.Pace == job.Ahead || t.Revision != nil }

func readRework(t *Turn) (job.Verdict, error) {
	if verdict, err := t.authorsLine(); err != nil || verdict.Status != "" {
		return verdict, err
	}
	floor, err := t.Repo.MergeBase(t.ctx, t.Base, t.Attempt.From)
	if err != nil {
		return job.Verdict{}, err
	}
	if t.KeepsHistory() {
		floor = t.Attempt.From
	}
	if err = moveHead(t.ctx, t.Job, floor); err == nil && t.Unmerged {
		floor, err = t.Repo.MergeBase(t.ctx, t.Base, t.Head)
		t.Unmerged = floor != t.Base
	}
	t.noteWaiver(t.all)
	return job.Say(job.Pass, "attempt %d, on %s", t.Attempt.Number, text.Count(len(t.Attempt.Findings), "finding")), err
}

func (t *Turn) noteWaiver(said string) {
	if why := reply.TestFirstSkipped(said); why != "" {
		t.Waivers = append(t.Waivers, job.Waiver{Commit: t.Head, Why: t.agent.Secrets.HideText(why)})
	}
}

// moveHead takes the branch's tip as the job's head, unless the agent cut it loose from floor.
func moveHead(ctx context.Context, j *job.Job, floor git.Hash) error {
	tip, err := j.Repo.Tip(ctx, j.Branch)
	if err != nil {
		return err
	}
	if tip != "" {
		if intact, err := j.Repo.Contains(ctx, tip, floor); intact || err != nil {
			j.Head = tip
			return err
		}
	}
	return job.Say(job.Fail, "the agent rewrote %s, which no longer holds %s", j.Branch, floor.Short()).Because(job.ProtocolError).Err()
}
