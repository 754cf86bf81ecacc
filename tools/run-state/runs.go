package runstate

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/record"
	"makegood/internal/report"
	"makegood/internal/run"
)

type choose struct{ run.Request }

func (c choose) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	opening, err := run.Choose(t.Ctx, repo, c.Request, cli.Terminal())
	if err != nil {
		return err
	}
	if earlier, _ := learnings.Unreviewed(repo); earlier != nil && c.Otherwise == "" { // only a reminder
		cli.Say("the run %s left candidate learnings to review: %s", earlier.Name(), earlier.Command("implement-learnings"))
	}
	fmt.Println(opening)
	return nil
}

type start struct{ cli.Typed }

func (c start) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	r, err := run.Start(t.Ctx, jobs, run.Launch{Overrides: t.Overrides, Make: c.Make})
	if err == nil {
		cli.Say("run %s: %d to build on %s, %s", r.Name(), r.Total, r.Integration, r.Mode)
		fmt.Println(r.Dir)
	}
	return err
}

// Going is the flags of the commands that go on with a run.
type Going struct {
	cli.Typed
	run.Instruction
	run.Wish
}

type (
	resume struct{ Going }
	retry  struct{ Going }
)

func (c resume) Run(t *cli.Tool) error { return c.goOn(t, false) }
func (c retry) Run(t *cli.Tool) error  { return c.goOn(t, true) }

func (c Going) goOn(t *cli.Tool, recovering bool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	r, err := c.Find(repo, c.Answer != "")
	if err != nil {
		return err
	}
	if err := run.Instruct(t.Ctx, r, c.Instruction, cli.Terminal()); err != nil {
		return err
	}
	refusals, going, err := run.Resume(t.Ctx, r, run.Launch{Overrides: t.OverridesFor(r.Dir), Make: c.Make}, recovering)
	for _, refusal := range refusals {
		cli.Say("%s", refusal)
	}
	switch {
	case err != nil:
		return err
	case going:
		cli.Say("resuming the run %s", r.Name())
		fmt.Println(r.Dir)
	case len(refusals) > 0:
		return cli.Exit(job.Blocked.Exit())
	default:
		cli.Say("the run %s is already done", r.Name())
	}
	return nil
}

type finish struct{ record.Flag }

func (c finish) Run(t *cli.Tool) error {
	ended, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	r, err := report.Finish(t.Ctx, ended)
	if err != nil {
		return err
	}
	cli.Say("%s", r.Summary())
	notify(t, ended)
	return cli.Exit(ended.State.Outcome().Exit())
}

// A notice that fails must not change how the run ended.
func notify(t *cli.Tool, r *record.Run) {
	if err := report.Notify(t.Ctx, r); err != nil {
		cli.Say("warning: the notify command failed: %v", err)
	}
}

type stop struct {
	Name string `name:"run" env:"MAKEGOOD_RUN" help:"The run's name (default: the one that is going)."`
}

func (c stop) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	switch r, err := run.Stop(t.Ctx, repo, c.Name); {
	case err != nil:
		return err
	case r == nil:
		cli.Say("no run is going")
	default:
		cli.Say("the run %s is stopped; go on with: %s", r.Name(), r.GoOn("implement RESUME=1"))
	}
	return nil
}
