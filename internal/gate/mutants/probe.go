package mutants

import (
	"context"
	"fmt"
	"slices"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/lang"
	"makegood/internal/mutate"
	"makegood/internal/pick"
	"makegood/internal/proc"
	"makegood/internal/project"
)

// probe is a test command that has been seen to pass without a fault.
type probe struct {
	command project.Command
	takes   time.Duration
}

// choose gives a part of the suite if that passes alone, and otherwise the whole.
func (t *trial) choose(ctx context.Context, part project.Command) (probe, error) {
	t.tests.Watch = nil
	if !t.isNamed() {
		return t.chooseUnnamed(ctx, part)
	}
	if part.Line == "" {
		return t.whole, nil
	}
	rev, err := t.tests.Repo.Revision(ctx, t.head.Commit)
	if err != nil {
		return probe{}, err
	}
	alone, err := t.tests.Run(ctx, rev, part)
	if len(t.failedIn(alone)) > 0 || len(alone.Report.With(lang.Passed)) == 0 {
		return t.whole, err
	}
	if len(alone.Report.Tests) >= len(t.head.Report.Tests) { // a survivor need not meet the same tests again
		return t.whole, err
	}
	return probe{part, seconds(alone.Seconds)}, err
}

func (t *trial) isNamed() bool { return len(t.steady) > 0 }

// chooseUnnamed has only the exit status to go by, and a formatter in the command would pass for a test that catches everything.
func (t *trial) chooseUnnamed(ctx context.Context, part project.Command) (probe, error) {
	if t.near.command.Line != "" {
		return t.whole, nil
	}
	files := map[string]string{}
	for _, edit := range t.change.source {
		if slices.ContainsFunc(t.mutants, func(m *mutant) bool { return m.Path == edit.Path }) {
			files[edit.Path] = mutate.Disarranged(edit.After)
		}
	}
	rev, err := t.compose(ctx, files)
	if err != nil {
		return probe{}, err
	}
	if part.Line != "" && part.Only == nil {
		if alone, err := t.tests.Run(ctx, rev, part); err != nil || alone.Passed() {
			return probe{part, seconds(alone.Seconds)}, err
		}
	}
	if time.Until(t.deadline) < 2*t.whole.takes {
		return probe{}, errNoTime
	}
	result, err := t.tests.Run(ctx, rev, t.whole.command)
	t.blind = err == nil && !result.Passed()
	return t.whole, err
}

// try plants faults, runs a probe, and gives the tests that caught them. With an error they are as they were.
func (t *trial) try(ctx context.Context, p probe, faults ...mutate.Fault) (outcome, []lang.TestResult, error) {
	if time.Until(t.deadline) < p.takes {
		return untried, nil, errNoTime
	}
	rev, err := t.plant(ctx, faults)
	if err != nil {
		return untried, nil, err
	}
	t.tests.Watch = t.watch(p)
	t.runs++
	result, err := t.tests.Run(ctx, rev, p.command)
	if err != nil {
		return untried, nil, err
	}
	seen, failed := t.read(p, result)
	if seen != caught || len(faults) > 1 || t.isBelieved(failed) {
		return seen, failed, nil
	}
	t.runs++
	if result, err = t.tests.Rerun(ctx, rev, p.command); err != nil {
		return untried, nil, err
	}
	again := result.Outcomes()
	for _, test := range failed {
		t.steady[test.Name] = again[test.Name] != lang.Passed
		t.proven[test.Name] = again[test.Name] == lang.Failed
	}
	seen, failed = t.read(p, result)
	return seen, failed, nil
}

// isBelieved reports whether one failure will do. An old test may be flaky, so the first time that it catches a fault it must do so twice.
// So must any test, where a change passes on nothing else.
func (t *trial) isBelieved(failed []lang.TestResult) bool {
	return t.depth != mutate.Thorough && (!t.isNamed() || slices.ContainsFunc(failed, func(test lang.TestResult) bool {
		_, changed := t.change.modes[test.File]
		return changed || t.proven[test.Name]
	}))
}

func (t *trial) read(p probe, result checkout.Result) (outcome, []lang.TestResult) {
	failed := t.failedIn(result)
	missed := pick.If(p.command.Line == t.whole.command.Line, survived, escaped)
	unloaded := slices.ContainsFunc(result.Report.Unloaded, func(file string) bool { return !slices.Contains(t.head.Report.Unloaded, file) })
	switch {
	case len(failed) > 0:
		return caught, failed
	case !result.Ended():
		return ranAway, nil
	case result.Command.Purpose != project.Test || unloaded:
		return unjudged, nil
	case result.Passed():
		return missed, nil
	case !t.isNamed():
		return caught, nil
	case len(result.Report.Tests) > 0: // what failed is a linter, a threshold or a test that fails anyway
		return missed, nil
	}
	return unjudged, nil
}

func (t *trial) failedIn(result checkout.Result) []lang.TestResult {
	return slices.DeleteFunc(result.Report.With(lang.Failed), func(test lang.TestResult) bool { return !t.steady[test.Name] })
}

// watch ends tests that a fault keeps looping or allocating.
func (t *trial) watch(p probe) func(context.Context) (context.Context, func()) {
	const grace = 10 * time.Second // the fault may have to be compiled
	// What has passed the nearest tests seldom loops, and is more likely to have met a busy machine.
	slowdown := pick.If[time.Duration](p.command.Line == t.near.command.Line, 3, 10)
	return func(ctx context.Context) (context.Context, func()) {
		ctx, end := context.WithCancelCause(ctx)
		limit := time.Now().Add(min(grace, t.budget/4) + slowdown*p.takes)
		go func() {
			ticks := time.NewTicker(100 * time.Millisecond)
			defer ticks.Stop()
			for range ticks.C {
				if ctx.Err() != nil || time.Now().After(limit) || proc.Memory(ctx)>>20 > int64(t.tests.MutantsMemory) {
					end(fmt.Errorf("ran away: %w", proc.ErrTimeout))
					return
				}
			}
		}()
		return ctx, func() { end(nil) }
	}
}
