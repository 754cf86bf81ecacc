package testfirst

import (
	"context"
	"maps"
	"slices"

	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
)

// nothingWasLost accounts for each test that passed on the base, or turned green on the way, and does not pass on the head.
func (p *prover) nothingWasLost(ctx context.Context) error {
	if !p.whole || !p.onBase.Named() && len(p.turned) == 0 {
		return nil
	}
	outcomes := p.onHead.Outcomes()
	for _, earlier := range append([]turn{{p.job.Base, p.onBase.Report.With(lang.Passed)}}, p.turned...) {
		lost := slices.DeleteFunc(slices.Clone(earlier.tests), func(test lang.TestResult) bool { return outcomes[test.Name] == lang.Passed })
		for _, test := range lost {
			outcomes[test.Name] = lang.Passed // once is enough
		}
		if len(lost) == 0 || p.showLost(job.TestChanged, lost) {
			continue
		}
		if err := p.accountFor(ctx, earlier.commit, lost); err != nil {
			return err
		}
	}
	const claim = "every test that passed before passes on the head, or is accounted for"
	return p.settle(job.Evidence{Claim: claim, Holds: true}, nil, job.Verdict{})
}

// accountFor puts lost tests back on the head's code. A renamed one passes there, and a superseded one has a successor.
func (p *prover) accountFor(ctx context.Context, commit git.Hash, lost []lang.TestResult) error {
	was := p.of[commit]
	if commit != p.job.Base {
		var err error
		if was, err = p.carry(ctx, commit, p.job.Head); err != nil {
			return err
		}
	}
	restored := p.withTestsOf(was, p.head)
	evidence, result := p.onHead.Evidence("", false), p.onHead.Result
	if !maps.Equal(restored, p.head) {
		var err error
		if evidence, result, err = p.expectPass(ctx, "lost tests pass when put back", restored, scopeOfTests(lost)); err != nil {
			return err
		}
	}
	change, err := p.readChangeToTests(ctx, was)
	if err != nil {
		return err
	}
	now, putBack := p.onHead.Outcomes(), result.Outcomes()
	var unexplained, toRule []lang.TestResult
	for _, test := range lost {
		switch {
		case now[test.Name] != "": // it is there, and is skipped or has its failure overlooked
			unexplained = append(unexplained, test)
		case putBack[test.Name] == lang.Passed && change.takeNewName(test), change.hasUnsteadyName(test, putBack):
		case putBack[test.Name] == lang.Passed && change.edited(test), change.superseded(test, putBack):
			toRule = append(toRule, test)
		default:
			unexplained = append(unexplained, test)
		}
	}
	diff := show(change.editsOf(slices.Concat(unexplained, toRule)))
	if len(unexplained) > 0 {
		evidence.Claim, evidence.Holds = "every test that passed before still runs", false
		evidence.Diff = diff
		gone := job.Say(job.Fail, "%s passed on %s, and is now skipped, deleted or left out", suite.Names(namesOf(unexplained)), commit.Short())
		return p.halt(evidence, gone.Then("%s", putBackOrSayWhy(p.job.Head)))
	}
	if len(toRule) > 0 && !p.showLost(job.TestSuperseded, toRule) && !p.showLost(job.TestSkipped, toRule) {
		why := "old tests were replaced or removed: " + suite.MoreNames(namesOf(toRule))
		p.verdict.Exceptions = append(p.verdict.Exceptions, job.Exception{Kind: job.TestSuperseded, Commit: p.job.Head, Why: why, Diff: diff})
	}
	return nil
}
