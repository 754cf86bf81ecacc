package testfirst

import (
	"context"
	"slices"

	"makegood/internal/gate/suite"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

func (p *prover) proving() []cycle {
	return slices.DeleteFunc(slices.Clone(p.cycles), func(c cycle) bool { return !c.mustProve() })
}

func (p *prover) waived() bool {
	return slices.ContainsFunc(p.cycles, func(c cycle) bool { return len(c.waivers) > 0 })
}

// declares reports whether any cycle has this kind of waiver.
func (p *prover) declares(kind job.ExceptionKind) bool {
	return slices.ContainsFunc(p.cycles, func(c cycle) bool { return c.declares(kind) })
}

// needsProof reports whether the range claims new behaviour. A corrected test
// must still need the code; only a declared skip lifts that.
func (p *prover) needsProof() bool {
	if p.anyOrder {
		return !p.declares(job.TestSkipped) && !p.unneeded && p.refactoring == nil
	}
	return slices.ContainsFunc(p.cycles, func(c cycle) bool { return c.red != nil && !c.declares(job.TestSkipped) })
}

// listExceptions gives each waiver the changes to tests that it excuses, and shows changed build files.
func (p *prover) listExceptions(ctx context.Context) (err error) {
	for _, c := range p.cycles {
		for _, waiver := range c.waivers {
			var from state
			if c.red != nil && waiver.Commit != c.red.Commit {
				from = p.of[c.red.Commit]
			} else if parents := c.commits[0].Parents; len(parents) > 0 && !p.anyOrder {
				from = p.of[parents[0]]
			}
			waiver.Through = c.lastChange().Commit
			to := p.of[c.last().Commit]
			if waiver.Diff, err = p.diff(ctx, from, to, p.changedTests(from, to)); err != nil {
				return err
			}
			p.verdict.Exceptions = append(p.verdict.Exceptions, waiver)
		}
	}
	manifests := slices.DeleteFunc(p.differing(nil, p.head, is(project.Manifest)), func(manifest part) bool {
		return project.Matches(project.Lockfiles, manifest.path)
	})
	if len(manifests) > 0 {
		changed := job.Exception{Kind: job.BuildChanged, Commit: p.job.Head, Why: "the change edits " + names(manifests)}
		changed.Diff, err = p.diff(ctx, nil, p.head, manifests)
		p.verdict.Exceptions = append(p.verdict.Exceptions, changed)
	}
	return err
}

// leaveToReviewer lets a `Test-Change` stand for a change that no test needs, such as a removal. Whoever rules on it is told.
func (p *prover) leaveToReviewer() {
	p.unneeded = true
	p.tellReviewer(job.TestChanged, "No test fails without this change, so accept it only if the change adds no behaviour.")
}

// showLost tells whoever rules on the last exception of this kind which tests it covers. It is false if there is none.
func (p *prover) showLost(kind job.ExceptionKind, tests []lang.TestResult) bool {
	return p.tellReviewer(kind, "no longer run: "+suite.MoreNames(namesOf(tests)))
}

func (p *prover) tellReviewer(kind job.ExceptionKind, words string) bool {
	for i, exception := range slices.Backward(p.verdict.Exceptions) {
		if exception.Kind == kind {
			p.verdict.Exceptions[i].Diff = words + "\n" + exception.Diff
			return true
		}
	}
	return false
}
