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
		return p.settle(evidence, err, missingTool(result))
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
		return p.settle(evidence, err, missingTool(result))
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

// carry gives commit as it would be with everything that target has since merged from the base.
func (p *prover) carry(ctx context.Context, commit, target git.Hash) (state, error) {
	at := slices.IndexFunc(p.commits, func(c git.Commit) bool { return c.Commit == commit })
	merge := slices.IndexFunc(p.commits[at+1:], func(c git.Commit) bool { return len(c.Parents) > 1 })
	if merge < 0 {
		return p.of[commit], nil
	}
	merged, err := p.Repo.MergeBase(ctx, target, p.job.Base)
	if err != nil || merged == "" {
		return p.of[commit], err
	}
	tree, conflicts, err := p.Repo.MergeTree(ctx, commit, merged)
	if err != nil {
		return nil, err
	}
	carried, err := p.Repo.Graft(ctx, tree, commit)
	resolved := p.commits[at+1+merge].Commit
	if err == nil {
		err = p.load(ctx, carried, resolved)
	}
	var unresolved []part
	for _, file := range conflicts {
		unresolved = append(unresolved, part{file, false}, part{file, true})
	}
	return p.with(p.of[carried], p.of[resolved], unresolved), err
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
	// The base would not even compile a Rust module that it does not declare.
	for _, test := range tests {
		if file := (part{path: test.path}); test.inline && !p.original[file].exists() {
			s = p.with(p.head, nil, []part{file})
		}
	}
	evidence, err := p.observeFailure(ctx, "the head's tests fail on the base's source", s, p.newTests(nil, p.head))
	return p.settle(evidence, err, job.Say(job.Fail, "the tests pass on the base's source too, so none of them needs the change").
		Then("Add a test that fails without the change. "+orSayWhy))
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

// testsReallyRan breaks the changed tests on purpose. A step leaves this to the gate on the whole range.
func (p *prover) testsReallyRan(ctx context.Context) error {
	tests := slices.DeleteFunc(p.newTests(nil, p.head), func(test part) bool { return !p.get(p.head, test).IsRegular() })
	if !p.needsProof() || p.job.Step != nil || len(tests) == 0 {
		return nil
	}
	var contents []content
	for _, test := range tests {
		contents = append(contents, p.get(p.head, test))
	}
	texts, err := p.read(ctx, contents...)
	if err != nil {
		return err
	}
	// Failing from inside a test shows more than a syntax error, so it comes first where it can be done.
	var fromInside, garbled state = state{}, state{}
	for i, test := range tests {
		broken := content{Entry: git.Entry{Mode: contents[i].Mode}}
		if broken.text = failInside(test.path, texts[contents[i]]); broken.text != "" {
			fromInside[test] = broken
		} else if broken.text = garble(texts[contents[i]]); !project.IsRunnerSetting(test.path) {
			garbled[test] = broken
		}
	}
	evidence := job.Evidence{}
	for _, broken := range []state{fromInside, garbled} {
		if parts := slices.DeleteFunc(slices.Clone(tests), func(test part) bool { return !broken[test].exists() }); len(parts) > 0 && err == nil && !evidence.Holds {
			evidence, _, err = p.observe(ctx, "the head fails once "+names(parts)+" is broken on purpose", p.with(p.head, broken, parts), fails)
		}
	}
	if evidence.Claim == "" {
		return err
	}
	return p.settle(evidence, err, job.Say(job.Fail, "the tests pass even when they are broken on purpose, so they do not really run").
		Then("Make the test command reach them: look for a skip, an early exit, a narrowed test target or a file that the runner does not collect"))
}
