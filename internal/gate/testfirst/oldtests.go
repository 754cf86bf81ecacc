package testfirst

import (
	"context"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// noOldTestWasDropped runs the old tests wherever a red commit did more than add to them.
func (p *prover) noOldTestWasDropped(ctx context.Context) error {
	if p.anyOrder && !p.waived() {
		return p.oldTestsHold(ctx, p.cycles[0], p.job.Base, p.job.Head)
	}
	for i, c := range p.cycles {
		if !c.mustProve() || len(c.red.Parents) == 0 {
			continue
		}
		// A test dropped during one cycle may hide a break in the next.
		olds := []git.Hash{c.red.Parents[0]}
		if i > 0 && len(p.cycles[i-1].waivers) == 0 {
			if previous := p.cycles[i-1]; previous.red != nil {
				olds = append(olds, previous.red.Commit)
			} else {
				olds = append(olds, previous.commits[0].Parents...)
			}
		}
		for k, old := range olds {
			if k > 0 && len(p.changedTests(p.of[old], p.of[olds[0]])) == 0 {
				continue
			}
			if err := p.oldTestsHold(ctx, c, old, c.red.Commit); err != nil {
				return err
			}
		}
	}
	return nil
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
	if edits = slices.DeleteFunc(edits, edit.onlyAdds); err != nil || len(edits) == 0 {
		return err
	}
	evidence, source, err := p.onLaterSource(ctx, c, oldCommit, "the old tests that "+newCommit.Short()+" changed still pass")
	if err != nil || evidence.Holds {
		return p.settle(evidence, err, job.Verdict{})
	}
	arrivals, err := p.edits(ctx, was, is, p.newTests(was, is))
	if err != nil {
		return err
	}
	advice := "Put it back and mend the code. If that behaviour is meant to go, say so in a commit message line: `Test-Change: " + newCommit.Short() + " <why>`"
	dropped, moved := p.dropped(edits, arrivals)
	if evidence, err = p.breakOnPurpose(ctx, nil, p.of[source], moved); evidence.Claim != "" {
		err = p.settle(evidence, err, job.Say(job.Fail, "old tests fail on the new code, and were moved to %s, where they do not run", names(moved)).Then("%s", advice))
	}
	if err != nil {
		return err
	}
	if len(dropped) > 0 {
		evidence, _, err = p.observe(ctx, names(dropped)+" still passes when put back", p.with(p.of[source], was, dropped), passes)
		if err == nil && !evidence.Holds {
			evidence.Diff, err = p.diff(ctx, was, is, dropped)
		}
		if err = p.settle(evidence, err, job.Say(job.Fail, "a test was deleted, skipped or left out in %s, and fails on the new code", names(dropped)).Then("%s", advice)); err != nil {
			return err
		}
	}
	superseded := job.Exception{Kind: job.TestSuperseded, Commit: newCommit, Why: "old tests were edited, and as they were they fail on the new code", Diff: show(edits)}
	if !slices.Contains(p.verdict.Exceptions, superseded) {
		p.verdict.Exceptions = append(p.verdict.Exceptions, superseded)
	}
	return nil
}

// dropped picks the tests that were deleted, emptied, skipped or left out by the runner, and
// the files to which others were moved. A file that only looks like a deleted one is no move.
func (p *prover) dropped(edits, arrivals []edit) (gone, moved []part) {
	for _, e := range edits {
		if e.new != "" && !e.emptied() || e.old == "" {
			if e.silences() || p.narrows(e) {
				gone = append(gone, e.part)
			}
			continue
		}
		homes := slices.DeleteFunc(slices.Clone(arrivals), func(other edit) bool { return other.part == e.part || !other.takesOver(e) })
		if len(homes) == 0 || slices.ContainsFunc(homes, func(home edit) bool { return home.old == "" && compare(e.old, home.new).in(home.part).silences() }) {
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
