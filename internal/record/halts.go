package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Halt stops a job. Of two halts at once, one that needs a person wins over a pause, and a fault in the design over all.
func (r *Run) Halt(ctx context.Context, e *Entry, stage job.Stage, verdict job.Verdict) error {
	verdict.Cause = causeOf(e, verdict)
	policy := PolicyOf(verdict.Cause)
	if e.Halted() && (e.Status != Paused || policy.Status == Paused) && verdict.Cause != job.Structural {
		return nil
	}
	e.Status, e.Stage = pick.If(e.Status == Done, Done, policy.Status), stage
	e.Halt = Halt{Cause: verdict.Cause, Detail: verdict.Reason, Next: r.advice(e, verdict)}
	if policy.Status == Paused {
		e.PausedCause = verdict.Cause
	}
	err := disk.WriteJSON(r.Path(e.Slug, "halt.json"), &verdict)
	if policy.Design && e.InGit {
		err = errors.Join(err, r.noteBlocker(ctx, e))
	}
	if policy.Status == Failed || policy.Status == Blocked {
		err = errors.Join(err, r.stopSuccessors(e))
	}
	return err
}

func causeOf(e *Entry, verdict job.Verdict) job.Cause {
	switch {
	case e.Status == Done && verdict.Cause != job.ChecksFailed && verdict.Cause != job.SecretCommitted:
		return job.PublishFailed
	case verdict.Cause == job.Structural && !e.InGit: // it has no document in git to revise
		return job.ScopeExceeded
	case verdict.Cause != "":
		return verdict.Cause
	case verdict.Status == job.Paused:
		return job.Transient
	}
	return job.GateUnobservable
}

var budgetSettings = map[job.Budget]string{job.Reworks: "rework-max", job.Repairs: "repairs", job.Rounds: "rounds"}

// advice is what to do about a halt, and then what to type.
func (r *Run) advice(e *Entry, verdict job.Verdict) []string {
	policy := PolicyOf(verdict.Cause)
	first := cmp.Or(verdict.Next, policy.First)
	if verdict.Cause == job.SecretCommitted && verdict.Kind == job.Gate { // its own advice is for an author
		first = policy.First
	}
	resume, answer := r.GoOn("implement RESUME=1"), r.GoOn("implement ANSWER='your answer'")
	steps := []string{first, resume}
	switch cause := verdict.Cause; {
	case e.InLabels && e.Ticket.Operator:
		steps = []string{first, r.Command(fmt.Sprint("implement-hand-back ISSUE=", e.Ticket.Number))}
	case cause == job.SessionRequired:
		steps = []string{first, r.GoOn("implement-take"), r.GoOn("implement-hand-back")}
	case cause == job.NeedsPerson:
		steps = []string{first}
	case cause == job.DesignBlocker && e.InLabels:
		steps = []string{"settle that in a comment on the ticket, and have it planned again"}
	case cause == job.Question:
		steps = []string{first, answer}
	case cause == job.DesignBlocker && !e.InGit:
		steps = []string{"revise the " + string(e.Recipe) + " and run it again, or settle it", answer}
	case cause == job.SecretCommitted: // a resume would insist on the commits that hold it
		steps = []string{first, r.Command("implement FRESH=1")}
	case cause == job.DocumentWithdrawn:
		steps = []string{first, r.Command("implement")}
	case cause == job.VerifyUnobservable:
		steps = []string{first, resume, "if only this machine was at fault, give RECOVER=1 in place of RESUME=1"}
	case cause == job.BudgetExhausted:
		raise := "if you raise " + budgetSettings[e.Budget] + ", give RESUME=1 in place of RECOVER=1"
		steps = []string{first, r.GoOn("implement RECOVER=1"), raise}
	case policy.Way == RecoverOnly:
		steps = []string{first, r.GoOn("implement RECOVER=1")}
	}
	return slices.DeleteFunc(steps, func(step string) bool { return step == "" })
}

// HaltVerdict is the verdict that stopped the job.
func (r *Run) HaltVerdict(e *Entry) job.Verdict {
	var verdict job.Verdict
	if disk.ReadJSON(r.Path(e.Slug, "halt.json"), &verdict) != nil || verdict.Status.OK() {
		verdict = job.Say(job.Blocked, "%s", e.Detail).Because(e.Cause)
	}
	return verdict
}

// NoVerdict is the halt of a job whose stage crashed, or could not write.
func (r *Run) NoVerdict(e *Entry) job.Verdict {
	return job.Say(job.Blocked, "the stage %s ended without a verdict", e.StageName()).Then("read what it printed, and %s", r.Path("make.log"))
}

// Ahead, jobs are being built on work that will not pass.
func (r *Run) stopSuccessors(halted *Entry) error {
	if r.Pace != job.Ahead {
		return nil
	}
	entries, err := r.Entries()
	below := halted.Slug
	for _, e := range entries {
		if e.After == below {
			below = e.Slug
			err = errors.Join(err, disk.Write(e.Job().StopFile(), nil))
		}
	}
	return err
}
