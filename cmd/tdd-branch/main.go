// Command tdd-branch keeps each job's branch and worktree.
package main

import (
	"context"
	"errors"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/record"
)

type commands struct {
	Open    open    `cmd:"" help:"Give the job a branch and worktree on its base, or merge that base in."`
	Sync    sync    `cmd:"" help:"Merge in a predecessor that has since been flipped; a conflict becomes a finding."`
	Commit  commit  `cmd:"" help:"Commit what the last stage left in the worktree."`
	Discard discard `cmd:"" help:"Take a rejected rework off the branch, and keep it under a ref."`
	Flip    flip    `cmd:"" help:"Mark the document implemented, on the commit that the gates judged."`
	Restack restack `cmd:"" help:"Repair a built branch whose predecessor has been merged."`
	Clean   clean   `cmd:"" help:"Remove worktrees that are finished, merged or orphaned."`
}

type (
	open    struct{}
	sync    struct{}
	discard struct{}
	commit  struct{}
	restack struct{}
	flip    struct {
		Require []job.Stage `default:"scope,checks,test-first,verify,review" help:"Gates that must have passed on the head."`
	}
	clean struct {
		DryRun bool   `help:"Only list them."`
		Ending string `placeholder:"DIR" help:"Only the worktrees of the run in DIR, which is ending."`
	}
)

func (open) Run(t *cli.Tool) error {
	return t.Pipe(job.Open, job.Move, func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		if j.Integration.Commit == "" { // it comes from `tdd-queue parse`, which reads no repository
			on, err := branch.Locate(ctx, j.Repo, t.Overrides, branch.Fetched)
			if err != nil {
				return job.Verdict{}, err
			}
			j.Integration, j.Path, settings = on.Ref, j.Repo.Relative(j.Path), on.Settings
		}
		return branch.Open(ctx, j, settings)
	})
}

func (sync) Run(t *cli.Tool) error { return t.Pipe(job.Sync, job.Move, branch.Sync) }
func (commit) Run(t *cli.Tool) error {
	return t.Pipe(job.Committed, job.Move, cli.Opened(branch.Commit))
}
func (discard) Run(t *cli.Tool) error { return t.Pipe(job.Discard, job.Move, branch.Discard) }
func (restack) Run(t *cli.Tool) error { return t.Pipe(job.Restack, job.Move, branch.Restack) }

func (c flip) Run(t *cli.Tool) error {
	return t.Pipe(job.Flip, job.Move, cli.Opened(branch.Flipper{Require: c.Require}.Flip))
}

func (c clean) Run(t *cli.Tool) error {
	sweep := branch.Sweep{DryRun: c.DryRun, OwnOnly: c.Ending != ""}
	run, err := record.Flag{Dir: c.Ending}.Open(t.Ctx)
	if err == nil {
		sweep.Latest, sweep.Alive = run.Name(), c.Ending == "" && run.Alive()
		t.Overrides.Flags["integration-branch"] = []string{run.Integration}
	} else if !errors.Is(err, record.ErrNoRun) {
		return err
	}
	integration, err := branch.Find(t.Ctx, t.Overrides, branch.AsFetched)
	if err != nil {
		return err
	}
	all, err := sweep.Clean(t.Ctx, integration)
	for _, swept := range all {
		if err = errors.Join(err, t.Print(swept)); c.Ending == "" {
			cli.Say("%s %s: %s", swept.Fate, swept.Dir, swept.Why)
		}
	}
	if len(all) == 0 && c.Ending == "" {
		cli.Say("makegood has no worktrees in this repository")
	}
	return err
}

func main() {
	cli.Main(&commands{}, cli.About{
		Name:     "tdd-branch",
		Summary:  "Keep each job's branch and worktree, from the first commit to the flip.",
		Examples: "tdd-queue docs/tdd/0007-*.md | tdd-branch open --jq .worktree\ntdd-branch clean --dry-run",
		Settings: []any{config.Checkouts{}},
	})
}
