package testfirst

import (
	"context"
	"errors"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/pick"
	"makegood/internal/project"
)

const orSayWhy = "If the change has no new behaviour, say so in a commit message line: `Test-First: skipped, <why>`"

func (p *prover) thereIsSomethingToProve(ctx context.Context) error {
	hasRed := p.cycles[len(p.cycles)-1].red != nil
	source := p.differing(nil, p.head, is(project.Source))
	switch {
	case !hasRed && len(source) == 0:
		return job.Say(job.Skip, "no source file changed").Err()
	case p.anyOrder && !p.waived() && len(p.newTests(nil, p.head)) == 0:
		return p.unlessItMends(ctx, job.Say(job.Fail, "%s changed, but no test did", names(source)).
			Then("Add a test that fails without the change. "+orSayWhy))
	case p.anyOrder && p.needsProof() && len(p.newTests(nil, p.head)) == 0:
		p.leaveToReviewer()
	case !p.anyOrder && !p.waived() && !hasRed:
		return p.unlessItMends(ctx, job.Say(job.Fail, "%s changed, but there is no `test(failing):` commit", names(source)).
			Then("Commit the failing test first, with a subject that starts `test(failing):`, then the code. "+orSayWhy))
	}
	for _, c := range p.proving() {
		if len(p.newTests(p.before(*c.red), p.of[c.red.Commit])) == 0 {
			return job.Say(job.Fail, "the red commit %s adds or changes no test", c.red.Commit.Short()).
				Then("Redo it with the failing test in it. If it does hold a test, add the file to `test-files` in makegood.toml").Err()
		}
	}
	switch {
	case p.Command(project.Test).Line != "":
		return nil
	case p.AllowEmpty:
		return job.Say(job.Skip, "there is no test command, and allow-empty is set").Err()
	}
	return job.Say(job.Blocked, "there is no test command").Then(`name it: test = "..." in makegood.toml, or CI_CHECKS_TEST_CMD`).Err()
}

// unlessItMends lets an old test that goes from failing to passing prove a change, as a new one would.
func (p *prover) unlessItMends(ctx context.Context, unproven job.Verdict) error {
	// In a run, no test fails on the base unless it is known to.
	if p.Command(project.Test).Line == "" || p.job.Run != "" && len(p.KnownFailures) == 0 {
		return p.unlessOldTestsHoldIt(unproven)
	}
	rev, err := p.suite.BaseRevision(ctx, p.job.Base)
	if err != nil {
		return err
	}
	if base, err := p.suite.Base(ctx, rev); err != nil || len(base.Failures()) == 0 {
		return errors.Join(p.unlessOldTestsHoldIt(unproven), ctx.Err())
	}
	if !p.whole {
		if err := p.runBothEnds(ctx); err != nil {
			return err
		}
	}
	mended, err := p.stillFailOn(ctx, rev, p.mended())
	if err != nil {
		return err
	}
	if len(mended) == 0 {
		return p.unlessOldTestsHoldIt(unproven)
	}
	// It is the code that must have mended them, so they run as the base has them.
	restored := p.withTestsOf(nil, p.head)
	evidence, result, err := p.expectPass(ctx, "tests that fail on the base pass on the new code", restored, scopeOfTests(mended))
	outcomes := result.Outcomes()
	mended = slices.DeleteFunc(mended, func(test lang.TestResult) bool { return outcomes[test.Name] != lang.Passed })
	evidence.Holds = len(mended) > 0
	p.turned = append(p.turned, turn{p.job.Head, mended})
	return p.settle(evidence, err, unproven)
}

// mended lists the tests that pass on the head, and on the base failed or were in a file that did not load.
func (p *prover) mended() []lang.TestResult {
	failed := suite.Set(p.onBase.Failures())
	return slices.DeleteFunc(p.onHead.Report.With(lang.Passed), func(test lang.TestResult) bool {
		return !failed[test.Name] && !failed[test.File] || slices.Contains(p.onHead.FlakyTests, test.Name)
	})
}

// stillFailOn runs tests on the base after they have passed on the head, since it may be the machine that was mended meanwhile.
func (p *prover) stillFailOn(ctx context.Context, base git.Revision, tests []lang.TestResult) ([]lang.TestResult, error) {
	if len(tests) == 0 {
		return nil, nil
	}
	result, err := p.suite.Rerun(ctx, base, p.command(scopeOfTests(tests)))
	failed := suite.Set(result.Failures())
	return slices.DeleteFunc(tests, func(test lang.TestResult) bool { return !failed[test.Name] && !failed[test.File] }), err
}

// headPasses runs a step's own tests, if they can be run alone, and otherwise the whole suite on both ends.
func (p *prover) headPasses(ctx context.Context) error {
	if p.whole {
		return nil
	}
	if p.job.Step != nil {
		if done, err := p.ownTestsPass(ctx); done || err != nil {
			return err
		}
	}
	return p.runBothEnds(ctx)
}

var makeThemPass = job.Say(job.Fail, "the tests fail on the head").
	Then("Make them pass by changing the code, and commit all of it: only committed files are run")

