package runstate

import (
	"bytes"
	"io"
	"os"

	"makegood/internal/cli"
	"makegood/internal/fault"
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
	if err == nil && c.Dir == "" {
		r = run.Newest(r)
	}
	if err != nil {
		return err
	}
	if c.Dir != "." && run.Alive(r) { // only the run itself may ask while it goes
		return fault.Input(r.Command("implement-stop RUN="+r.Name()), "the run %s is still going", r.Name())
	}
	jobs, err := r.Unfinished()
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}
