package main

import (
	"bytes"
	"io"
	"os"

	"makegood/internal/cli"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/run"
)

type add struct{ record.Flag }

func (c add) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	var jobs []*job.Job
	piped, err := io.ReadAll(os.Stdin)
	if err == nil && len(piped) > 0 {
		jobs, err = job.Read(bytes.NewReader(piped))
	}
	if err != nil {
		return err
	}
	return run.Add(r, jobs)
}

type unfinished struct{ record.Flag }

func (c unfinished) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	jobs, err := r.Unfinished()
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}
