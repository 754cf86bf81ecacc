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
	"makegood/internal/pick"
	"makegood/internal/project"
)

func (p *prover) redsWereRed(ctx context.Context) error {
	for _, c := range p.proving() {
		name := c.red.Commit.Short()
		red := p.of[c.red.Commit]
		s, err := p.scopeOf(ctx, p.before(*c.red), red)
		if err != nil {
			return err
		}
		claim := "the red commit " + name + " fails"
		seen, err := p.expectFailure(ctx, claim, red, s)
		if err == nil && seen.Holds && len(seen.tests) == 0 { // it may be only the layout that fails
			var formatted state
			if formatted, err = p.formatted(ctx, red, p.of[c.last().Commit]); err == nil && !maps.Equal(formatted, red) {
				seen, err = p.expectFailure(ctx, claim+", once formatted", formatted, s)
			}
		}
		p.reds[c.red.Commit] = seen
		unneeded := job.Say(job.Fail, "the tests pass on the red commit %s, so its test did not need the code that follows", name).
			Then("Redo that commit with a test that fails until the code is written, and keep the code out of it")
		if seen.Exit != 0 {
			unneeded.Reason = "the red commit " + name + " fails, but not in a test of its own that the code then makes pass"
		}
		if err := p.settle(seen.Evidence, err, unneeded); err != nil {
			return err
		}
	}
	return nil
}

// greensAreGreen runs each red commit's tests, as first written, on the code that followed.
func (p *prover) greensAreGreen(ctx context.Context) error {
	for _, c := range p.proving() {
		name := c.red.Commit.Short()
		seen := p.reds[c.red.Commit]
		own := seen.scope
		own.shared = len(own.files) == 0 // other tests that its data or helpers serve are run on the head
		ran := func(result checkout.Result) bool { _, unpassed := p.turnedIn(seen, result); return len(unpassed) == 0 }
		later, err := p.onLaterSource(ctx, c, c.red.Commit, own, "the tests as committed in "+name+" pass on the code that followed", ran)
		if err == nil && !later.Holds {
			var red state
			if red, err = p.carry(ctx, c.red.Commit, p.job.Head); err == nil {
				later.Diff, err = p.diff(ctx, red, p.head, p.changedTests(p.withTestsOf(red, p.head), p.head))
			}
		}
		bent := job.Say(job.Fail, "the tests of %s were changed afterwards, and as first written they fail", name).
			Then("Restore them and make the code satisfy them. "+
				"If a test itself was wrong, say so in a commit message line: `Test-Change: %s <why>`", name)
		if err != nil || !later.Holds {
			return p.settle(later.Evidence, err, bent)
		}
		if err := p.settleTurn(later.Evidence, seen, later.result, c.red.Commit); err != nil {
			return err
		}
	}
	return nil
}

// settleTurn holds that the tests which failed have not merely stopped failing: they ran, and passed.
func (p *prover) settleTurn(evidence job.Evidence, red failure, green checkout.Result, commit git.Hash) error {
	turned, unpassed := p.turnedIn(red, green)
	if len(turned) > 0 {
		p.turned = append(p.turned, turn{commit, turned})
	}
	evidence.Holds = len(unpassed) == 0
	return p.settle(evidence, nil, job.Say(job.Fail, "%s never passed: the tests are skipped or cut short, so they do not really run",
		suite.Names(unpassed)).Then("%s", makeThemRun))
}

const makeThemRun = "Make the test command reach them: " +
	"look for a skip, an early exit, a narrowed test target or a file that the runner does not collect"

// turnedIn sorts the tests that a failure was about by whether they pass in a later result. Without names it gives neither.
func (p *prover) turnedIn(red failure, green checkout.Result) (turned []lang.TestResult, unpassed []string) {
	passed := red.scope.own(green.Report.With(lang.Passed))
	if len(red.tests) == 0 { // they did not build or load, so each new one was red
		if !red.scope.heardIn(green) && !p.shouldHear(red.scope) {
			return nil, nil
		}
		if len(red.scope.fresh) > 0 {
			passed = among(passed, red.scope.fresh)
		}
		if len(passed) == 0 {
			return nil, pick.If(len(red.scope.fresh) > 0, red.scope.fresh, red.scope.files)
		}
		return passed, nil
	}
	outcomes, families := green.Outcomes(), map[string]bool{}
	for _, test := range passed {
		families[suite.Family(test)] = true
	}
	isOld := p.isOld()
	for _, test := range red.tests {
		switch outcome := outcomes[test.Name]; {
		case outcome == lang.Passed:
			turned = append(turned, test)
		case outcome == "" && families[suite.Family(test)]: // its parameters came from the code
			turned = append(turned, passed[slices.IndexFunc(passed, func(t lang.TestResult) bool { return suite.Family(t) == suite.Family(test) })])
		case outcome != lang.Failed || !isOld(test.Name):
			unpassed = append(unpassed, test.Name)
		}
	}
	if len(turned) == 0 {
		return nil, namesOf(red.tests)
	}
	return turned, unpassed
}

// shouldHear reports whether the scope's tests are in a language whose runner is heard.
func (p *prover) shouldHear(s scope) bool {
	languages := p.languagesHeard()
	return slices.ContainsFunc(s.listed, func(file string) bool { return languages[lang.Of(file)] })
}

// laterRun is earlier tests on later source.
type laterRun struct {
	job.Evidence
	result checkout.Result
	source git.Hash
}

