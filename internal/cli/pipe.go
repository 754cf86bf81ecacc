package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/render"
)

// Work is what a tool does to one job. An error becomes the verdict.
type Work func(context.Context, *job.Job, *config.Settings) (job.Verdict, error)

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
func (t *Tool) Pipe(stage job.Stage, kind job.Kind, work Work) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, stage, kind, work)
}

// Serve does the work on each job that has not stopped, and writes them all.
func (t *Tool) Serve(jobs []*job.Job, stage job.Stage, kind job.Kind, work Work) error {
	return t.serve(jobs, stage, kind, func(j *job.Job) (job.Verdict, error) { return t.do(j, kind, work) })
}

func (t *Tool) serve(jobs []*job.Job, stage job.Stage, kind job.Kind, work func(*job.Job) (job.Verdict, error)) error {
	for _, j := range jobs {
		if !j.Outcome().OK() {
			continue
		}
		start := time.Now()
		var verdict job.Verdict
		err := t.findRepo(j)
		if err == nil {
			verdict, err = work(j)
		}
		if t.Ctx.Err() != nil {
			return t.Ctx.Err() // what an interrupted stage saw is no verdict
		}
		if err != nil {
			spend := verdict.Spend
			verdict = job.VerdictOf(err)
			verdict.Spend = spend
		}
		verdict.Kind = kind
		verdict.Base, verdict.Head = j.Base, j.Head
		verdict.Started = float64(start.UnixMicro()) / 1e6
		verdict.Seconds = float64(time.Since(start).Milliseconds()) / 1000
		j.Add(stage, verdict)
		Say("%s", render.Terminal(j, stage))
	}
	return t.Emit(jobs...)
}

func (t *Tool) findRepo(j *job.Job) (err error) {
	if j.Repo.Dir == "" {
		j.Repo, err = t.Repo()
	}
	return err
}

func (t *Tool) do(j *job.Job, kind job.Kind, work Work) (job.Verdict, error) {
	settings, err := t.Settings(j, kind)
	if err != nil {
		return job.Verdict{}, err
	}
	return work(t.Ctx, j, settings)
}

// Settings are those of the job's base. A move, which may bring a new base, takes the integration branch's.
func (t *Tool) Settings(j *job.Job, kind job.Kind) (*config.Settings, error) {
	commit := cmp.Or(j.Trusted(), j.Integration.Commit)
	if kind == job.Move {
		commit = cmp.Or(j.Integration.Commit, commit)
	}
	overrides := t.OverridesFor(j.Run)
	if j.Run == "" || overrides.File != "" {
		return overrides.Load(t.Ctx, j.Repo, commit)
	}
	// Every stage of a run asks for the same file, so the first keeps it for the rest.
	file, err := disk.Remembered(filepath.Join(j.Run, ".settings", string(commit)), func() (git.Object, error) {
		return j.Repo.File(t.Ctx, commit, config.FileName)
	})
	if err != nil {
		return nil, err
	}
	return overrides.Apply(file.Data)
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
	return func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		if j.Base == "" || j.Head == "" {
			return job.Verdict{}, fault.Input("pipe it through `tdd-branch open` first", "the job has no base and head")
		}
		return work(ctx, j, settings)
	}
}
