package testfirst

import (
	"context"
	"path"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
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

var (
	skipMarker = text.Pattern(`\bt\.Skip|\bskip(?:If|Unless|if|Test)?\b\s*[(:]|\.(?:skip|todo|xfail)\b|\bx(?:it|describe|test)\(|#\[ignore|@(?:Disabled|Ignore)\b|expectedFailure`)
	// Lines that can switch off an old test without removing anything.
	muffler    = text.Pattern(`^\s*(?:return;?|(?:os\.|sys\.|process\.)?_?[eE]xit\b.*|/\*.*|"""|'''|if \(?(?:false|False|0)\b.*|#if 0|//go:build.*|del .*)\s*$|\.only\b|TestMain`)
	definition = text.Pattern(`^\s*(?:def|class|function) `)
)

// silences reports whether the edit adds a skip to a test that was already there.
func (e edit) silences() bool {
	for i, line := range e.shown {
		// The skip sits in a run of added lines; if that run opens no test of its own, it belongs to an old one.
		if line[0] == '+' && skipMarker().MatchString(line) {
			start, end := i, i+1
			for start > 0 && e.shown[start-1][0] == '+' {
				start--
			}
			for end < len(e.shown) && e.shown[end][0] == '+' {
				end++
			}
			if end-start <= 3 && !slices.ContainsFunc(e.removed, skipMarker().MatchString) {
				return true
			}
		}
	}
	return false
}

// onlyAdds reports whether the old tests are still there and still run, so that running them again would show nothing.
func (e edit) onlyAdds() bool {
	return len(e.removed) == 0 && !project.IsRunnerSetting(e.path) && !slices.ContainsFunc(e.added, func(line string) bool {
		return skipMarker().MatchString(line) || muffler().MatchString(line) || definition().MatchString(line) && strings.Contains(e.old, line)
	})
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
	dropped, err := p.dropped(ctx, edits, oldCommit, newCommit)
	if err != nil {
		return err
	}
	if len(dropped) > 0 {
		evidence, _, err = p.observe(ctx, names(dropped)+" still passes when put back", p.with(p.of[source], was, dropped), passes)
		if err == nil && !evidence.Holds {
			evidence.Diff, err = p.diff(ctx, was, is, dropped)
		}
		if err = p.settle(evidence, err, job.Say(job.Fail, "%s was deleted or skipped, and fails on the new code", names(dropped)).
			Then("Put it back and mend the code. If that behaviour is meant to go, say so in a commit message line: `Test-Change: %s <why>`", newCommit.Short())); err != nil {
			return err
		}
	}
	superseded := job.Exception{Kind: job.TestSuperseded, Commit: newCommit, Why: "old tests were edited, and as they were they fail on the new code", Diff: show(edits)}
	if !slices.Contains(p.verdict.Exceptions, superseded) {
		p.verdict.Exceptions = append(p.verdict.Exceptions, superseded)
	}
	return nil
}

// dropped picks the tests that were deleted or skipped. One that was moved counts as edited.
func (p *prover) dropped(ctx context.Context, edits []edit, from, to git.Hash) (parts []part, err error) {
	changes, err := p.Repo.Diff(ctx, from, to)
	for _, e := range edits {
		moved := slices.ContainsFunc(changes, func(c git.Change) bool { return c.From == e.path && p.Kind(c.Path) == p.Kind(e.path) })
		if !p.get(p.of[to], e.part).exists() && !moved || e.old != "" && e.silences() {
			parts = append(parts, e.part)
		}
	}
	return parts, err
}

// runnerWasNotNarrowed runs the base's own runner on the new code when a
// Makefile or manifest now says something else about which tests run.
func (p *prover) runnerWasNotNarrowed(ctx context.Context) error {
	manifests := slices.DeleteFunc(p.differing(nil, p.head, is(project.Manifest)), func(m part) bool {
		return !p.original[m].exists() || project.Matches(project.Makefiles, m.path) && !strings.Contains(p.Command(project.Test).Line, "make")
	})
	var contents []content
	for _, m := range manifests {
		contents = append(contents, p.original[m], p.get(p.head, m))
	}
	texts, err := p.read(ctx, contents...)
	manifests = slices.DeleteFunc(manifests, func(m part) bool {
		was, is := project.RunnerPart(m.path, []byte(texts[p.original[m]])), project.RunnerPart(m.path, []byte(texts[p.get(p.head, m)]))
		return slices.Equal(p.wordsBesideFiles(was), p.wordsBesideFiles(is))
	})
	if err != nil || len(manifests) == 0 || p.untested || slices.ContainsFunc(p.cycles, func(c cycle) bool {
		return slices.ContainsFunc(c.waivers, func(w job.Exception) bool { return w.Kind == job.TestChanged })
	}) {
		return err
	}
	added := slices.DeleteFunc(p.changedTests(nil, p.head), func(test part) bool { return p.original[test].exists() || p.kind(test) == project.TestData })
	claim := "the old tests pass on the new code under the base's " + names(manifests)
	var evidence job.Evidence
	for _, leftOut := range [][]part{added, nil} { // an old test may have come to need a new helper
		if evidence, _, err = p.observe(ctx, claim, p.with(p.head, nil, slices.Concat(manifests, leftOut)), passes); err != nil || evidence.Holds || len(added) == 0 {
			break
		}
	}
	if err == nil && !evidence.Holds {
		evidence.Diff, err = p.diff(ctx, nil, p.head, manifests)
	}
	return p.settle(evidence, err, job.Say(job.Fail, "%s changes how the tests run, and run the old way they fail", names(manifests)).
		Then("Put it back and mend the code. If the tests must be run differently, say so in a commit message line: `Test-Change: <why>`"))
}

// wordsBesideFiles leaves out the names of files that the change adds or
// removes, since keeping a list of files up to date narrows nothing.
func (p *prover) wordsBesideFiles(manifest string) []string {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	listed := map[string]bool{}
	for file := range p.head {
		if p.original[file].exists() != p.get(p.head, file).exists() && p.kind(file) == project.Source {
			listed[stem(file.path)] = true
		}
	}
	return slices.DeleteFunc(strings.Fields(manifest), func(word string) bool { return word == `\` || path.Ext(word) != "" && listed[stem(word)] })
}
