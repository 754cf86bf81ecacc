package testfirst

import (
	"context"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// sinceApproval narrows a copy of the job to what came after its tests were approved.
func sinceApproval(ctx context.Context, j *job.Job) (*job.Job, error) {
	if j.Approved == "" {
		return j, nil
	}
	from := j.Approved
	current, err := j.Repo.Contains(ctx, from, j.Base)
	if err == nil && !current { // what a merge from the base did to the tests is not the agent's doing
		var tree git.Hash
		if tree, _, err = j.Repo.MergeTree(ctx, from, j.Base); err == nil {
			from, err = j.Repo.Graft(ctx, tree, j.Approved, j.Base)
		}
	}
	return j.ForSteps(job.Step{From: from, Commit: j.Head, JobBase: j.Trusted()}), err
}

var assertion = text.Pattern(`(?i)\b(?:assert\w*|expect\w*|require\.\w+|should|check|` +
	`t\.(?:Fatal|Error|Fail)\w*|t\.(?:is|true|false|equal|deepEqual|throws))\b`)

// testsWereKept lets tests be added and tidied, and nothing else unless it is declared.
// That holds for the approved tests, and for those that any commit has added since.
func (p *prover) testsWereKept(ctx context.Context) error {
	p.verdict.Reason = "no approved test was altered"
	if err := p.keptSince(ctx, p.job.Base, nil); err != nil {
		return err
	}
	for _, commit := range p.commits {
		added, err := p.addsTests(ctx, commit)
		if err != nil {
			return err
		}
		if !added || commit.Commit == p.job.Head {
			continue
		}
		written, err := p.carry(ctx, commit.Commit, p.job.Head)
		if err == nil {
			err = p.keptSince(ctx, commit.Commit, written)
		}
		if err != nil {
			return err
		}
	}
	return job.Say(job.Pass, "%s", p.verdict.Reason).Err()
}

func (e edit) assertionsGained() int {
	return len(assertion().FindAllString(e.new, -1)) - len(assertion().FindAllString(e.old, -1))
}

func (p *prover) addsTests(ctx context.Context, commit git.Commit) (bool, error) {
	if len(commit.Parents) != 1 {
		return false, nil
	}
	if err := p.load(ctx, commit.Parents[0], commit.Commit); err != nil {
		return false, err
	}
	before, after := p.before(commit), p.of[commit.Commit]
	edits, err := p.edits(ctx, before, after, p.newTests(before, after))
	return slices.ContainsFunc(edits, func(e edit) bool { return e.old == "" || e.onlyAdds() || e.assertionsGained() > 0 }), err
}

func (p *prover) keptSince(ctx context.Context, commit git.Hash, earlier state) error {
	edits, err := p.edits(ctx, earlier, p.head, p.changedTests(earlier, p.head))
	if err != nil {
		return err
	}
	lost := 0
	for _, e := range edits {
		lost -= e.assertionsGained()
	}
	edits = slices.DeleteFunc(edits, func(e edit) bool { return e.old == "" || e.onlyAdds() })
	if len(edits) == 0 {
		return nil
	}
	for _, waiver := range slices.Backward(p.cycles[0].waivers) {
		if waiver.Kind == job.TestChanged {
			waiver.Diff = show(edits)
			p.verdict.Exceptions = append(p.verdict.Exceptions, waiver)
			p.verdict.Reason = "tests were altered openly; a reviewer must rule on that"
			return nil
		}
	}
	weakened := job.Say(job.Fail, "a test was weakened").
		Then("Put the tests back as they were in %s and mend the code. "+
			"If a test itself is wrong, say why as `testChange` in your report", commit.Short())
	if lost > 0 || slices.ContainsFunc(edits, func(e edit) bool { return e.new == "" || e.silences() }) {
		return p.halt(job.Evidence{Claim: "no test or assertion was removed or skipped", Diff: show(edits)}, weakened)
	}
	if !p.whole {
		if err := p.hearHead(ctx, p.job.Trusted()); err != nil {
			return err
		}
	}
	restored := p.withTestsOf(earlier, p.head)
	s, err := p.scopeOf(ctx, p.head, restored)
	if err != nil {
		return err
	}
	evidence, _, err := p.expectPass(ctx, "the tests as they were pass on the new code", restored, s)
	if !evidence.Holds {
		evidence.Diff = show(edits)
	}
	p.verdict.Reason = "tests were edited, and as they were they still pass"
	return p.settle(evidence, err, weakened)
}
