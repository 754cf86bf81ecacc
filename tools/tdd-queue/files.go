package tddqueue

import (
	"fmt"
	"io"
	"os"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
)

// OnDisk is the arguments of the commands that read files as they are, and need no repository.
type OnDisk struct {
	Files []string `arg:"" sep:"none" name:"file" help:"Markdown files."`
}

func (f OnDisk) each(read func(name string, raw []byte) error) error {
	for _, name := range f.Files {
		var raw []byte
		file, err := os.Open(name)
		if err == nil {
			raw, err = io.ReadAll(io.LimitReader(file, doc.MaxBytes+1))
			file.Close()
		}
		if err != nil {
			return fault.Input("check the path; `tdd-queue list` shows the documents", "%w", err)
		}
		if err := read(name, raw); err != nil {
			return err
		}
	}
	return nil
}

type parse struct {
	OnDisk
	Plan bool `help:"Read any Markdown as a plan, which needs no status."`
}

func (c parse) Run(t *cli.Tool) error {
	read := doc.Parse
	if c.Plan {
		read = doc.ParsePlan
	}
	var jobs []*job.Job
	if err := c.each(func(name string, raw []byte) error {
		d, err := read(name, raw)
		jobs = append(jobs, &job.Job{Document: d})
		return err
	}); err != nil {
		return err
	}
	return t.Emit(jobs...)
}

type lint struct{ OnDisk }

func (c lint) Run(t *cli.Tool) error {
	var settings *config.Settings
	repo, err := t.Repo()
	if err == nil {
		settings, err = t.Overrides.Load(t.Ctx, repo, "HEAD")
	} else {
		settings, err = t.Overrides.Apply(nil)
	}
	if err != nil {
		return err
	}
	var status error
	if err := c.each(func(name string, raw []byte) error {
		problems, err := doc.Lint(name, raw, settings.Queue, doc.HasPRD(repo.Dir))
		for _, p := range problems {
			fmt.Println(text.Line(fmt.Sprintf("%s:%d major %s: %s", name, p.Line, p.Code, p.Message), 1000))
			status = cli.Exit(1)
		}
		return err
	}); err != nil {
		return err
	}
	return status
}
