// Package publish keeps one pull request for each flipped branch, with the proof in its body. Only Ship merges one.
package publish

import (
	"cmp"
	"context"
	"slices"

	"makegood/internal/fault"
	"makegood/internal/github"
	"makegood/internal/job"
)

// Branches is the jobs of a pipe. Those that share a branch share a pull request.
type Branches struct {
	jobs []*job.Job
	done map[string]outcome // by branch
}

type outcome struct {
	verdict job.Verdict
	err     error
}

// Of groups the jobs by branch, for one stage.
func Of(jobs []*job.Job) Branches { return Branches{jobs, map[string]outcome{}} }

// once does the work for the first job of each branch, and gives the others its verdict.
func (b Branches) once(j *job.Job, work func(group []*job.Job) (job.Verdict, error)) (job.Verdict, error) {
	group := slices.DeleteFunc(slices.Clone(b.jobs), func(other *job.Job) bool { return other.Branch != j.Branch })
	for _, member := range group {
		if member.Flip == "" {
			return job.Verdict{}, fault.Input("pipe it through the gates and `tdd-branch flip` first", "%s is not flipped", member.Slug)
		}
	}
	result, known := b.done[j.Branch]
	if !known {
		result.verdict, result.err = work(group)
		b.done[j.Branch] = result
	}
	j.PullRequest = cmp.Or(group[0].PullRequest, j.PullRequest)
	return result.verdict, result.err
}

// onlyFollows is true of the revision of a plan or a task that is not to be shipped. It goes to a pull request, and opens none.
func onlyFollows(j *job.Job) bool { return j.Revision != nil && !j.Publishes && !j.Ship }

func hasOpenPull(ctx context.Context, j *job.Job) (bool, error) {
	if j.Repo.OnOrigin(ctx, j.Branch) == "" {
		return false, nil
	}
	client, absent, err := github.Find(ctx, j.Repo)
	if err != nil || absent != "" {
		return false, err
	}
	pull, err := client.PullOf(ctx, j.Branch)
	return pull.State == github.Open, err
}
