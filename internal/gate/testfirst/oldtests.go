package testfirst

import (
	"context"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// noOldTestWasDropped runs the old tests wherever a cycle did more than add to them. Only a `Test-Change` spares it that.
func (p *prover) noOldTestWasDropped(ctx context.Context) error {
	for i, c := range p.cycles {
		parents := c.commits[0].Parents
		if p.anyOrder {
			parents = []git.Hash{p.job.Base}
		}
		if len(parents) == 0 || c.declares(job.TestChanged) {
			continue
		}
		if !c.mustProve() {
			if len(c.waivers) == 0 && !p.anyOrder {
				continue // the next cycle answers for it
			}
			if err := p.oldTestsHold(ctx, c, parents[0], c.last().Commit); err != nil {
				return err
			}
			continue
		}
		if err := p.oldTestsHold(ctx, c, parents[0], c.red.Commit); err != nil {
			return err
		}
		// A test dropped during one cycle may hide a break in the next.
		if i == 0 || len(p.cycles[i-1].waivers) > 0 {
			continue
		}
		for _, old := range p.cycles[i-1].start() {
			if len(p.changedTests(p.of[old], p.of[parents[0]])) == 0 {
				continue
			}
			if err := p.oldTestsHold(ctx, c, old, c.red.Commit); err != nil {
				return err
			}
		}
	}
	return nil
}

func putBackOrSayWhy(commit git.Hash) string {
	return "Put it back and mend the code. If that behaviour is meant to go, say so in a commit message line: `Test-Change: " +
		commit.Short() + " <why>`"
}

func (p *prover) oldTestsHold(ctx context.Context, c cycle, oldCommit, newCommit git.Hash) error {
	was, err := p.carry(ctx, oldCommit, newCommit)
	if err != nil {
		return err
	}
	is := p.of[newCommit]
	edits, err := p.edits(ctx, was, is, slices.DeleteFunc(p.changedTests(was, is), func(test part) bool {
		return !p.get(was, test).exists() && !project.IsRunnerSetting(test.path)
	}))
	edits = slices.DeleteFunc(edits, edit.onlyAdds)
	if err != nil || len(edits) == 0 {
		return err
	}
	claim := "the old tests that " + newCommit.Short() + " changed still pass"
	later, err := p.onLaterSource(ctx, c, oldCommit, scope{}, claim, func(checkout.Result) bool { return true })
	if err != nil || later.Holds {
		return p.settle(later.Evidence, err, job.Verdict{})
	}
	if err := p.droppedTestsPass(ctx, was, newCommit, p.of[later.source], edits); err != nil || len(c.waivers) > 0 {
		return err // a waiver's exception shows these edits already
	}
	why := "old tests were edited, and as they were they fail on the new code"
	superseded := job.Exception{Kind: job.TestSuperseded, Commit: newCommit, Why: why, Diff: show(edits)}
	if !slices.Contains(p.verdict.Exceptions, superseded) {
		p.verdict.Exceptions = append(p.verdict.Exceptions, superseded)
	}
	return nil
}

// droppedTestsPass tells, among old tests that fail on the new source, those that were only edited from those that no longer run.
func (p *prover) droppedTestsPass(ctx context.Context, was state, commit git.Hash, source state, edits []edit) error {
	is, advice := p.of[commit], putBackOrSayWhy(commit)
	arrivals, err := p.edits(ctx, was, is, p.newTests(was, is))
	if err != nil {
		return err
	}
	removed, err := p.removedNames(ctx, was)
	if err != nil {
		return err
	}
	if p.declares(job.TestSkipped) {
		edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return (e.new == "" || e.emptied()) && removed.usedIn(e.old) })
	}
	dropped, moved := p.dropped(edits, arrivals)
	heard := suite.Set(suite.Heard(p.onHead.Report))
	moved = slices.DeleteFunc(moved, func(test part) bool { return heard[test.path] })
	if evidence, err := p.breakOnPurpose(ctx, nil, source, moved); evidence.Claim != "" || err != nil {
		unrun := job.Say(job.Fail, "old tests fail on the new code, and were moved to %s, where they do not run", names(moved))
		if err := p.settle(evidence, err, unrun.Then("%s", advice)); err != nil {
			p.passedUnexpectedly = false // it is plain why
			return err
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	restored := p.with(source, was, dropped)
	s, err := p.scopeOf(ctx, source, restored)
	if err != nil {
		return err
	}
	evidence, _, err := p.expectPass(ctx, names(dropped)+" still passes when put back", restored, s)
	if err == nil && !evidence.Holds {
		evidence.Diff, err = p.diff(ctx, was, is, dropped)
	}
	lost := job.Say(job.Fail, "a test was deleted, skipped or left out in %s, and fails on the new code", names(dropped))
	return p.settle(evidence, err, lost.Then("%s", advice))
}

// dropped picks the tests that were deleted, emptied, skipped or left out by the runner, and
// the files to which others were moved. A file that only looks like a deleted one is no move.
func (p *prover) dropped(edits, arrivals []edit) (gone, moved []part) {
	for _, e := range edits {
		if e.new != "" && !e.emptied() || e.old == "" {
			if e.silences() || p.hidesTests(e) {
				gone = append(gone, e.part)
			}
			continue
		}
		homes := slices.DeleteFunc(slices.Clone(arrivals), func(other edit) bool { return other.part == e.part || !other.takesOver(e) })
		silenced := func(home edit) bool { return home.old == "" && compare(e.old, home.new).in(home.part).silences() }
		if len(homes) == 0 || slices.ContainsFunc(homes, silenced) {
			gone = append(gone, e.part)
			continue
		}
		for _, home := range homes {
			if p.kind(e.part) == project.TestCode {
				moved = append(moved, home.part)
			}
		}
	}
	return gone, moved
}

func (e edit) in(file part) edit {
	e.part = file
	return e
}

// takesOver reports whether e gains tests of a file that is gone: by their names, the file's name or its words.
func (e edit) takesOver(gone edit) bool {
	lost := lang.Cases(gone.path, gone.old)
	had := lang.Cases(e.path, e.old)
	has := lang.Cases(e.path, e.new)
	named := func(cases []lang.Case, name string) bool {
		return slices.ContainsFunc(cases, func(c lang.Case) bool { return c.Name == name })
	}
	if slices.ContainsFunc(lost, func(c lang.Case) bool { return named(has, c.Name) && !named(had, c.Name) }) {
		return true
	}
	return e.old == "" && e.new != "" && (stem(e.path) == stem(gone.path) || keepsWords(gone.old, e.new))
}
