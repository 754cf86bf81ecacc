package tddbranch

import (
	"errors"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/run"
)

func (c clean) Run(t *cli.Tool) error {
	ending := c.Ending != ""
	sweep := branch.Sweep{DryRun: c.DryRun, OwnOnly: ending}
	repo, err := c.repo(t, &sweep)
	if err != nil {
		return err
	}
	sweep.Live = run.Live(repo)
	if ending {
		lock, err := disk.Lock(t.Ctx, repo.Private("clean.lock"))
		if err != nil {
			return err
		}
		defer lock.Close()
		sweep.Live = run.AtWork(repo)
	}
	sweep.Wanted = run.Worktrees(repo)
	integration, err := branch.Locate(t.Ctx, repo, t.Overrides, branch.AsFetched)
	if err != nil {
		return err
	}
	all, err := sweep.Clean(t.Ctx, integration)
	for _, swept := range all {
		err = errors.Join(err, t.Print(swept))
		if !ending {
			cli.Say("%s %s: %s", swept.Fate, swept.Dir, swept.Why)
		}
	}
	if ending || err != nil {
		return err
	}
	if len(all) == 0 {
		cli.Say("makegood has no worktrees in this repository")
	}
	leftovers, err := run.Tidy(t.Ctx, integration, c.DryRun)
	for _, leftover := range leftovers {
		err = errors.Join(err, t.Print(leftover))
		cli.Say("%s the %s %s: %s", pick.If(c.DryRun, "would clear", "cleared"), leftover.Kind, leftover.Name, leftover.Why)
	}
	return err
}

// repo also takes from the latest run, if there is one, its name and its integration branch.
func (c clean) repo(t *cli.Tool, sweep *branch.Sweep) (git.Repo, error) {
	latest, err := record.Flag{Dir: c.Ending}.Open(t.Ctx)
	if errors.Is(err, record.ErrNoRun) {
		return t.Repo()
	}
	if err != nil {
		return git.Repo{}, err
	}
	sweep.Latest = latest.Name()
	t.Overrides.Flags["integration-branch"] = []string{latest.Integration}
	if c.Ending != "" {
		err = run.MarkEnding(latest.Dir)
	}
	return latest.Repo, err
}
