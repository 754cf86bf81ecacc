package main

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/record"
	"makegood/internal/report"
	"makegood/internal/run"
)

type choose struct {
	Resume    bool        `xor:"resume" env:"MAKEGOOD_RESUME" help:"The user asked to resume."`
	Recover   bool        `xor:"recover" env:"MAKEGOOD_RECOVER" help:"The user asked to recover."`
	Fresh     bool        `xor:"resume,recover,answer" env:"MAKEGOOD_FRESH" help:"The user asked for a new run."`
	Answer    string      `xor:"answer" env:"MAKEGOOD_ANSWER" help:"The user answered a question, which resumes."`
	Otherwise run.Opening `env:"MAKEGOOD_OPENING" help:"What to print without any of those, in place of asking."`
}

func (c choose) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	opening := c.Otherwise
	switch {
	case c.Recover:
		opening = run.Recovering
	case c.Resume || c.Answer != "":
		opening = run.Resuming
	case c.Fresh:
		opening = run.Afresh
	case opening == "":
		if opening, err = run.Choose(t.Ctx, repo, cli.Terminal()); err != nil {
			return err
		}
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
	Asked string `env:"MAKEGOOD_ABOUT" placeholder:"PATH" help:"Refuse unless the run is about this document, plan, task or ticket."`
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
	r, err := run.ToResume(repo, c.Asked)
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
	return cli.Exit(ended.State.Outcome().Exit())
}
