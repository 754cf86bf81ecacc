package runstate

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/run"
)

type begin struct {
	record.Flag
	record.Beginning
}

func (c begin) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	return r.Begin(t.Ctx, c.Beginning, func(jobs ...*job.Job) error {
		defer os.Stdout.Close()
		return t.Emit(jobs...)
	})
}

type store struct{}

func (store) Run(t *cli.Tool) error {
	_, _ = json.Marshal([]any{record.Run{}, record.Entry{}, record.Event{}}) // as job.Read does, so that the next stage waits less
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if j.Run == "" {
			return fault.Input("take it from `run-state begin`", "the job %s is in no run", j.Slug)
		}
		r, err := record.Open(j.Run)
		if err == nil {
			err = r.Store(t.Ctx, j)
		}
		if err != nil {
			return err
		}
	}
	return t.Emit(jobs...)
}

type ask struct {
	record.Flag
	Slug     string `arg:"" help:"The job."`
	Terminal string `env:"MAKEGOOD_TTY" help:"The user's terminal; without one the job stays parked."`
}

func (c ask) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil || c.Terminal == "" {
		return err
	}
	terminal, err := os.OpenFile(c.Terminal, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return err
	}
	defer terminal.Close()
	return run.Ask(t.Ctx, r, c.Slug, terminal, func() { notify(t, r) })
}

type decide struct {
	record.Flag
	Slug string `arg:"" help:"The job."`
}

func (c decide) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	decision, entry, err := r.Next(t.Ctx, c.Slug)
	switch {
	case err != nil:
		return err
	case decision.Action == record.Stop:
		return cli.Exit(r.HaltVerdict(entry).Status.Exit())
	case decision.Action != record.Flip:
		fmt.Println(decision.Goal())
	}
	return nil
}
