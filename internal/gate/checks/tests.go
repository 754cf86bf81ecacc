package checks

import (
	"context"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

// runTests is the first check, so it starts the proof.
func (c *checker) runTests(ctx context.Context, _ project.Command) (suite.Head, error) {
	if c.onBase {
		head, err := c.testBase(ctx)
		c.proof = head.Proof(nil, head.Result)
		c.proof.Passed = nil
		return head, err
	}
	head, err := c.Head(ctx, c.rev, c.Trusted)
	if err != nil || !head.Named() {
		return head, err
	}
	changes, err := c.Repo.DiffEach(ctx, c.job.Base, []git.Hash{c.job.Head})
	var changed []string
	for _, change := range changes[c.job.Head] {
		changed = append(changed, change.Path)
	}
	c.proof = head.Proof(changed, c.KnownBase(ctx))
	return head, err
}

// testBase lets only the failures that the user has named pass for old ones.
func (c *checker) testBase(ctx context.Context) (suite.Head, error) {
	result, err := c.Base(ctx, c.rev)
	unknown := func(name string) bool { return !c.IsKnown(name) }
	if err == nil && result.Cached && slices.ContainsFunc(result.Failures(), unknown) { // the machine may have been mended since
		c.Forget(result)
		result, err = c.Base(ctx, c.rev)
	}
	failing := slices.DeleteFunc(result.Failures(), c.IsKnown)
	return suite.Head{Result: result, Failing: failing, Old: slices.DeleteFunc(result.Failures(), unknown)}, err
}

// someTestRan keeps a command that passes over every test from certifying anything.
func (c *checker) someTestRan(ctx context.Context, result checkout.Result) (bool, error) {
	files, err := c.RunsNone(ctx, c.rev, result)
	if err != nil || len(files) == 0 {
		return true, err
	}
	c.proof.Evidence = append(c.proof.Evidence, result.Evidence("it runs a test", false))
	verdict := job.Say(job.Blocked, "`%s` runs none of the tests in %s", text.Line(result.Command.Line, 80), text.List(files))
	base, err := c.onTheBase(ctx, result)
	if err != nil {
		return false, err
	}
	if len(base.Report.With(lang.Passed)) == 0 {
		return false, verdict.Then(nameTests).Err()
	}
	c.failedFor(project.Test, "%s, though it ran tests on the base", verdict.Reason)
	return false, nil
}
