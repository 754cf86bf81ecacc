package testfirst

import (
	"context"
	"errors"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// newTestFilesRun holds that the command reaches each file that gains a test. Only a runner that is heard can show that it does not.
func (p *prover) newTestFilesRun(ctx context.Context) error {
	heard := suite.Set(suite.Heard(p.onHead.Report))
	if !p.whole || !p.onHead.Named() || heard[""] || p.declares(job.TestChanged) {
		return nil
	}
	languages := p.languagesHeard()
	edits, err := p.edits(ctx, nil, p.head, slices.DeleteFunc(p.newTests(nil, p.head), func(test part) bool {
		return heard[test.path] || p.kind(test) != project.TestCode || len(languages) > 0 && !languages[lang.Of(test.path)]
	}))
	var unrun []part
	for _, e := range edits {
		var s scope
		s.add(e)
		if len(s.listed) > 0 && (e.old == "" || len(s.added) > 0) {
			unrun = append(unrun, e.part)
		} else if len(s.listed) > 0 {
			p.note("the test command does not run " + e.name())
		}
	}
	if err != nil || len(unrun) == 0 {
		return err
	}
	// Where old tests have gone as well, the change itself has stopped them.
	if err := p.nothingWasLost(ctx); err != nil {
		return err
	}
	return p.halt(p.onHead.Evidence("the test command runs "+names(unrun), false), p.neverRuns(names(unrun)))
}

func (p *prover) languagesHeard() map[*lang.Language]bool {
	languages := map[*lang.Language]bool{}
	for _, file := range slices.Concat(suite.Heard(p.onBase.Report), suite.Heard(p.onHead.Report)) {
		languages[lang.Of(file)] = true
	}
	return languages
}

// neverRuns is BLOCKED, but for a step, whose builder can still put the file where it belongs.
func (p *prover) neverRuns(files string) job.Verdict {
	return job.Say(pick.If(p.job.Step == nil, job.Blocked, job.Fail), "the test command never runs %s", files).
		Then("Name or place the file so that the runner collects it, or set `test` in makegood.toml. " +
			"If it is run another way, list it under `other-files`, or say so in a commit message line: `Test-Change: <why>`")
}

// unlessUnseen turns a FAIL into BLOCKED if the command never looked at the checkout's source, or at the changed tests.
func (p *prover) unlessUnseen(ctx context.Context, failure error) error {
	halt, ok := errors.AsType[*job.Halt](failure)
	if !ok || halt.Status != job.Fail || len(p.verdict.Evidence) == 0 {
		return failure
	}
	leak := job.Say(job.Blocked, "the tests load the source from outside the gate's checkout, so they say nothing about these commits").
		Then("point the test command at relative paths, or set `setup` to install the project in each checkout " +
			"(an editable install points at yours)")
	last := p.verdict.Evidence[len(p.verdict.Evidence)-1]
	shown := func(source part) bool { return strings.Contains(last.Output, p.Repo.Dir+"/"+source.path) }
	if slices.ContainsFunc(p.differing(nil, p.head, is(project.Source)), shown) {
		return leak.Err()
	}
	if last.Exit != 0 || !p.passedUnexpectedly {
		return failure
	}
	if probe, leaks, err := p.passesWithoutSource(ctx); err != nil {
		return errors.Join(failure, err)
	} else if leaks {
		return p.halt(probe.Evidence("the tests fail once every source file is destroyed", false), leak)
	}
	s, err := p.scopeOf(ctx, nil, p.head)
	if err != nil || len(s.files) == 0 || s.heardIn(p.onHead.Result) {
		return errors.Join(failure, err)
	}
	probe, err := p.suite.WithGarbled(ctx, p.job.Head, s.files)
	if err != nil || !probe.Passed() {
		return errors.Join(failure, err)
	}
	return p.halt(probe.Evidence("the tests fail once "+text.List(s.files)+" is destroyed", false), p.neverRuns(text.List(s.files)))
}

func (p *prover) passesWithoutSource(ctx context.Context) (probe checkout.Result, passes bool, err error) {
	for _, commit := range []git.Hash{p.job.Base, p.job.Head} {
		source, tested, err := p.Contents(ctx, commit)
		if err != nil || !tested || len(source) == 0 {
			return probe, false, err
		}
		if probe, err = p.suite.WithGarbled(ctx, commit, source); err != nil || !probe.Passed() {
			return probe, false, err
		}
	}
	return probe, true, nil
}