// ownTestsPass is done unless the whole suite must settle it.
func (p *prover) ownTestsPass(ctx context.Context) (done bool, err error) {
	const claim = "the step's own tests pass"
	s, err := p.scopeOf(ctx, nil, p.head)
	if err != nil {
		return false, err
	}
	if len(s.files) == 0 && !s.shared && !p.needsProof() {
		p.narrows = p.TestOnly != "" || p.TestReport == "" && p.jobBase(ctx).Named()
		return p.narrows, nil
	}
	if p.partFor(s).Line == "" {
		return false, nil
	}
	result, err := p.runAlone(ctx, claim, s)
	failing := slices.DeleteFunc(result.Failures(), p.isOld())
	named := s.heardIn(result)
	if err != nil || !named && (result.Command.Only != nil || !result.Passed()) || !p.passes(s, result) && len(failing) == 0 {
		return false, err
	}
	p.narrows = true
	p.onHead = suite.Head{Result: result, Failing: failing, Old: slices.DeleteFunc(result.Failures(), func(name string) bool {
		return slices.Contains(failing, name)
	})}
	return true, p.settle(result.Evidence(claim, len(failing) == 0), nil, makeThemPass)
}

// runAlone runs a part of the suite on the head.
func (p *prover) runAlone(ctx context.Context, claim string, s scope) (checkout.Result, error) {
	agrees := func(result checkout.Result) bool { return p.passes(s, result) }
	_, result, err := p.observe(ctx, claim, p.head, p.partFor(s), agrees)
	if err == nil && len(result.Failures()) == 0 && s.missesPicked(result) {
		return p.runAlone(ctx, claim, s.wholeFiles())
	}
	return result, err
}

// jobBase is the whole suite on the job's base, as far as it is known without a run.
func (p *prover) jobBase(ctx context.Context) checkout.Result {
	if p.job.Step == nil {
		return p.onBase
	}
	return p.suite.KnownBase(ctx)
}

func (p *prover) runBothEnds(ctx context.Context) error {
	if err := p.baseIsKnown(ctx); err != nil {
		return err
	}
	const claim = "the head passes"
	err := p.hearHead(ctx, p.job.Base)
	if err == nil && len(p.onHead.Failing) == 0 {
		err = p.mustHaveEnded(claim, p.onHead.Result)
	}
	if p.onHead.Flaky {
		p.note("the tests are flaky: two runs on " + p.job.Head.Short() + " disagreed")
	}
	evidence := p.onHead.Evidence(claim+pick.If(len(p.onHead.Old) > 0, ", but for what already fails on the base", ""), p.onHead.OK())
	if p.untested && p.onHead.LacksTool() {
		return p.settle(evidence, err, p.onHead.MissingTool())
	}
	if err := p.settle(evidence, err, makeThemPass); err != nil {
		return err
	}
	return p.testsPassAlone(ctx)
}

func (p *prover) hearHead(ctx context.Context, base git.Hash) (err error) {
	p.onHead, err = p.suite.Head(ctx, p.headRevision(), base)
	p.whole = true
	p.narrows = p.TestOnly != "" || p.onHead.Named() && p.TestReport == ""
	p.green[p.job.Head] = p.onHead.Passed()
	return err
}

// baseIsKnown holds if the base is green, or names the tests in which it is not.
func (p *prover) baseIsKnown(ctx context.Context) error {
	rev, err := p.suite.BaseRevision(ctx, p.job.Base)
	if err != nil {
		return err
	}
	if p.onBase, err = p.suite.Base(ctx, rev); err != nil {
		return err
	}
	evidence := p.onBase.Evidence("the base was green", p.onBase.Passed())
	if err := p.mustHaveEnded(evidence.Claim, p.onBase); err != nil {
		return err
	}
	if failures := p.onBase.Failures(); len(failures) > 0 {
		evidence.Claim, evidence.Holds = "the base fails only in "+suite.Names(failures), true
	} else if !evidence.Holds {
		_, tested, err := p.Contents(ctx, p.job.Base)
		if err != nil {
			return err
		}
		if !tested {
			p.untested = true
			evidence.Claim, evidence.Holds = "the base has no tests yet", true
		}
	}
	if p.onBase.LacksTool() {
		return p.settle(evidence, nil, p.onBase.MissingTool())
	}
	return p.settle(evidence, nil, job.Say(job.Blocked, "the tests already fail on the base, so a failure shows nothing about this change").
		Then("make the base pass in a fresh checkout; if that lacks dependencies or ignored files, set `setup` or `copy` in makegood.toml"))
}

// testsPassAlone gives up running parts of the suite if the changed tests fail that way on the head, since that would prove anything.
func (p *prover) testsPassAlone(ctx context.Context) error {
	s, err := p.scopeOf(ctx, nil, p.head)
	if err != nil || !p.narrows || p.partFor(s).Line == "" {
		return err
	}
	alone, err := p.runAlone(ctx, "the changed tests pass alone", s)
	p.narrows = p.passes(s, alone) && (s.heardIn(alone) || !s.heardIn(p.onHead.Result))
	return err
}
