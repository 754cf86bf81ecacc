package checks

import (
	"cmp"
	"context"
	"fmt"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// runOwn makes a gate of any line of shell, with the exit statuses of our own tools.
func runOwn(ctx context.Context, checkouts *checkout.Checkouts, j *job.Job, line string) (job.Verdict, error) {
	rev, err := j.Repo.Revision(ctx, j.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	command := project.Command{Purpose: "gate", Line: fmt.Sprintf("export BASE=%s HEAD=%s; %s", j.Base, j.Head, line), Source: "--only"}
	result, err := checkouts.Rerun(ctx, rev, command)
	result.Command.Line = line
	verdict := job.Say(job.Fail, "%s", text.Line(result.Output, 300))
	switch {
	case result.Passed():
		verdict.Status, verdict.Reason = job.Pass, cmp.Or(verdict.Reason, "the gate's command succeeds")
	case result.Exit == job.Blocked.Exit() || result.TimedOut || result.LacksTool():
		verdict.Status = job.Blocked
	}
	verdict.Evidence = []job.Evidence{result.Evidence("the gate's command succeeds", result.Passed())}
	return verdict, err
}

// Reformat runs the formatter in the job's worktree, and leaves what it changed to be committed.
func Reformat(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.Worktree == "" {
		return job.Verdict{}, fault.Input("pipe it through `tdd-branch open` first", "the job has no worktree")
	}
	p, err := project.Load(ctx, j, settings)
	if err != nil {
		return job.Verdict{}, err
	}
	command := p.Command(project.Format)
	if command.Line == "" {
		return job.Say(job.Skip, "no formatter is set"), nil
	}
	result, err := checkout.New(j, p).RunInWorktree(ctx, command)
	// If it fails, the verification that follows runs it again and has that repaired.
	verdict := job.Say(job.Pass, "`%s` exits %d", text.Line(command.Line, 80), result.Exit)
	return verdict, err
}
