// Package checks runs the project's own tests, types, lint, build, coverage and formatter.
package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/config"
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
	if g.Baseline {
		return baseline(ctx, checkouts, j)
	}
	if g.Only != "" {
		return runOwn(ctx, checkouts, j, g.Only)
	}
	if nothingToRun(p) {
		return job.Say(job.Fail, "there are no tests and no type check to run, so nothing is certified").Then(nameTests), nil
	}
	verdict, _, err := runAll(ctx, checkouts, j.Head, g.Defer...)
	if setup := p.Command(project.Setup); setup.Line != "" && j.Run == "" { // a run has commands.jsonl
		verdict.Notes = append(verdict.Notes, fmt.Sprintf("setup is `%s` (%s)", setup.Line, setup.Source))
	}
	return verdict, err
}

func nothingToRun(p *project.Project) bool {
	return p.Command(project.Test).Line == "" && p.Command(project.Typecheck).Line == "" && !p.AllowEmpty
}

func baseline(ctx context.Context, checkouts *checkout.Checkouts, j *job.Job) (job.Verdict, error) {
	verdict, failed, err := runAll(ctx, checkouts, j.Base)
	untestable := nothingToRun(checkouts.Project) || checkouts.RequireTestFirst && checkouts.Command(project.Test).Line == "" && !checkouts.AllowEmpty
	if err != nil || verdict.Status.OK() && !untestable {
		return verdict, err
	}
	source, tested, err := checkouts.Contents(ctx, j.Base)
	bringsTests := checkouts.Test == nil && (len(source) == 0 || slices.ContainsFunc(j.Touched, func(file string) bool { return checkouts.Kind(file) == project.Manifest }))
	switch {
	case untestable && bringsTests:
		return job.Say(job.Skip, "there is no test command yet; the build must bring one"), err
	case untestable:
		return job.Say(job.Blocked, "no test command was found, so no build could be proven").Then(nameTests), err
	case verdict.Status == job.Fail && !tested && (len(source) == 0 || slices.Equal(failed, []project.Purpose{project.Test})):
		return job.Say(job.Skip, "the base has no tests yet"), err
	case verdict.Status == job.Fail:
		verdict.Status, verdict.Reason = job.Blocked, "the base is already red: "+verdict.Reason
		verdict.Next = "make " + j.Integration.Branch + " pass in a fresh checkout; if that lacks dependencies or ignored files, set `setup` or `copy` in makegood.toml"
	}
	return verdict, err
}

func runAll(ctx context.Context, checkouts *checkout.Checkouts, commit git.Hash, deferred ...project.Purpose) (verdict job.Verdict, failed []project.Purpose, err error) {
	rev, err := checkouts.Repo.Revision(ctx, commit)
	if err != nil {
		return verdict, nil, err
	}
	var passed, failures []string
	verdict.Notes = slices.Concat(checkouts.NotRun, checkouts.ScopeNote)
	for _, purpose := range project.Checks {
		command := checkouts.Command(purpose)
		if command.Line == "" {
			continue
		}
		result, flaky, err := runWithRetries(ctx, checkouts, rev, command)
		if err != nil {
			return verdict, nil, err
		}
		evidence := result.Evidence(string(purpose)+" passes", result.Passed())
		if evidence.Flaky = flaky; flaky {
			verdict.Notes = append(verdict.Notes, fmt.Sprintf("%s is flaky: it failed, then passed on the same commit", purpose))
		}
		verdict.Evidence = append(verdict.Evidence, evidence)
		if result.Passed() {
			passed = append(passed, string(purpose)+pick.If(flaky, " (flaky)", ""))
			continue
		}
		if slices.Contains(deferred, purpose) && !result.TimedOut {
			verdict.Notes = append(verdict.Notes, fmt.Sprintf("%s does not pass yet; a later step is for that", purpose))
			verdict.Evidence = verdict.Evidence[:len(verdict.Evidence)-1]
			continue
		}
		if obstacle, err := obstacle(ctx, checkouts, result); err != nil || obstacle.Status != "" {
			obstacle.Evidence, obstacle.Notes = verdict.Evidence, verdict.Notes
			return obstacle, nil, err
		}
		failed, failures = append(failed, purpose), append(failures, fmt.Sprintf("`%s` exits %d", text.Line(result.Command.Line, 80), result.Exit))
	}
	switch {
	case len(failed) > 0:
		verdict.Status, verdict.Reason, verdict.Next = job.Fail, strings.Join(failures, "; "), "Fix the code, not the check, and commit"
	case len(passed) == 0:
		verdict.Status, verdict.Reason = job.Skip, "there is nothing to run, and allow-empty is set"
	default:
		verdict.Status, verdict.Reason = job.Pass, strings.Join(passed, ", ")
	}
	return verdict, failed, nil
}

func runWithRetries(ctx context.Context, checkouts *checkout.Checkouts, rev git.Revision, command project.Command) (result checkout.Result, flaky bool, err error) {
	result, err = checkouts.Run(ctx, rev, command)
	retries := checkouts.Retries
	if result.Cached { // a failure counts only if it is seen now
		retries = max(retries, 1)
	}
	for ; err == nil && !result.Passed() && retries > 0; retries-- {
		result, err = checkouts.Rerun(ctx, rev, command)
		flaky = result.Passed()
	}
	return result, flaky, err
}

// obstacle tells a check that could not run from one that failed; it has no status for the latter.
func obstacle(ctx context.Context, checkouts *checkout.Checkouts, result checkout.Result) (job.Verdict, error) {
	command := result.Command
	if result.TimedOut {
		return job.Say(job.Blocked, "`%s` did not finish in %s", command.Line, checkouts.GateTimeout.Duration()).
			Then("find what hangs, or raise gate-timeout (THROUGHLINE_GATE_TIMEOUT)"), nil
	}
	if !result.LacksTool() {
		return job.Verdict{}, nil
	}
	// If the base finds everything it needs, what is missing is part of the change.
	base, err := checkouts.Repo.Revision(ctx, checkouts.Trusted)
	if err == nil {
		result, err = checkouts.Run(ctx, base, command)
	}
	if err != nil || !result.LacksTool() {
		return job.Verdict{}, err
	}
	return result.MissingTool(), nil
}
