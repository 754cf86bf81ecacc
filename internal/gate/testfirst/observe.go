package testfirst

import (
	"context"
	"errors"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// outcome is what a claim expects of the tests.
type outcome bool

const (
	passes outcome = true
	fails  outcome = false
)

// observe runs the tests on a state. A result that goes against the claim counts only if it repeats.
func (p *prover) observe(ctx context.Context, claim string, s state, want outcome) (job.Evidence, checkout.Result, error) {
	rev, err := p.revision(ctx, s, claim)
	if err != nil {
		return job.Evidence{}, checkout.Result{}, err
	}
	agrees := func(r checkout.Result) bool { return !r.TimedOut && outcome(r.Passed()) == want }
	first, err := p.checkouts.Run(ctx, rev, p.Command(project.Test))
	result := first
	if err == nil && !agrees(first) {
		result, err = p.checkouts.Rerun(ctx, rev, p.Command(project.Test))
	}
	evidence := result.Evidence(claim, agrees(result))
	evidence.Flaky = agrees(result) && !agrees(first)
	switch {
	case err != nil:
	case result.TimedOut:
		err = p.halt(evidence, job.Say(job.Blocked, "the tests did not finish in %s, on a second try either", p.GateTimeout.Duration()).
			Then("find what hangs, or raise gate-timeout (THROUGHLINE_GATE_TIMEOUT)"))
	case evidence.Flaky && want == fails && !first.TimedOut && !first.Cached:
		evidence.Holds = false
		p.checkouts.Forget(result)
		err = p.halt(evidence, job.Say(job.Blocked, "the tests passed and then failed on %s, so their failing proves nothing", rev.Commit.Short()).
			Then("mend the flaky test, then run the gate again"))
	case evidence.Flaky:
		p.verdict.Notes = append(p.verdict.Notes, "the tests are flaky: two runs on "+rev.Commit.Short()+" disagreed")
	}
	p.green[rev.Commit] = result.Passed()
	return evidence, result, err
}

// observeFailure tries the cheap command for just these tests before the whole suite.
func (p *prover) observeFailure(ctx context.Context, claim string, s state, tests []part) (job.Evidence, error) {
	var files []string
	for _, test := range tests {
		if p.TestOnly != "" && p.kind(test) == project.TestCode && !project.IsRunnerSetting(test.path) {
			files = append(files, test.path)
		}
	}
	if command := p.TestsOf(files); len(files) > 0 {
		rev, err := p.revision(ctx, s, claim)
		if err != nil {
			return job.Evidence{}, err
		}
		// A command that fails whatever it is given would prove anything.
		control, err := p.checkouts.Run(ctx, p.headRevision(), command)
		if err == nil && control.Passed() {
			result, err := p.checkouts.Run(ctx, rev, command)
			if err != nil || !result.Passed() && !result.TimedOut {
				return result.Evidence(claim, true), err
			}
		}
	}
	evidence, _, err := p.observe(ctx, claim, s, fails)
	return evidence, err
}

func (p *prover) headRevision() git.Revision { return p.commits[len(p.commits)-1].Revision }

// settle keeps the evidence, and ends the proof with otherwise if it does not hold.
func (p *prover) settle(evidence job.Evidence, err error, otherwise job.Verdict) error {
	if err != nil {
		return err
	}
	if !evidence.Holds {
		return p.halt(evidence, otherwise)
	}
	p.verdict.Evidence = append(p.verdict.Evidence, evidence)
	return nil
}

func (p *prover) halt(evidence job.Evidence, verdict job.Verdict) error {
	p.verdict.Evidence = append(p.verdict.Evidence, evidence)
	return verdict.Err()
}

// unlessLeaking turns a FAIL into BLOCKED if the tests never looked at the checkout's source.
func (p *prover) unlessLeaking(ctx context.Context, failure error) error {
	halt, ok := errors.AsType[*job.Halt](failure)
	if !ok || halt.Status != job.Fail || len(p.verdict.Evidence) == 0 {
		return failure
	}
	leak := job.Say(job.Blocked, "the tests load the source from outside the gate's checkout, so they say nothing about these commits").
		Then("point the test command at relative paths, or set `setup` to install the project in each checkout (an editable install points at yours)")
	last := p.verdict.Evidence[len(p.verdict.Evidence)-1]
	if slices.ContainsFunc(p.differing(nil, p.head, is(project.Source)), func(s part) bool { return strings.Contains(last.Output, p.Repo.Dir+"/"+s.path) }) {
		return leak.Err()
	}
	if last.Exit != 0 {
		return failure
	}
	var probe checkout.Result
	for _, commit := range []git.Hash{p.job.Base, p.job.Head} {
		source, tested, err := p.Contents(ctx, commit)
		if err != nil || !tested || len(source) == 0 {
			return errors.Join(err, failure)
		}
		edits := make([]git.Edit, len(source))
		for i, file := range source {
			edits[i] = git.Edit{Path: file, Entry: git.Entry{Mode: "100755"}, Data: []byte(lang.Garble(""))}
		}
		rev, err := p.Repo.Compose(ctx, commit, "every source file destroyed", edits)
		if err == nil {
			probe, err = p.checkouts.Run(ctx, rev, p.Command(project.Test))
		}
		if err != nil || !probe.Passed() {
			return failure
		}
	}
	return p.halt(probe.Evidence("the tests fail once every source file is destroyed", false), leak)
}
