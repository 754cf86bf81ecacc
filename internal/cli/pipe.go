package cli

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/job"
)

// Work is what a tool does to one job. An error becomes the verdict.
type Work func(context.Context, *job.Job, config.Overrides) (job.Verdict, error)

// Jobs reads the pipe.
func (t *Tool) Jobs() ([]*job.Job, error) {
	if AtTerminal() {
		return nil, fault.Input("pipe a job in from tdd-queue; a gate also takes --base REV", "no job on stdin")
	}
	read := make(chan error, 1)
	var jobs []*job.Job
	go func() {
		var err error
		jobs, err = job.Read(os.Stdin)
		read <- err
	}()
	select {
	case err := <-read:
		return jobs, err
	case <-t.Ctx.Done():
		return nil, t.Ctx.Err()
	}
}

// Pipe does one stage's work on each job of the pipe.
func (t *Tool) Pipe(stage job.Stage, work Work) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, stage, work)
}

// Serve does the work on each job that has not stopped, and writes them all.
func (t *Tool) Serve(jobs []*job.Job, stage job.Stage, work Work) error {
	for _, j := range jobs {
		if !j.Outcome().OK() {
			continue
		}
		start := time.Now()
		verdict, err := t.do(j, work)
		if t.Ctx.Err() != nil {
			return t.Ctx.Err() // what an interrupted stage saw is no verdict
		}
		if err != nil {
			spend := verdict.Spend
			verdict = job.VerdictOf(err)
			verdict.Spend = spend
		}
		verdict.Base, verdict.Head = j.Base, j.Head
		verdict.Started, verdict.Seconds = float64(start.UnixMilli())/1000, float64(time.Since(start).Milliseconds())/1000
		j.Add(stage, verdict)
		show(j, stage, &verdict)
	}
	return t.Emit(jobs...)
}

func (t *Tool) do(j *job.Job, work Work) (verdict job.Verdict, err error) {
	if j.Repo.Dir == "" {
		if j.Repo, err = t.Repo(); err != nil {
			return verdict, err
		}
	}
	return work(t.Ctx, j, t.OverridesFor(j.Run))
}

// OverridesFor adds the settings file that a run was started with, if any.
func (t *Tool) OverridesFor(run string) config.Overrides {
	overrides := t.Overrides
	if kept := filepath.Join(run, config.FileName); overrides.File == "" && run != "" && disk.Exists(kept) {
		overrides.File = kept
	}
	return overrides
}

// Opened wraps work that needs a range of commits.
func Opened(work Work) Work {
	return func(ctx context.Context, j *job.Job, overrides config.Overrides) (job.Verdict, error) {
		if j.Base == "" || j.Head == "" {
			return job.Verdict{}, fault.Input("pipe it through `tdd-branch open` first", "the job has no base and head")
		}
		return work(ctx, j, overrides)
	}
}
