package record

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Action is what comes next for a built job. The first three are make targets.
type Action string

// The actions.
const (
	Judge   Action = "judge"
	Fix     Action = "rework"
	Discard Action = "discard"
	Flip    Action = "flip"
	Stop    Action = "stop"
)

// Facts is all that a decision rests on.
type Facts struct {
	Halted       bool
	Attempt      bool        // a rework is open
	Rejected     bool        // and it overran its scope
	Unmerged     bool        // the base conflicts with the branch
	Failed       []job.Stage // gates that failed on the head
	Judged       bool        // every gate passed on the head
	OpenFindings int         // findings that no gate will raise
	Stuck        bool        // the last rework did not lower the number of blockers, in a recipe that stops for that
	Spent        int
	Budget       int
}

// Decide is the whole policy of the rework loop. A cause comes with a Stop that is not yet recorded.
func Decide(f Facts) (Action, job.Cause) {
	switch wrong := len(f.Failed) > 0 || f.Unmerged; {
	case f.Rejected:
		return Discard, ""
	case f.Halted:
		return Stop, ""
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
	case slices.ContainsFunc(f.Failed, func(gate job.Stage) bool { return strings.HasPrefix(string(gate), string(job.Checks)) }):
		return Stop, job.RedChecks
	}
	return Stop, job.BudgetExhausted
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
	return fmt.Sprintf("%s at=%s/%s checkpoint=%s announced=%s", d.Action, d.Slug, d.Range, d.Checkpoint, pick.If(d.Announced, "yes", ""))
}

// Next decides for one job, and records the halt if that is the decision.
func (r *Run) Next(ctx context.Context, slug string) (decision Decision, _ *Entry, err error) {
	e, err := r.update(ctx, slug, func(e *Entry) error {
		j, err := r.Job(e)
		if err != nil {
			return err
		}
		facts := Facts{
			Halted: e.Halted(), Attempt: e.Attempt != nil, Rejected: e.Rejected, Unmerged: e.Unmerged,
			Failed: slices.DeleteFunc(j.Stages(), func(stage job.Stage) bool { return j.Verdicts[stage].Status != job.Fail }),
			Judged: r.judged(e), OpenFindings: len(e.OpenFindings), Spent: e.spent(), Budget: r.Config.Rework.Max,
		}
		open := append(j.Halting(), e.OpenFindings...)
		// A count from the checks says nothing about one from the evaluator.
		if n := len(e.Reworks); e.Recipe == job.TaskRecipe && facts.Spent > 0 && len(open) > 0 {
			facts.Stuck = !e.Reworks[n-1].Asked() && e.Reworks[n-1].Gate == string(open[0].Source) && len(open) >= e.Reworks[n-1].Blockers
		}
		action, cause := Decide(facts)
		decision = Decision{action, slug, e.rangeName(), e.Checkpoint, e.Announced != nil}
		if cause != "" {
			return r.halt(ctx, e, open[0].Source, job.Say(job.Fail, "%s %s: %s", text.Count(len(open), "blocker"), effort(e, cause), open[0].Summary).Because(cause))
		}
		// Make was asked for exactly this and nothing came of it, so a tool crashed or could not write.
		if state := text.Digest(fmt.Sprint(decision, facts, len(e.Reworks))); action != Stop && action != Flip {
			if state == e.Decided {
				decision.Action = Stop
				return r.halt(ctx, e, e.Stage, r.noVerdict(e))
			}
			e.Decided = state
		}
		return nil
	})
	return decision, e, err
}

func effort(e *Entry, cause job.Cause) string {
	switch {
	case cause == job.Stuck:
		return "left, and no fewer than a round earlier, so the generator is stuck"
	case e.Recipe == job.TaskRecipe:
		return "left after " + text.Count(e.spent()+1, "round")
	case e.Recipe == job.PlanRecipe:
		return fmt.Sprintf("left after %s and %s", e.Checkpoint, text.Count(e.spent(), "repair"))
	}
	return "left after " + text.Count(e.spent(), "rework")
}

func (r *Run) noVerdict(e *Entry) job.Verdict {
	return job.Say(job.Blocked, "the stage %s ended without a verdict", e.Stage).Then("read what it printed, and %s", r.Path("make.log"))
}