// onLaterSource runs the tests of commit on the cycle's last source and, unless they pass there and are enough, on the head's.
// Beside those of the scope, it runs every test that has been changed since.
func (p *prover) onLaterSource(
	ctx context.Context, c cycle, commit git.Hash, s scope, claim string, enough func(checkout.Result) bool,
) (later laterRun, err error) {
	for _, later.source = range slices.Compact([]git.Hash{c.last().Commit, p.job.Head}) {
		if c.red != nil && later.source == c.red.Commit && later.source != p.job.Head {
			continue // no code followed it in its cycle
		}
		tests, err := p.carry(ctx, commit, later.source)
		if err != nil {
			return later, err
		}
		mixed := p.withTestsOf(tests, p.of[later.source])
		since, err := p.scopeOf(ctx, p.of[later.source], mixed)
		if err != nil {
			return later, err
		}
		later.Evidence, later.result, err = p.expectPass(ctx, claim, mixed, s.with(since))
		if err != nil || later.Holds && enough(later.result) {
			return later, err
		}
	}
	return later, nil
}

func (p *prover) testsNeedTheCode(ctx context.Context) error {
	if !p.needsProof() || len(p.turned) > 0 && len(p.newTests(nil, p.head)) == 0 {
		return nil
	}
	if p.lastRedShowsIt() {
		red := p.cycles[len(p.cycles)-1].red.Commit.Short()
		claim := "the head's tests need the new code: they are those of " + red + ", which failed on source that was green"
		return p.settle(job.Evidence{Claim: claim, Holds: true}, nil, job.Verdict{})
	}
	tests := p.changedTests(nil, p.head)
	mixed := p.with(nil, p.head, tests)
	// The base would not even compile a module that it does not declare.
	for _, test := range tests {
		if file := (part{path: test.path}); test.inline && !p.original[file].exists() {
			mixed = p.with(p.head, nil, []part{file})
		}
	}
	s, err := p.scopeOf(ctx, nil, p.head)
	if err != nil {
		return err
	}
	seen, err := p.expectFailure(ctx, "the head's tests fail on the base's source", mixed, s)
	if err == nil && !seen.Holds {
		seen, err = p.onceListed(ctx, mixed, seen)
	}
	unneeded := job.Say(job.Fail, "the tests pass on the base's source too, so none of them needs the change").
		Then("Add a test that fails without the change, and see that it is not skipped in a fresh checkout. " + orSayWhy)
	switch {
	case err == nil && !seen.Holds && p.anyOrder && p.waived():
		p.leaveToReviewer()
		return nil
	case err == nil && !seen.Holds && len(p.mended()) > 0:
		return p.unlessItMends(ctx, unneeded)
	case err == nil && !seen.Holds && p.unlessOldTestsHoldIt(unneeded) == nil:
		return nil
	case err != nil || !seen.Holds || len(p.turned) > 0:
		return p.settle(seen.Evidence, err, unneeded)
	}
	return p.settleTurn(seen.Evidence, seen, p.onHead.Result, p.job.Head)
}

// onceListed tries again where a build file lists the tests by name. A red commit's
// version of it is preferred, since the head's may fail for listing new source.
func (p *prover) onceListed(ctx context.Context, mixed state, seen failure) (failure, error) {
	from := p.head
	if proving := p.proving(); len(proving) > 0 {
		from = p.of[proving[0].red.Commit]
	}
	manifests, err := p.listingNewTests(ctx, from)
	if err != nil || len(manifests) == 0 {
		return seen, err
	}
	return p.expectFailure(ctx, seen.Claim+", once "+names(manifests)+" lists them", p.with(mixed, from, manifests), seen.scope)
}

// redsFailedByTheirTests looks again at each red commit that also changes source. With
// one cycle, testsNeedTheCode answers; with more, an honest one would cover for the rest.
func (p *prover) redsFailedByTheirTests(ctx context.Context) error {
	proving := p.proving()
	for _, c := range proving {
		before, red := p.before(*c.red), p.of[c.red.Commit]
		source := p.differing(before, red, is(project.Source))
		if len(proving) == 1 || len(source) == 0 {
			continue
		}
		name := c.red.Commit.Short()
		claim := "the tests of " + name + " fail without its changes to source"
		seen, err := p.expectFailure(ctx, claim, p.with(red, before, source), p.reds[c.red.Commit].scope)
		if err == nil && !seen.Holds { // taking code out to watch its test fail is fine
			claim = "the tests from before " + name + " pass on its source"
			seen.Evidence, _, err = p.expectPass(ctx, claim, p.with(before, red, source), scope{})
		}
		broken := job.Say(job.Fail, "the red commit %s fails because it breaks %s, not because of its test", name, names(source))
		if err := p.settle(seen.Evidence, err, broken.Then("Redo that commit with a test that fails until the code is written")); err != nil {
			return err
		}
	}
	return nil
}

// lastRedShowsIt reports whether a run that was already made answers for testsNeedTheCode.
func (p *prover) lastRedShowsIt() bool {
	c := p.cycles[len(p.cycles)-1]
	if !c.mustProve() || len(c.red.Parents) != 1 || c.red.Parents[0] == p.job.Base || !p.green[c.red.Parents[0]] {
		return false
	}
	red := p.of[c.red.Commit]
	others := p.differing(p.before(*c.red), red, func(kind project.Kind) bool { return !kind.IsTest() })
	return len(p.changedTests(red, p.head)) == 0 && len(others) == 0
}
