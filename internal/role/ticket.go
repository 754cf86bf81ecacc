package role

import (
	"context"
	"errors"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

func unclaimed(t *Turn) (job.Verdict, error) {
	if t.Ticket == nil || !t.Ticket.Claimed {
		return job.Verdict{}, fault.Input("pipe it through `tdd-github claim` first", "the job is not a claimed ticket")
	}
	return job.Verdict{}, nil
}

// readTicketPlan keeps a reply's marker and the sections of a plan, and drops what was said around them.
func readTicketPlan(t *Turn) (job.Verdict, error) {
	if word, reason := reply.Verdict(t.said, reply.BatchResult); word == reply.Blocked {
		return gaveUp(word, reason), nil
	}
	required := []string{"Overview", "Changes", "Implementation", "Testing plan"}
	if err := t.sections(required...); err != nil {
		return job.Verdict{}, err
	}
	marker, rest := doc.Marker(t.said)
	kept := strings.TrimSpace(marker + "\n\n" + doc.Sections(rest, append(required, "Risks")...))
	planned, problem := doc.ParsePlan("the plan", []byte(kept))
	if problem == nil && len(planned.Touched) == 0 {
		problem = errors.New("its Changes section names no file")
	}
	if problem != nil {
		return job.Verdict{}, t.restate(problem)
	}
	t.Keep(t.Role.Stage(), t.agent.Secrets.HideText(planned.Text))
	return job.Say(job.Pass, "a plan for %s", text.List(planned.Touched)), nil
}

func readTicketWork(t *Turn) (job.Verdict, error) {
	if verdict, err := t.authorsLine(); err != nil || verdict.Status != "" {
		return verdict, err
	}
	if err := moveHead(t.ctx, t.Job, t.began); err != nil {
		return job.Verdict{}, err
	}
	lacking, err := unfinished(t.ctx, t.Job)
	if err != nil || lacking == "" {
		t.Built = err == nil
		return job.Say(job.Pass, "%s is at %s", t.Branch, t.Head.Short()), err
	}
	return job.Verdict{}, &Correction{
		Message: "That is not finished: " + lacking + ". Put that right, and end with BATCH_RESULT again.",
		About:   "work", Most: maxCorrections,
		Otherwise: job.Say(job.Fail, "the agent was corrected twice, and still %s%s", lacking, t.refusals()).Because(job.BuildFailed),
	}
}

// unfinished says what keeps the work of an agent or an operator from the gates, or "".
func unfinished(ctx context.Context, j *job.Job) (lacking string, err error) {
	from := j.Base
	if j.Attempt != nil {
		from = j.Attempt.From
	}
	if changes, err := j.Repo.Diff(ctx, from, j.Head); err != nil || len(changes) == 0 {
		return "no change is committed", err
	}
	if j.Unmerged {
		if merged, err := j.Repo.Contains(ctx, j.Head, j.Base); err != nil || !merged {
			return "the base is not merged in: run `git merge " + string(j.Base) + "`, resolve the conflicts and commit", err
		}
		j.Unmerged, j.OpenFindings = false, nil
	}
	if !j.InLabels {
		return "", nil
	}
	_, missing, err := ticket.Answers(ctx, j)
	if len(missing) > 0 {
		lacking = "no commit message has a `Fixed:` or `Skipped:` line for " + strings.Join(missing, ", ")
	}
	return lacking, err
}

func readTicketReview(t *Turn) (job.Verdict, error) {
	verdict, err := readReview(t)
	verdict.Subject = t.subject(t.change)
	return verdict, err
}
