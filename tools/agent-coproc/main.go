// Package agentcoproc is the tool agent-coproc, which runs one agent role on each job.
package agentcoproc

import (
	"context"
	"fmt"
	"os"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/permit"
	"makegood/internal/proc"
	"makegood/internal/role"
)

type commands struct {
	Role     play     `cmd:"" default:"withargs" help:"Play a role. This is the default, so the word can be left out."`
	Instruct instruct `cmd:"" help:"Print what the builder would be told, for an operator's own session."`
	Check    check    `cmd:"" help:"Check the agent and the models, name the credential, and pass the jobs on. Spends nothing."`
	LintEdit lintEdit `cmd:"" hidden:""`
	Permit   answer   `cmd:"" hidden:""`
}

type play struct {
	Name   job.Stage `arg:"" help:"Such as build, step-review, verify, review or rework."`
	OnStep string    `placeholder:"CMD" help:"Shell that gets the job for each announced step on stdin, and prints it with verdicts."`
	Expect string    `placeholder:"FILE" help:"Get a reviewer ready for the job in FILE, while earlier tools of the pipe still work on it."`
	cli.Typed
}

func (c play) Run(t *cli.Tool) error {
	row, err := role.Named(c.Name)
	if err != nil {
		return err
	}
	// It leaves nothing running: a server that one agent started would mislead the next.
	proc.AdoptOrphans()
	defer proc.Sweep(0)
	defer git.CloseReaders() // or the sweep would wait for them
	player := role.Player{OnStep: c.OnStep, Make: c.Make, Tell: cli.Say}
	if c.Expect != "" {
		expected, settings, err := expect(t, c.Expect, row.Kind)
		if err != nil {
			return err
		}
		defer player.StandBy(t.Ctx, row, expected, settings)()
	}
	return t.Pipe(row.Stage(), row.Kind, cli.Opened(func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		return player.Play(ctx, row, j, settings)
	}))
}

func expect(t *cli.Tool, file string, kind job.Kind) (*job.Job, *config.Settings, error) {
	const advice = "name a file that holds one opened job, such as $MAKEGOOD_JOB under --on-step"
	var j job.Job
	if err := disk.ReadJSON(file, &j); err != nil {
		return nil, nil, fault.Input(advice, "--expect: %w", err)
	}
	if j.Repo.Dir == "" || j.Base == "" || j.Head == "" {
		return nil, nil, fault.Input(advice, "--expect: the job in %s has not been opened", file)
	}
	settings, err := t.Settings(&j, kind)
	return &j, settings, err
}

type check struct{}

func (check) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	settings, err := t.Settings(jobs[0], job.Move)
	if err != nil {
		return err
	}
	if err := (role.Player{Tell: cli.Say}).Check(t.Ctx, jobs[0], settings); err != nil {
		return err
	}
	return t.Emit(jobs...)
}

type instruct struct{ cli.Typed }

func (c instruct) Run(t *cli.Tool) error {
	const nothing = "nothing is ready for an operator"
	jobs, err := t.Jobs()
	if err != nil {
		return fault.Input(c.Make+" implement-status", "%s: %w", nothing, err)
	}
	for _, j := range jobs {
		if !disk.Exists(j.Worktree) || j.Base == "" {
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

type lintEdit struct {
	Dir, Command string
	Pause        config.Seconds
}

// The client shows a hook's stderr to the model only when it exits 2.
func (l lintEdit) Run(t *cli.Tool) error {
	complaints, err := role.LintEdit(t.Ctx, os.Stdin, l.Dir, l.Command, l.Pause.Duration())
	if complaints != "" {
		cli.Say("%s", complaints)
		return cli.Exit(2)
	}
	return err
}

type answer struct {
	Needed []string `arg:"" sep:"none"`
}

func (c answer) Run(t *cli.Tool) error {
	given, err := permit.Decide(os.Stdin, c.Needed)
	if given == nil {
		return err
	}
	return t.Print(given)
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:    "agent-coproc",
		Summary: "Run one agent role on each job, keep its transcript, and add its verdict.",
		Examples: "tdd-queue docs/tdd/0007-*.md | tdd-branch open | agent-coproc build | agent-coproc review\n" +
			"agent-coproc build --on-step 'gate-testfirst | agent-coproc step-review' <job.json",
		Settings: []any{config.Agents{}, config.Patience{}, config.Timeout{}, config.Rework{}},
	})
}
