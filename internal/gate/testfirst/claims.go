package testfirst

import (
	"context"
	"fmt"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
)

func (p *prover) baseWasGreen(ctx context.Context) error {
	evidence, result, err := p.observe(ctx, "the base was green", nil, passes)
	if err == nil && !evidence.Holds {
		var tested bool
		if _, tested, err = p.Contents(ctx, p.job.Base); !tested {
			evidence.Claim, evidence.Holds, p.untested = "the base has no tests yet", true, true
		}
	}
	if result.LacksTool() {
		return p.settle(evidence, err, result.MissingTool())
	}
	return p.settle(evidence, err, job.Say(job.Blocked, "the tests already fail on the base, so a failure shows nothing about this change").
		Then("make the base pass in a fresh checkout; if that lacks dependencies or ignored files, set `setup` or `copy` in makegood.toml"))
}

func (p *prover) redsWereRed(ctx context.Context) error {
	for _, c := range p.cycles {
		if !c.mustProve() {
			continue
		}
		red := p.of[c.red.Commit]
		evidence, err := p.observeFailure(ctx, redClaim(c), red, p.newTests(p.before(*c.red), red))
		if err = p.settle(evidence, err, job.Say(job.Fail, "the tests pass on the red commit %s, so its test did not need the code that follows", c.red.Commit.Short()).
			Then("Redo that commit with a test that fails until the code is written, and keep the code out of it")); err != nil {
			return err
		}
	}
	return nil
}

func redClaim(c cycle) string { return fmt.Sprintf("the red commit %s fails", c.red.Commit.Short()) }

func (p *prover) headPasses(ctx context.Context) error {
	evidence, result, err := p.observe(ctx, "the head passes", p.head, passes)
	if p.untested && result.LacksTool() {
		return p.settle(evidence, err, result.MissingTool())
	}
	return p.settle(evidence, err, job.Say(job.Fail, "the tests fail on the head").
		Then("Make them pass by changing the code, and commit all of it: only committed files are run"))
}

// noTestWasBent runs each red commit's tests, as first written, on the code that followed.
func (p *prover) noTestWasBent(ctx context.Context) error {
	for _, c := range p.cycles {
		if !c.mustProve() {
			continue
		}
		evidence, _, err := p.onLaterSource(ctx, c, c.red.Commit, fmt.Sprintf("the tests as committed in %s pass on the later code", c.red.Commit.Short()))
		if err == nil && !evidence.Holds {
			var red state
			if red, err = p.carry(ctx, c.red.Commit, p.job.Head); err == nil {
				evidence.Diff, err = p.diff(ctx, red, p.head, p.changedTests(p.withTestsOf(red, p.head), p.head))
			}
		}
		if err = p.settle(evidence, err, job.Say(job.Fail, "the tests of %s were changed afterwards, and as first written they fail", c.red.Commit.Short()).
			Then("Restore them and make the code satisfy them. If a test itself was wrong, say so in a commit message line: `Test-Change: %s <why>`", c.red.Commit.Short())); err != nil {
			return err
		}
	}
	return nil
}

// onLaterSource runs the tests of commit on the cycle's last source and, if they fail there, on the head's.
func (p *prover) onLaterSource(ctx context.Context, c cycle, commit git.Hash, claim string) (evidence job.Evidence, source git.Hash, err error) {
	for _, source = range slices.Compact([]git.Hash{c.last().Commit, p.job.Head}) {
		if c.red != nil && source == c.red.Commit && source != p.job.Head {
			continue // no code followed it in its cycle
		}
		var tests state
		if tests, err = p.carry(ctx, commit, source); err == nil {
			evidence, _, err = p.observe(ctx, claim, p.withTestsOf(tests, p.of[source]), passes)
		}
		if err != nil || evidence.Holds {
			break
		}
	}
	return evidence, source, err
}

func (p *prover) testsNeedTheCode(ctx context.Context) error {
	if !p.needsProof() {
		return nil
	}
	if p.lastRedShowsIt() {
		red := p.cycles[len(p.cycles)-1].red.Commit.Short()
		return p.settle(job.Evidence{Claim: "the head's tests need the new code: they are those of " + red + ", which failed on source that was green", Holds: true}, nil, job.Verdict{})
	}
	tests := p.changedTests(nil, p.head)
	s := p.with(nil, p.head, tests)
	// The base would not even compile a module that it does not declare.
	for _, test := range tests {
		if file := (part{path: test.path}); test.inline && !p.original[file].exists() {
			s = p.with(p.head, nil, []part{file})
		}
	}
	evidence, err := p.observeFailure(ctx, "the head's tests fail on the base's source", s, p.newTests(nil, p.head))
	if err == nil && !evidence.Holds {
		evidence, err = p.onceListed(ctx, s, evidence)
	}
	return p.settle(evidence, err, job.Say(job.Fail, "the tests pass on the base's source too, so none of them needs the change").
		Then("Add a test that fails without the change, and see that it is not skipped in a fresh checkout. "+orSayWhy))
}

// onceListed tries again where a build file lists the tests by name. A red commit's
// version of it is preferred, since the head's may fail for listing new source.
func (p *prover) onceListed(ctx context.Context, s state, evidence job.Evidence) (job.Evidence, error) {
	from := p.head
	if at := slices.IndexFunc(p.cycles, cycle.mustProve); at >= 0 {
		from = p.of[p.cycles[at].red.Commit]
	}
	manifests, err := p.listingNewTests(ctx, from)
	if err == nil && len(manifests) > 0 {
		evidence, _, err = p.observe(ctx, evidence.Claim+", once "+names(manifests)+" lists them", p.with(s, from, manifests), fails)
	}
	return evidence, err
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
		evidence, _, err := p.observe(ctx, "the tests of "+name+" fail without its changes to source", p.with(red, before, source), fails)
		if err == nil && !evidence.Holds { // taking code out to watch its test fail is fine
			evidence, _, err = p.observe(ctx, "the tests from before "+name+" pass on its source", p.with(before, red, source), passes)
		}
		if err = p.settle(evidence, err, job.Say(job.Fail, "the red commit %s fails because it breaks %s, not because of its test", name, names(source)).
			Then("Redo that commit with a test that fails until the code is written")); err != nil {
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
	return len(p.changedTests(red, p.head)) == 0 && len(p.differing(p.before(*c.red), red, func(k project.Kind) bool { return !k.IsTest() })) == 0
}
