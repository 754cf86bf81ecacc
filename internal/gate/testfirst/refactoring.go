package testfirst

import (
	"context"
	"slices"

	"makegood/internal/gate/mutants"
	"makegood/internal/job"
	"makegood/internal/project"
)

// refactoring is a change that no test needs, and that must be shown to have no new behaviour in another way.
type refactoring struct {
	mutants.Refactoring
	unproven job.Verdict // what it gets if that cannot be shown
	held     job.Verdict
}

// codeChanged spares a squashed change of only comments or layout the need for a test.
func (p *prover) codeChanged(ctx context.Context) error {
	if !p.anyOrder || p.waived() || len(p.differing(nil, p.head, is(project.Source))) == 0 {
		return nil
	}
	files, err := p.Repo.Diff(ctx, p.job.Base, p.job.Head)
	if err != nil {
		return err
	}
	if p.change, err = mutants.ReadChange(ctx, p.Project, files); err != nil {
		return err
	}
	steers := func(file part) bool { return p.kind(file) == project.TestData || p.kind(file) == project.Manifest }
	others := slices.ContainsFunc(p.differing(nil, p.head, func(project.Kind) bool { return true }), steers)
	if p.change.SameSource() && (p.change.SameTests() && !others || p.Command(project.Test).Line == "") {
		p.verdict.SameCode = p.change.SameTests()
		return job.Say(job.Skip, "only comments or layout changed").Err()
	}
	return nil
}

// unlessOldTestsHoldIt puts off the verdict on a change that no test needs, if faults can be planted in all of it.
func (p *prover) unlessOldTestsHoldIt(unproven job.Verdict) error {
	if !p.anyOrder || p.Command(project.Test).Line == "" || !p.PlantFaults && !p.change.SameSource() {
		return unproven.Err()
	}
	planned := p.change.AsRefactoring()
	if obstacle := planned.Obstacle(); obstacle != "" {
		unproven.Reason += ", and " + obstacle
		return unproven.Err()
	}
	p.refactoring = &refactoring{Refactoring: planned, unproven: unproven}
	return nil
}

func (p *prover) oldTestsCatchEveryFault(ctx context.Context) (err error) {
	r := p.refactoring
	if r == nil {
		return nil
	}
	if r.held, err = r.Try(ctx, p.suite, p.onHead); err != nil {
		return err
	}
	p.verdict.Faults = r.held.Faults
	p.verdict.Notes = append(p.verdict.Notes, r.held.Notes...)
	if r.held.Status.OK() {
		return nil
	}
	r.unproven.Reason += ", and " + r.held.Reason
	return r.unproven.Err()
}
