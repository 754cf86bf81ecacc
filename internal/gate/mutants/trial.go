package mutants

import (
	"context"
	"errors"
	"slices"
	"time"

	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/mutate"
	"makegood/internal/project"
)

// outcome is how far a fault has got.
type outcome int

const (
	untried  outcome = iota
	escaped          // the nearest tests pass with it, and the others have not been run
	survived         // the whole suite does
	caught
	unjudged // the code does not build, or the tests do not start
	ranAway  // the tests had to be ended
	hidden   // it is in code that can be switched off unnoticed
)

// mutant is a fault, and those that could stand in for it.
type mutant struct {
	mutate.Fault
	spares  []mutate.Fault
	outcome outcome
}

// trial plants faults on one head.
type trial struct {
	tests  *suite.Suite
	head   suite.Head
	change Change
	depth  mutate.Depth
	steady map[string]bool // the tests whose failing counts
	proven map[string]bool // those that have failed twice on one fault

	budget      time.Duration
	deadline    time.Time
	near, whole probe
	blind       bool // no failure could be put down to a fault
	mutants     []*mutant
	planted     map[mutate.Fault]git.Revision // the commit that holds just that fault
	runs        int
}

func newTrial(tests *suite.Suite, head suite.Head, change Change, depth mutate.Depth) *trial {
	t := &trial{
		tests: tests, head: head, change: change, depth: depth,
		steady: map[string]bool{}, proven: map[string]bool{}, planted: map[mutate.Fault]git.Revision{},
	}
	t.whole = probe{tests.Command(project.Test), seconds(head.Seconds)}
	// A file that does not load on the base either may keep the runner from starting any other.
	if rest := tests.TestsOf(filesOf(head.Report.With(lang.Passed))); len(head.Report.Unloaded) > 0 && rest.Line != "" {
		t.whole.command = rest
	}
	for _, test := range head.Report.With(lang.Passed) {
		t.steady[test.Name] = !slices.Contains(head.FlakyTests, test.Name)
	}
	if t.budget = tests.MutantsTime.Duration(); t.budget == 0 {
		t.budget = max(time.Minute, t.whole.takes)
	}
	return t
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

var errNoTime = errors.New("the time for planting faults is up")

// run ends early, with no error, when the time is up.
func (t *trial) run(ctx context.Context, sites [][]mutate.Fault) error {
	for _, site := range sites {
		t.mutants = append(t.mutants, &mutant{Fault: site[0], spares: site[1:]})
	}
	t.deadline = time.Now().Add(t.budget)
	bounded, cancel := context.WithDeadline(ctx, t.deadline)
	defer cancel()
	defer func() { t.tests.Watch = nil }()
	err := t.tryAll(bounded)
	if ctx.Err() == nil && (errors.Is(err, errNoTime) || bounded.Err() != nil) {
		return nil
	}
	return err
}

func (t *trial) tryAll(ctx context.Context) (err error) {
	if t.near, err = t.choose(ctx, t.change.nearest(t.tests.Project, t.head.Report.With(lang.Passed))); err != nil || t.blind {
		return err
	}
	if err := t.tryEach(ctx, func() bool { return false }); err != nil || t.isHeld() || t.depth == mutate.Thorough {
		return err
	}
	// Honest tests too can miss the one fault of each line. Before they are said to catch nothing, they get all.
	for _, m := range t.mutants {
		for _, spare := range m.spares {
			t.mutants = append(t.mutants, &mutant{Fault: spare})
		}
		m.spares = nil
	}
	return t.tryEach(ctx, t.isHeld)
}

func (t *trial) isHeld() bool { return len(t.with(caught, ranAway)) > 0 }

func (t *trial) with(outcomes ...outcome) []*mutant {
	return slices.DeleteFunc(slices.Clone(t.mutants), func(m *mutant) bool { return !slices.Contains(outcomes, m.outcome) })
}

// tryEach gives each fault the nearest tests, until there is enough, and those that escape the rest.
func (t *trial) tryEach(ctx context.Context, enough func() bool) error {
	for len(t.with(untried)) > 0 {
		for i := 0; i < len(t.mutants); i++ { // it grows
			m := t.mutants[i]
			if m.outcome != untried {
				continue
			}
			if enough() {
				t.mutants = t.with(escaped, survived, caught, unjudged, ranAway)
				break
			}
			if err := t.tryNear(ctx, i); err != nil {
				return err
			}
			if !t.isTimeForWhole() {
				continue
			}
			if err := t.tryWhole(ctx); err != nil {
				return err
			}
		}
		if err := t.tryWhole(ctx); err != nil {
			return err
		}
		for _, m := range t.with(hidden) {
			if !t.hides(m) {
				m.outcome = untried
			}
		}
	}
	return nil
}

// isTimeForWhole keeps faults that an old test would catch from being listed for want of time.
// A suite that would take much of the time waits until every fault has met the nearest tests.
func (t *trial) isTimeForWhole() bool {
	const batch = 4
	return t.whole.takes < t.budget/10 && (len(t.with(escaped)) >= batch || time.Until(t.deadline) < t.budget/3)
}

func (t *trial) hides(m *mutant) bool {
	return slices.ContainsFunc(t.mutants, func(other *mutant) bool {
		return (other.outcome == escaped || other.outcome == survived) && other.Hides(m.Fault)
	})
}

func (t *trial) tryNear(ctx context.Context, i int) (err error) {
	m := t.mutants[i]
	if t.hides(m) { // one survivor says it all
		m.outcome = hidden
		return nil
	}
	if m.outcome, _, err = t.try(ctx, t.near, m.Fault); m.outcome == unjudged && len(m.spares) > 0 {
		t.mutants = slices.Insert(t.mutants, i+1, &mutant{Fault: m.spares[0], spares: m.spares[1:]})
		m.spares = nil
	}
	return err
}

// tryWhole plants all that escaped at once, since most of them survive. If tests then fail, each fault meets just those.
func (t *trial) tryWhole(ctx context.Context) error {
	for left := t.with(escaped); len(left) > 0; left = t.with(escaped) {
		var faults []mutate.Fault
		var together []*mutant
		for _, m := range left {
			if _, overlaps := mutate.Plant(append(slices.Clip(faults), m.Fault)...); len(overlaps) == 0 && !sharesLine(faults, m.Fault) {
				faults, together = append(faults, m.Fault), append(together, m)
			}
		}
		seen, failed, err := t.try(ctx, t.whole, faults...)
		switch {
		case err != nil:
		case seen == survived || len(together) == 1 && len(failed) == 0:
			for _, m := range together {
				m.outcome = seen
			}
		default:
			err = t.tryApart(ctx, together, failed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Two faults in one line may cancel out.
func sharesLine(faults []mutate.Fault, fault mutate.Fault) bool {
	return slices.ContainsFunc(faults, func(other mutate.Fault) bool { return other.Place == fault.Place })
}

func (t *trial) tryApart(ctx context.Context, together []*mutant, failed []lang.TestResult) error {
	suspected, err := t.choose(ctx, t.tests.TestsOf(filesOf(failed)))
	if err != nil {
		return err
	}
	if len(failed) > 0 && t.whole.takes < 3*t.near.takes { // old tests matter here, and cost little more
		t.near = t.whole
	}
	before := len(t.with(escaped))
	for _, m := range together {
		seen, _, err := t.try(ctx, suspected, m.Fault)
		if err != nil {
			return err
		}
		m.outcome = seen
	}
	if len(t.with(escaped)) == before { // it was a flake, or it takes two faults
		for _, m := range together {
			m.outcome = survived
		}
	}
	return nil
}
