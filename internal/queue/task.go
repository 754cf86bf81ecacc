package queue

import (
	"context"
	"os"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

var (
	documentName  = text.Pattern(`(?i)^\S+\.(md|txt)$`)
	lineWithWords = text.Pattern(`.*[\pL\p{Nd}].*`)
)

// Task returns the job for a task, given as words or as the path of a file that holds them.
func Task(ctx context.Context, on branch.Integration, here bool, task, route string) (*job.Job, []string, error) {
	j, err := taskJob(on.Repo, task, route)
	if err != nil {
		return nil, nil, err
	}
	remarks, err := startFromCheckout(ctx, on, placed(j, on, here), nil)
	return j, remarks, err
}

// Idea returns a job that only looks at the commit that is checked out.
func Idea(ctx context.Context, repo git.Repo, idea string) (*job.Job, error) {
	j, err := taskJob(repo, idea, "")
	if err != nil {
		return nil, err
	}
	j.Repo = repo
	j.Head, err = repo.Resolve(ctx, "HEAD")
	if err == nil && j.Head == "" {
		err = fault.Input("commit something first, if only a README", "the repository has no commit to study")
	}
	j.Base = j.Head
	return j, err
}

func taskJob(repo git.Repo, task, route string) (*job.Job, error) {
	j := &job.Job{Path: "(task)", Status: doc.Draft, Text: task}
	if info, err := os.Stat(task); err == nil && info.Mode().IsRegular() || documentName().MatchString(task) {
		raw, err := readSmall(task)
		if err != nil {
			return nil, err
		}
		j.Path, j.Text = repo.Relative(task), text.Decode(raw)
	}
	first := strings.TrimLeft(lineWithWords().FindString(j.Text), "# \t")
	if first == "" {
		return nil, fault.Input("say what to do: TASK='...'", "the task has no words")
	}
	j.Title, j.Slug = text.Line(first, 72), doc.Slug(doc.ShortName(first)+".md")
	j.Making, j.Mode, j.Route = job.MakingOf("task"), job.Sequential, routeOf(j.Text)
	if route != "" {
		routes := map[string]job.Route{"trivial": job.Trivial, "clear-prd": job.ClearPRD, "standard": job.Standard}
		j.Route = routes[strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(route))]
		if j.Route == "" {
			return nil, fault.Input("use trivial, clear-prd or standard", "there is no route %q", route)
		}
	}
	return j, nil
}

var (
	smallEdit = text.Pattern(`(?i)^(bump|reword)\b|` +
		`^(fix|correct|update|change|remove)( (?:an?|the|one|this|that|old|stale|small|two|some)){0,2} ` +
		`(typos?|spelling|misspel\w+|wording|comment|docstring|whitespace|copyright( year)?|broken link)(\W*$| (in|of|on|at|from|above|for) |:)`)
	wideEdit     = text.Pattern(`(?i)\b(all|every\w*|across|throughout|and|then|feature|refactor|endpoint|support)\b`)
	namedFile    = text.Pattern(`[\w./-]+\.[a-zA-Z]{1,5}\b`)
	requirements = text.Pattern(`(?im)^\W*(functional )?requirements\b`)
	acceptance   = text.Pattern(`(?im)^\W*(acceptance|success) criteria\b`)
)

// routeOf takes a short cut only on clear signs, since the full route is never wrong, only dearer.
func routeOf(task string) job.Route {
	task = strings.TrimSpace(task)
	narrow := len(task) <= 200 && !strings.Contains(task, "\n") && !wideEdit().MatchString(task)
	switch {
	case requirements().MatchString(task) && acceptance().MatchString(task):
		return job.ClearPRD
	case narrow && smallEdit().MatchString(task) && len(namedFile().FindAllString(task, 2)) <= 1:
		return job.Trivial
	}
	return job.Standard
}
