package scope

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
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
	generated, err := project.GeneratedIn(ctx, j.Repo, j.Base, attempt)
	if err != nil {
		return job.Verdict{}, err
	}
	lines := 0
	for _, change := range attempt {
		if !alwaysAllowed(settings, change.Path) && !generated[change.Path] {
			lines += change.Lines
		}
	}
	if lines > limit {
		return job.Say(job.Fail, "the rework changed %d lines, over its cap of %d", lines, limit).Because(job.ScopeExceeded).
			Then("set rework-scope-floor to %d or more to keep this rework, or leave it to have another made", lines), nil
	}
	total = slices.DeleteFunc(total, func(c git.Change) bool {
		return generated[c.Path] || !slices.ContainsFunc(ends(c), func(file string) bool { return !isOpenTo(j, settings, file) })
	})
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
		orElse := pick.If(len(verdict.Oversize) > 0, ", or raise diff-tolerance", "")
		return failure.Then("declare that in the document on the base%s", orElse), nil
	}
	return verdict, nil
}

// isOpenTo reports whether the attempt may change a file whatever the document declares: it is docs, or a finding names it.
func isOpenTo(j *job.Job, settings *config.Settings, file string) bool {
	return project.IsDocs(settings.Files, file) || slices.ContainsFunc(j.Attempt.Findings, func(f job.Finding) bool {
		words := f.Region + "\n" + f.Summary + "\n" + f.Evidence
		return names(words, file) || names(words, j.Repo.FromTop(file))
	})
}

// names looks for the whole path, or for the file's own name if that has an ending and so is no ordinary word.
func names(words, file string) bool {
	name := regexp.QuoteMeta(file)
	if path.Ext(file) != "" {
		name += "|" + regexp.QuoteMeta(path.Base(file))
	}
	return regexp.MustCompile(`(?:^|[^\w./-])(?:\./)?(?:` + strings.ToValidUTF8(name, ".") + `)\.?(?:$|[^\w./-])`).MatchString(words)
}

// An attempt that resolves a conflict is not charged for what the base brought in.
func startingPoint(ctx context.Context, j *job.Job) (git.Hash, error) {
	if merged, err := j.Repo.Contains(ctx, j.Attempt.From, j.Base); merged || err != nil {
		return j.Attempt.From, err
	}
	tree, _, err := j.Repo.MergeTree(ctx, j.Attempt.From, j.Base)
	return tree, err
}
