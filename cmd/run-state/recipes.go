package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/report"
)

type choose struct {
	Resume  bool `xor:"resume"`
	Recover bool `xor:"recover"`
	Fresh   bool `xor:"resume,recover"`
}

func (c choose) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	opening := record.StartAfresh
	switch {
	case c.Recover:
		opening = record.RecoverRun
	case c.Resume:
		opening = record.ResumeRun
	case !c.Fresh:
		defer context.AfterFunc(t.Ctx, func() { os.Exit(130) })() // a read from the terminal cannot be cancelled
		opening, err = record.Choose(repo, pick.If[io.Reader](cli.AtTerminal(), os.Stdin, nil), os.Stderr)
	}
	if err != nil {
		return err
	}
	if earlier, _ := learnings.Unreviewed(repo); earlier != nil { // only a reminder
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
	run, err := record.Start(t.Ctx, jobs, t.Overrides, c.Make)
	if err == nil {
		cli.Say("run %s: %d to build on %s, %s", run.Name(), run.Total, run.Integration, run.Mode)
		fmt.Println(run.Dir)
	}
	return err
}

// Going is the flags of the commands that go on with a run.
type Going struct {
	cli.Typed
	Answer string `help:"The answer to the question that the run is parked on, or guidance for its agents."`
	Asked  string `placeholder:"PATH" help:"Refuse unless the run is about this document, plan or task."`
	NoShip bool   `help:"Do not ship after all."`
}

type (
	resume struct{ Going }
	retry  struct{ Going }
)

func (c resume) Run(t *cli.Tool) error { return c.goOn(t, false) }
func (c retry) Run(t *cli.Tool) error  { return c.goOn(t, true) }

func (c Going) goOn(t *cli.Tool, recovering bool) error {
	run, err := record.Flag{}.Open(t.Ctx)
	if errors.Is(err, record.ErrNoRun) {
		return fault.Input(fault.Next(err), "nothing to resume: %w", err)
	} else if err != nil {
		return err
	}
	if err := run.CheckAbout(c.Asked); err != nil {
		return err
	}
	if err := run.Instruct(t.Ctx, record.Instruction{Answer: c.Answer, NoShip: c.NoShip}, cli.Terminal()); err != nil {
		return err
	}
	refusals, going, err := run.Resume(t.Ctx, record.Resumption{Recover: recovering, Overrides: t.OverridesFor(run.Dir), Make: c.Make})
	for _, refusal := range refusals {
		cli.Say("%s", refusal)
	}
	switch {
	case err != nil:
		return err
	case going:
		cli.Say("resuming the run %s", run.Name())
		fmt.Println(run.Dir)
	case len(refusals) > 0:
		return cli.Exit(job.Blocked.Exit())
	default:
		cli.Say("the run %s is already done", run.Name())
	}
	return nil
}

type begin struct {
	record.Flag
	Slug  string    `arg:""`
	Stage job.Stage `arg:""`
}

func (c begin) Run(t *cli.Tool) error {
	run, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	return run.Begin(t.Ctx, c.Slug, c.Stage, func(jobs ...*job.Job) error {
		defer os.Stdout.Close()
		return t.Emit(jobs...)
	})
}

type store struct{}

func (store) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if j.Run == "" {
			return fault.Input("take it from `run-state begin`", "the job %s is in no run", j.Slug)
		}
		run, err := record.Open(j.Run)
		if err == nil {
			err = run.Store(t.Ctx, j)
		}
		if err != nil {
			return err
		}
	}
	return t.Emit(jobs...)
}

type ask struct {
	record.Flag
	Slug     string `arg:""`
	Terminal string `env:"MAKEGOOD_TTY" help:"The user's terminal; without one the job stays parked."`
}

func (c ask) Run(t *cli.Tool) error {
	run, err := c.Open(t.Ctx)
	if err != nil || c.Terminal == "" {
		return err
	}
	terminal, err := os.OpenFile(c.Terminal, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer terminal.Close()
	defer context.AfterFunc(t.Ctx, func() { terminal.Close() })()
	return run.Ask(t.Ctx, c.Slug, terminal)
}

type decide struct {
	record.Flag
	Slug string `arg:""`
}

func (c decide) Run(t *cli.Tool) error {
	run, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	decision, entry, err := run.Next(t.Ctx, c.Slug)
	switch {
	case err != nil:
		return err
	case decision.Action == record.Stop:
		return cli.Exit(run.HaltVerdict(entry).Status.Exit())
	case decision.Action != record.Flip:
		fmt.Println(decision.Goal())
	}
	return nil
}

type finish struct{ record.Flag }

func (c finish) Run(t *cli.Tool) error {
	run, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	r, err := report.Finish(t.Ctx, run)
	if err != nil {
		return err
	}
	cli.Say("%s", r.Summary())
	return cli.Exit(run.State.Outcome().Exit())
}
