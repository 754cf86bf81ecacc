// Package checks runs the project's own tests, types, lint, build, coverage and formatter.
package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Gate judges one commit.
type Gate struct {
	Baseline bool // judge the base, before anything is built on it
	NoCache  bool
	Defer    []project.Purpose // run and shown, but left for a later verification to insist on
	Only     string            // a command to run in place of the project's checks
}

const nameTests = `name the command: test = "..." in makegood.toml, or CI_CHECKS_TEST_CMD`

// Judge runs every check, so that one rework sees all that is wrong.
func (g Gate) Judge(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := g.judge(ctx, j, settings)
	if err != nil {
		verdict = job.VerdictOf(err)
	}
	switch {
	case g.Baseline && !verdict.Status.OK():
		verdict.Cause = job.RedBase
	case g.Only == "" && verdict.Status == job.Fail:
		verdict.Lasting = job.RedChecks
	}
	return verdict, nil
}

func (g Gate) judge(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	p, err := project.Load(ctx, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	checkouts := checkout.New(j, p)
	defer checkouts.Close(ctx)
	// Outside a run, nothing says that the machine is as it was when a result was cached.
	checkouts.NoCache = g.NoCache || j.Run == ""
	c := &checker{Suite: suite.New(j, checkouts), job: j, deferred: g.Defer}
	switch {
	case g.Baseline:
		return c.baseline(ctx)
	case g.Only != "":
		return runOwn(ctx, checkouts, j, g.Only)
	case nothingToRun(p):
		return job.Say(job.Fail, "there are no tests and no type check to run, so nothing is certified").Then(nameTests), nil
	}
	if c.rev, err = j.Repo.Revision(ctx, j.Head); err != nil {
		return job.Verdict{}, err
	}
	verdict, err := c.runAll(ctx)
	if setup := p.Command(project.Setup); setup.Line != "" && j.Run == "" { // a run has commands.jsonl
		verdict.Notes = append(verdict.Notes, fmt.Sprintf("setup is `%s` (%s)", setup.Line, setup.Source))
	}
	return verdict, err
}

func nothingToRun(p *project.Project) bool {
	return p.Command(project.Test).Line == "" && p.Command(project.Typecheck).Line == "" && !p.AllowEmpty
}

// checker holds one verdict as it grows.
type checker struct {
	*suite.Suite
	job      *job.Job
	rev      git.Revision
	onBase   bool
	deferred []project.Purpose

	proof    job.Proof
	notes    []string
	passed   []string
	failed   []project.Purpose
	failures []string // in words
}

func (c *checker) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *checker) runAll(ctx context.Context) (job.Verdict, error) {
	c.notes = slices.Concat(c.NotRun, c.ScopeNote)
	var err error
	for _, purpose := range project.Checks {
		if command := c.Command(purpose); command.Line != "" && err == nil {
			err = c.check(ctx, command)
		}
	}
	verdict := job.Say(job.Pass, "%s", strings.Join(c.passed, ", "))
	switch {
	case err != nil:
		verdict = job.VerdictOf(err)
	case len(c.failed) > 0:
		verdict = job.Say(job.Fail, "%s", strings.Join(c.failures, "; ")).Then("Fix the code, not the check, and commit")
	case len(c.passed) == 0:
		verdict = job.Say(job.Skip, "there is nothing to run, and allow-empty is set")
	}
	verdict.Proof, verdict.Notes = c.proof, c.notes
	verdict.NotRun = c.NotRun
	return verdict, ctx.Err()
}

func (c *checker) check(ctx context.Context, command project.Command) error {
	purpose := command.Purpose
	run := c.runOther
	if purpose == project.Test {
		run = c.runTests
	}
	result, err := run(ctx, command)
	if err != nil {
		return err
	}
	if !result.OK() && slices.Contains(c.deferred, purpose) && result.Ended() {
		c.note("%s does not pass yet; a later step is for that", purpose)
		return nil
	}
	claim := string(purpose) + " passes" + pick.If(len(result.Old) > 0, ", but for what already fails on the base", "")
	c.proof.Evidence = append(c.proof.Evidence, result.Evidence(claim, result.OK()))
	if result.Flaky {
		c.note("%s is flaky: it failed, then passed on the same commit", purpose)
	}
	if !result.OK() {
		return c.fail(ctx, result)
	}
	if purpose == project.Test {
		if ran, err := c.someTestRan(ctx, result.Result); !ran || err != nil {
			return err
		}
	}
	remark := pick.If(len(result.Old) > 0, " ("+text.Count(len(result.Old), "old failure")+")", "")
	c.passed = append(c.passed, string(purpose)+remark+pick.If(result.Flaky, " (flaky)", ""))
	return nil
}

func (c *checker) runOther(ctx context.Context, command project.Command) (suite.Head, error) {
	result, err := c.Run(ctx, c.rev, command)
	retries := c.Retries
	if result.Cached { // a failure counts only if it is seen now
		retries = max(retries, 1)
	}
	for ; err == nil && !result.Passed() && retries > 0; retries-- {
		result, err = c.Rerun(ctx, c.rev, command)
		result.Flaky = result.Passed()
	}
	return suite.Head{Result: result}, err
}

// fail notes a check that failed. One that could not run ends the gate instead.
func (c *checker) fail(ctx context.Context, result suite.Head) error {
	command := result.Command
	switch {
	case result.TimedOut:
		return job.Say(job.Blocked, "`%s` did not finish in %s", command.Line, c.GateTimeout.Duration()).
			Then("find what hangs, or raise gate-timeout (THROUGHLINE_GATE_TIMEOUT)").Err()
	case result.Killed() && len(result.Failing) == 0:
		return result.WasKilled().Err()
	case len(result.Failing) > 0:
		c.failedFor(command.Purpose, "`%s` fails in %s", text.Line(command.Line, 80), suite.Names(result.Failing))
		return nil
	}
	base, err := c.onTheBase(ctx, result.Result)
	if err != nil {
		return err
	}
	// If the base finds everything it needs, what is missing is part of the change.
	if result.LacksTool() && base.LacksTool() {
		return base.MissingTool().Err()
	}
	remark := ""
	if !c.onBase && !base.Passed() && base.Ended() {
		remark = pick.If(failsAlike(base, result.Result), ", and the base fails in the same way", ", and fails on the base too")
	}
	c.failedFor(command.Purpose, "`%s` exits %d%s", text.Line(command.Line, 80), result.Exit, remark)
	return nil
}

func (c *checker) failedFor(purpose project.Purpose, format string, args ...any) {
	c.failed = append(c.failed, purpose)
	c.failures = append(c.failures, fmt.Sprintf(format, args...))
}

func (c *checker) onTheBase(ctx context.Context, result checkout.Result) (checkout.Result, error) {
	if c.onBase {
		return result, nil
	}
	base, err := c.BaseRevision(ctx, c.Trusted)
	if err != nil {
		return result, err
	}
	return c.Run(ctx, base, result.Command)
}

var number = text.Pattern(`\d+`)

// failsAlike overlooks numbers, since times differ and lines move.
func failsAlike(a, b checkout.Result) bool {
	return a.Exit == b.Exit && number().ReplaceAllString(a.Output, "") == number().ReplaceAllString(b.Output, "")
}
