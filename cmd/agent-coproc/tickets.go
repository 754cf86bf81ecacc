package main

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/role"
)

type ticket struct {
	Stage job.Stage `arg:"" enum:"plan,build,review" help:"One of ${enum}. For a pull request, build is the revision."`
}

func (c ticket) Run(t *cli.Tool) error { return serve(t, c.Stage, roles.ForTicket(c.Stage)) }

type instruct struct{ cli.Typed }

func (c instruct) Run(t *cli.Tool) error {
	const nothing = "nothing is ready for an operator"
	jobs, err := t.Jobs()
	if err != nil {
		return fault.Input(c.Make+" implement-status", "%s: %w", nothing, err)
	}
	for _, j := range jobs {
		if halt := j.Stopper(); halt != nil && halt.Cause != job.SessionRequired || j.Base == "" {
			continue
		}
		settings, err := t.Settings(j, job.Write)
		if err != nil {
			return err
		}
		instructions, err := role.Instructions(t.Ctx, j, settings, c.Make)
		fmt.Print(instructions)
		return err
	}
	return fault.Input(c.Make+" implement-status", nothing)
}
