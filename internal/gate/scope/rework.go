package scope

import (
	"context"
	"slices"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// JudgeRework holds one rework to its cap and to the declarations. What the
// reviewed build had already touched or outgrown is held by the cap alone.
func JudgeRework(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.Attempt == nil {
		return job.Verdict{}, fault.Input("name where it began with --since REV", "the job has no rework attempt")
	}
	if j.Head == j.Attempt.From {
		return job.Say(job.Skip, "the attempt made no commit"), nil
	}
	before, err := startingPoint(ctx, j)
	if err != nil {
		return job.Verdict{}, err
	}
	attempt, err := j.Repo.Diff(ctx, before, j.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	built, err := j.Repo.Diff(ctx, j.Base, before)
	if err != nil {
		return job.Verdict{}, err
	}
	total, err := j.Repo.Diff(ctx, j.Base, j.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	limit := settings.ReworkCap(j.Attempt.CitedLines())
	lines := 0
	for _, change := range attempt {
		if !alwaysAllowed(settings, change.Path) {
			lines += change.Lines
		}
	}
	if lines > limit {
		return job.Say(job.Fail, "the rework changed %d lines, over its cap of %d", lines, limit).Because(job.ScopeExceeded).
			Then("fix only what the findings cite; a larger change needs a change of design"), nil
	}
	was, now := measure(j.Document, settings, built), measure(j.Document, settings, total)
	now.Undeclared = slices.DeleteFunc(now.Undeclared, func(file string) bool { return slices.Contains(was.Undeclared, file) })
	now.Oversize = slices.DeleteFunc(now.Oversize, func(over job.Oversize) bool {
		return slices.ContainsFunc(was.Oversize, func(old job.Oversize) bool { return old.Path == over.Path })
	})
	verdict := job.Say(job.Pass, "%s changed, within the cap of %d", text.Count(lines, "line"), limit)
	if len(now.Undeclared) > 0 {
		verdict.Undeclared = now.Undeclared
	} else if len(now.Oversize) > 0 {
		verdict.Oversize = now.Oversize
	}
	if strays := verdict.Describe(); len(strays) > 0 {
		failure := job.Say(job.Fail, "the rework left the design: %s", strays[0]).Because(job.Structural)
		failure.Strays = verdict.Strays
		return failure.Then("undo what strays, or declare it in the document on the base"), nil
	}
	return verdict, nil
}

// An attempt that resolves a conflict is not charged for what the base brought in.
func startingPoint(ctx context.Context, j *job.Job) (git.Hash, error) {
	if merged, err := j.Repo.Contains(ctx, j.Attempt.From, j.Base); merged || err != nil {
		return j.Attempt.From, err
	}
	tree, _, err := j.Repo.MergeTree(ctx, j.Attempt.From, j.Base)
	return tree, err
}
