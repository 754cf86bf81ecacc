package testfirst

import (
	"context"
	"maps"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// command runs the tests of a scope, and no more than that where it can.
func (p *prover) command(s scope) project.Command {
	if command := p.partFor(s); p.narrows && command.Line != "" {
		return command
	}
	return p.Command(project.Test)
}

// partFor has no Line if only the whole suite will do.
func (p *prover) partFor(s scope) project.Command {
	if len(s.files) == 0 {
		return project.Command{}
	}
	return p.suite.Part(slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		return slices.ContainsFunc(s.picked, func(test lang.TestResult) bool { return test.File == file })
	}), s.picked)
}

func (p *prover) headRevision() git.Revision { return p.commits[len(p.commits)-1].Revision }

// observe runs tests on a state. A result that goes against the claim counts only if it repeats.
func (p *prover) observe(
	ctx context.Context, claim string, on state, command project.Command, agrees func(checkout.Result) bool,
) (first, last checkout.Result, err error) {
	rev, err := p.revision(ctx, on, claim)
	if err != nil {
		return first, last, err
	}
	if first, err = p.suite.Run(ctx, rev, command); err != nil || first.Ended() && agrees(first) {
		return first, first, err
	}
	if first.Repeated && !first.Cached {
		return first, first, nil
	}
	if last, err = p.suite.Rerun(ctx, rev, command); err != nil {
		return first, last, err
	}
	return first, last, p.mustHaveEnded(claim, last)
}

func (p *prover) mustHaveEnded(claim string, result checkout.Result) error {
	switch {
	case result.TimedOut:
		hung := job.Say(job.Blocked, "the tests did not finish in %s, on a second try either", p.GateTimeout.Duration())
		return p.halt(result.Evidence(claim, false), hung.Then("find what hangs, or raise gate-timeout (THROUGHLINE_GATE_TIMEOUT)"))
	case result.Killed():
		return p.halt(result.Evidence(claim, false), result.WasKilled())
	}
	return nil
}

// isOld reports whether a failure is not held against the change.
func (p *prover) isOld() func(name string) bool {
	old := suite.Set(slices.Concat(p.onHead.Old, p.onBase.Failures()))
	return func(name string) bool { return old[name] || !p.whole && p.suite.IsKnown(name) }
}

// passes reads a result for a claim that the tests pass. Their names count for more than the exit status,
// which a linter or a threshold for coverage may decide when only a part of the suite is run.
func (p *prover) passes(s scope, result checkout.Result) bool {
	if result.Passed() {
		return true
	}
	if failures := result.Failures(); len(failures) > 0 {
		return len(slices.DeleteFunc(failures, p.isOld())) == 0
	}
	return s.heardIn(result) && s.ranEveryFreshTest(result)
}

func (s scope) ranEveryFreshTest(result checkout.Result) bool {
	own := s.own(result.Report.Tests)
	return !slices.ContainsFunc(s.fresh, func(name string) bool {
		return !slices.ContainsFunc(own, func(test lang.TestResult) bool { return isNamed(test, name) })
	})
}

// expectPass runs the tests of a scope on a state where they should pass.
func (p *prover) expectPass(ctx context.Context, claim string, on state, s scope) (job.Evidence, checkout.Result, error) {
	if s.shared {
		s = s.everything()
	}
	if maps.Equal(on, p.head) && p.whole && len(s.files) == 0 {
		return p.onHead.Evidence(claim, p.onHead.OK()), p.onHead.Result, nil
	}
	agrees := func(result checkout.Result) bool { return p.passes(s, result) }
	first, last, err := p.observe(ctx, claim, on, p.command(s), agrees)
	if err == nil && len(last.Failures()) == 0 && s.missesPicked(last) {
		return p.expectPass(ctx, claim, on, s.wholeFiles())
	}
	if err == nil && !agrees(last) && len(last.Failures()) == 0 {
		var formatted state
		if formatted, err = p.formatted(ctx, on, p.head); err == nil && !maps.Equal(formatted, on) {
			return p.expectPass(ctx, claim+", once formatted", formatted, s)
		}
	}
	evidence := last.Evidence(claim, agrees(last))
	if evidence.Holds && first.Ended() && !agrees(first) {
		evidence.Flaky = true
		p.note("the tests are flaky: two runs on " + last.Commit.Short() + " disagreed")
	}
	p.green[last.Commit] = last.Passed() && !p.narrows
	return evidence, last, err
}

// failure is what was seen where tests should fail.
type failure struct {
	job.Evidence
	scope scope
	tests []lang.TestResult // none if they did not build or load, or have no names
}

