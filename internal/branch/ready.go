package branch

import (
	"cmp"
	"context"
	"sync"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
)

// CheckReady fails if git could not commit or push the job's work with nobody there to help.
func CheckReady(ctx context.Context, j *job.Job, settings *config.Settings) error {
	var tooOld, nameless, unsigned, unpushable error
	var checks sync.WaitGroup
	checks.Go(func() { tooOld = git.CheckVersion(ctx) })
	checks.Go(func() { nameless = j.Repo.CheckIdentity(ctx) })
	checks.Go(func() {
		unsigned = j.Repo.CheckSigning(ctx, settings.CommitTimeout.Duration(), cmp.Or(j.Integration.Commit, "HEAD"))
	})
	checks.Go(func() { unpushable = CheckPush(ctx, j) })
	checks.Wait()
	return cmp.Or(tooOld, nameless, unsigned, unpushable)
}

// CheckPush fails if the job's branch is to be pushed, and origin would not let that happen.
func CheckPush(ctx context.Context, j *job.Job) error {
	if j.Mode == job.Here || !j.Publishes && !j.Ship && !j.InLabels {
		return nil
	}
	if _, absent, _ := github.Find(ctx, j.Repo); absent != "" { // any other trouble is for the step that opens the pull request
		return nil
	}
	return j.Repo.CheckPush(ctx, cmp.Or(j.Integration.Commit, "HEAD"))
}
