// Package tddbranch is the tool tdd-branch, which keeps each job's branch and worktree.
package tddbranch

import (
	"context"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/job"
)

type commands struct {
	Open    open    `cmd:"" help:"Give the job a branch and worktree on its base, or merge that base in."`
	Sync    sync    `cmd:"" help:"Merge in a predecessor that has since been flipped; a conflict becomes a finding."`
	Refresh refresh `cmd:"" help:"Fetch the integration branch, and merge in what it has gained."`
	Commit  commit  `cmd:"" help:"Commit what the last stage left in the worktree."`
	Discard discard `cmd:"" help:"Take a rejected rework off the branch, and keep it under a ref."`
	Flip    flip    `cmd:"" help:"Mark the document implemented, on the commit that the gates judged."`
	Restack restack `cmd:"" help:"Repair a built branch whose predecessor has been merged or revised."`
	Clean   clean   `cmd:"" help:"Remove worktrees that are finished, merged or orphaned."`
}

type (
	open    struct{}
	sync    struct{}
	refresh struct{}
	discard struct{}
	commit  struct {
		Type         string `default:"feat" help:"The first word of the subject, as Conventional Commits have it."`
		KeepApproval bool   `help:"Leave the commit whose tests are approved as it is."`
	}
	restack struct{}
	flip    struct {
		Require  []job.Stage `default:"scope,checks,test-first,verify,review" help:"Outside a run: the gates that must have passed."`
		Verifier job.Stage   `default:"verify" help:"The gate whose PASS lets the flip say that it was verified."`
	}
	clean struct {
		DryRun bool   `env:"MAKEGOOD_DRY_RUN" help:"Only list them."`
		Ending string `placeholder:"DIR" help:"Only the worktrees of the run in DIR, which is ending."`
	}
)

func (open) Run(t *cli.Tool) error {
	return t.Pipe("open", job.Move, func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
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

func (sync) Run(t *cli.Tool) error    { return t.Pipe("sync", job.Move, branch.Sync) }
func (refresh) Run(t *cli.Tool) error { return t.Pipe("refresh", job.Move, branch.Refresh) }
func (discard) Run(t *cli.Tool) error { return t.Pipe("discard", job.Move, branch.Discard) }
func (restack) Run(t *cli.Tool) error { return t.Pipe("restack", job.Move, branch.Restack) }

func (c commit) Run(t *cli.Tool) error {
	return t.Pipe("commit", job.Write, cli.Opened(branch.Committer(c).Commit))
}

func (c flip) Run(t *cli.Tool) error {
	return t.Pipe("flip", job.Move, cli.Opened(branch.Flipper(c).Flip))
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:     "tdd-branch",
		Summary:  "Keep each job's branch and worktree, from the first commit to the flip.",
		Examples: "tdd-queue docs/tdd/0007-*.md | tdd-branch open --jq .worktree\ntdd-branch clean --dry-run",
		Settings: []any{config.Branches{}, config.Checkouts{}},
	})
}