// fails reads a result for a claim that the scope's own tests fail. A failure elsewhere shows nothing.
func (p *prover) fails(s scope, result checkout.Result) (failed []lang.TestResult, holds bool) {
	if result.Passed() {
		return nil, false
	}
	neverGreen := suite.Set(slices.Concat(p.onHead.Old, p.onHead.FlakyTests, p.onBase.FlakyTests))
	failed = slices.DeleteFunc(s.own(result.Report.With(lang.Failed)), func(test lang.TestResult) bool { return neverGreen[test.Name] })
	unloaded := slices.ContainsFunc(result.Report.Unloaded, func(file string) bool {
		return !neverGreen[file] && (len(s.files) == 0 || slices.Contains(s.files, file))
	})
	if len(result.Failures()) > 0 {
		return failed, len(failed) > 0 || unloaded
	}
	// Something other than a test failed. That is a build or a crash, unless the tests were all seen to end.
	return nil, !s.heardIn(result) || !s.ranEveryFreshTest(result)
}

// expectFailure runs the tests of a scope on a state where they should fail.
func (p *prover) expectFailure(ctx context.Context, claim string, on state, s scope) (failure, error) {
	if p.onHead.Named() && len(s.listed) == 0 && !s.heardIn(p.onHead.Result) { // only helpers, whose tests are elsewhere
		s = s.everything()
	}
	agrees := func(result checkout.Result) bool { _, holds := p.fails(s, result); return holds }
	first, last, err := p.observe(ctx, claim, on, p.command(s), agrees)
	seen := failure{Evidence: last.Evidence(claim, false), scope: s}
	seen.tests, seen.Holds = p.fails(s, last)
	switch {
	case err != nil:
		return seen, err
	case len(s.picked) > 0 && (!seen.Holds || len(last.Failures()) == 0): // some runners fail when they find no test
		return p.expectFailure(ctx, claim, on, s.wholeFiles())
	case !seen.Holds && len(s.files) > 0 && (s.shared || len(s.listed) < len(s.files)):
		return p.expectFailure(ctx, claim, on, s.everything())
	case !seen.Holds:
		p.passedUnexpectedly = true
		return seen, nil
	case first.Ended() && !first.Cached && !agrees(first):
		return seen, p.haltForLuck(seen.Evidence, last, "passed and then failed")
	case last.Repeated || p.holdsNewTest(seen):
		return seen, nil
	case p.job.Step != nil && p.job.Run != "":
		// No document is done on a step's word, so the second look need not keep its reviewer waiting.
		p.once = append(p.once, func(ctx context.Context) { _, _ = p.failsAgain(ctx, on, seen, last) })
		return seen, nil
	}
	return p.failsAgain(ctx, on, seen, last)
}

func (p *prover) holdsNewTest(seen failure) bool {
	if !p.whole {
		return len(among(seen.tests, seen.scope.added)) > 0
	}
	before := p.onBase.Outcomes()
	return slices.ContainsFunc(seen.tests, func(test lang.TestResult) bool { return before[test.Name] == "" })
}

// failsAgain keeps one flake from carrying a test that needs nothing.
func (p *prover) failsAgain(ctx context.Context, on state, seen failure, first checkout.Result) (failure, error) {
	rev, err := p.revision(ctx, on, seen.Claim)
	if err != nil {
		return seen, err
	}
	if known, err := p.suite.Run(ctx, rev, first.Command); err != nil || known.Repeated { // for another claim about the same tree
		return seen, err
	}
	again, err := p.suite.Rerun(ctx, rev, first.Command)
	if err == nil {
		err = p.mustHaveEnded(seen.Claim, again)
	}
	if err != nil {
		return seen, err
	}
	failed, holds := p.fails(seen.scope, again)
	before := byTestName(seen.tests)
	seen.tests = slices.DeleteFunc(failed, func(test lang.TestResult) bool { return before[test.Name].Name == "" })
	if !holds || len(before) > 0 && len(seen.tests) == 0 {
		return seen, p.haltForLuck(seen.Evidence, again, "failed and then passed")
	}
	first.Repeated = true
	return seen, p.suite.Remember(first)
}

func (p *prover) haltForLuck(evidence job.Evidence, result checkout.Result, how string) error {
	evidence.Holds, evidence.Flaky = false, true
	p.suite.Forget(result)
	return p.halt(evidence, job.Say(job.Blocked, "the tests %s on %s, so their failing proves nothing", how, result.Commit.Short()).
		Then("mend the flaky test, then run the gate again"))
}
