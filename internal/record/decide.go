package record

import (
	"cmp"
	"context"
	"fmt"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Action is what comes next for a built job. The first four are make targets.
type Action string

// The actions.
const (
	Judge   Action = "judge"
	Fix     Action = "rework"
	Revise  Action = "revise"
	Discard Action = "discard"
	Flip    Action = "flip"
	Stop    Action = "stop"
)

// Facts is all that a decision rests on.
type Facts struct {
	Halted       bool
	Attempt      bool      // a rework is open
	Requested    bool      // a person has asked for a change
	Rejected     bool      // and it overran its scope
	Unmerged     bool      // the base conflicts with the branch
	Failed       bool      // a gate failed on the head
	Lasting      job.Cause // what to call that failure if no rework mends it
	Judged       bool      // every gate passed on the head
	OpenFindings int       // findings that no gate will raise
	Stuck        bool      // the last rework did not lower the number of blockers, in a recipe that stops for that
	Spent        int
	Budget       int
}

// Decide is the whole policy of the rework loop. A cause comes with a Stop that is not yet recorded.
func Decide(f Facts) (Action, job.Cause) {
	switch wrong := f.Failed || f.Unmerged; {
	case f.Rejected:
		return Discard, ""
	case f.Halted:
		return Stop, ""
	case f.Requested:
		return Revise, ""
	case f.Attempt:
		return Fix, ""
	case !wrong && !f.Judged:
		return Judge, ""
	case !wrong && f.OpenFindings == 0:
		return Flip, ""
	case f.Stuck:
		return Stop, job.Stuck
	case f.Spent < f.Budget:
		return Fix, ""
	}
	return Stop, cmp.Or(f.Lasting, job.BudgetExhausted)
}

// Decision is an action and the commits that it is about.
type Decision struct {
	Action     Action    `json:"action"`
	Slug       string    `json:"slug"`
	Range      string    `json:"range"`
	Checkpoint job.Stage `json:"checkpoint,omitempty"`
	Announced  bool      `json:"announced"` // steps are waiting for their review
}

// Goal is the decision as arguments for make.
func (d Decision) Goal() string {
	announced := pick.If(d.Announced, "yes", "")
	return fmt.Sprintf("%s at=%s/%s checkpoint=%s announced=%s", d.Action, d.Slug, d.Range, d.Checkpoint, announced)
}

// Next decides for one job, and records the halt if that is the decision.
func (r *Run) Next(ctx context.Context, slug string) (decision Decision, _ *Entry, err error) {
	e, err := r.Update(ctx, slug, func(e *Entry) error {
		j, err := r.Job(e)
		if err != nil {
			return err
		}
		facts := r.facts(e, j)
		action, cause := Decide(facts)
		decision = Decision{action, slug, e.rangeName(), e.Checkpoint, e.Announced != nil}
		if cause != "" {
			open := append(j.Halting(), e.OpenFindings...)
			verdict := job.Say(job.Fail, "%s %s: %s", text.Count(len(open), "blocker"), effort(e, cause), open[0].Summary)
			return r.Halt(ctx, e, open[0].Source, verdict.Because(cause))
		}
		if action == Stop || action == Flip {
			return nil
		}
		state := text.Digest(fmt.Sprint(decision, facts, len(e.Reworks)))
		if state == e.Decided { // make was asked for exactly this and nothing came of it, so a tool crashed or could not write
			decision.Action = Stop
			return r.Halt(ctx, e, e.Stage, r.NoVerdict(e))
		}
		e.Decided = state
		return nil
	})
	return decision, e, err
}

func (r *Run) facts(e *Entry, j *job.Job) Facts {
	facts := Facts{
		Halted: e.Halted(), Attempt: e.Attempt != nil, Rejected: e.Rejected, Requested: e.Requested, Unmerged: e.Unmerged,
		Judged: j.Judged != "", OpenFindings: len(e.OpenFindings), Spent: e.Spent(), Budget: r.Config.Rework.Max,
	}
	for _, gate := range j.Gates() {
		if verdict := j.Verdicts[gate]; verdict.Status == job.Fail {
			facts.Failed, facts.Lasting = true, cmp.Or(facts.Lasting, verdict.Lasting)
		}
	}
	if open := append(j.Halting(), e.OpenFindings...); e.StopsIfStuck && facts.Spent > 0 && len(open) > 0 {
		// A count from the checks says nothing about one from the evaluator.
		last := e.Reworks[len(e.Reworks)-1]
		facts.Stuck = last.Outcome != Asked && last.Gate == string(open[0].Source) && blockers(j) >= last.Blockers
	}
	return facts
}

func effort(e *Entry, cause job.Cause) string {
	switch {
	case cause == job.Stuck:
		return "left, and no fewer than a round earlier, so the generator is stuck"
	case e.Budget == job.Rounds: // the first round is no fix
		return "left after " + text.Count(e.Spent()+1, string(e.Budget))
	case e.Checkpoint != "":
		return fmt.Sprintf("left after %s and %s", e.Checkpoint, text.Count(e.Spent(), string(e.Budget)))
	}
	return "left after " + text.Count(e.Spent(), string(e.Budget))
}
