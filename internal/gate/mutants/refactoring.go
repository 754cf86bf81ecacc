package mutants

import (
	"context"
	"slices"

	"makegood/internal/gate/suite"
	"makegood/internal/job"
	"makegood/internal/mutate"
)

// SameSource reports whether the source differs only in comments and layout.
func (c Change) SameSource() bool {
	return len(c.opaque) == 0 && !c.movesFiles && sameCode(slices.Concat(c.source, c.others))
}

// SameTests says that of the code of the tests.
func (c Change) SameTests() bool { return sameCode(c.tests) }

func sameCode(edits []mutate.Change) bool {
	return !slices.ContainsFunc(edits, func(e mutate.Change) bool { return !mutate.SameCode(e.Path, e.Before, e.After) })
}

// Refactoring is a change that no new test needs, and that the old tests may hold all the same.
type Refactoring struct {
	change Change
	plan   mutate.Plan
}

// AsRefactoring plans a fault for every line that does something. It runs nothing.
func (c Change) AsRefactoring() Refactoring {
	plan := mutate.Faults(c.source, mutate.Thorough)
	for _, edit := range c.others {
		if !mutate.SameCode(edit.Path, edit.Before, edit.After) {
			plan.Unread = append(plan.Unread, edit.Path)
		}
	}
	for _, file := range slices.Concat(plan.Unread, c.opaque) {
		plan.Bare = append(plan.Bare, mutate.Place{Path: file})
	}
	return Refactoring{c, plan}
}

// Obstacle says why no run could show that the old tests hold the change, or is "".
func (r Refactoring) Obstacle() string {
	if len(r.plan.Bare) == 0 {
		return ""
	}
	return "no fault can be planted in " + listed(r.plan.Bare)
}

// Try passes if the tests, which pass on the head, catch every fault.
func (r Refactoring) Try(ctx context.Context, tests *suite.Suite, head suite.Head) (job.Verdict, error) {
	if len(r.plan.Sites) == 0 {
		return job.Say(job.Pass, "the tests pass, and the source changed only in comments, names, declarations or logging"), nil
	}
	t := newTrial(tests, head, r.change, mutate.Thorough)
	if err := t.run(ctx, r.plan.Sites); err != nil {
		return job.Verdict{}, err
	}
	faults := t.faults()
	verdict := job.Say(job.Pass, "the old tests hold the changed lines: %s", tally(faults))
	switch {
	case t.blind:
		return job.Say(job.Fail, blindness), nil
	case len(faults.Survivors) > 0:
		verdict = job.Say(job.Fail, "the old tests do not hold %s", listed(placesOf(t.with(escaped, survived))))
	case faults.Untried > 0:
		verdict = job.Say(job.Fail, "there was no time to see whether the old tests hold %s", listed(placesOf(t.with(untried))))
	case len(t.unsettled()) > 0:
		verdict = job.Say(job.Fail, "no fault in %s could be judged", listed(t.unsettled()))
	}
	verdict.Faults, verdict.Notes = faults, t.notes()
	return verdict, nil
}

// unsettled lists the lines in which every fault broke the build. Old code that no longer builds is no such fault: the change was needed.
func (t *trial) unsettled() []mutate.Place {
	settled := placesOf(t.with(caught, ranAway))
	return placesOf(slices.DeleteFunc(t.with(unjudged), func(m *mutant) bool {
		return m.Kind == mutate.Reverted || slices.Contains(settled, m.Place)
	}))
}
