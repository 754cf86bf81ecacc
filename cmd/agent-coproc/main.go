// Command agent-coproc runs one agent role on each job.
package main

import (
	"os"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/role"
)

type commands struct {
	Build      build      `cmd:"" help:"Implement the document in the job's worktree."`
	StepReview stepReview `cmd:"" help:"Review the steps that the job is narrowed to."`
	Verify     verify     `cmd:"" help:"Run the product and compare it with the verification plan."`
	Review     review     `cmd:"" help:"Review the whole change."`
	Rework     rework     `cmd:"" help:"Fix the findings of the job's attempt."`
	Perform    perform    `cmd:"" name:"role" help:"Play one role of the recipes for plans and tasks."`
	Ticket     ticket     `cmd:"" help:"Plan, build, revise or review a claimed ticket."`
	Instruct   instruct   `cmd:"" help:"Print what the builder would be told, for an operator's own session."`
	Check      check      `cmd:"" help:"Check the agent and the models, say which credential will be used, and pass the jobs on. Spends nothing."`
	LintEdit   lintEdit   `cmd:"" hidden:""`
}

var roles = role.Roles{Tell: cli.Say}

// serve leaves nothing running: a server that one agent started would mislead the next.
func serve(t *cli.Tool, stage job.Stage, work cli.Work) error {
	proc.AdoptOrphans()
	defer proc.Sweep(0)
	return t.Pipe(stage, map[bool]job.Kind{true: job.Gate, false: job.Write}[stage.IsGate()], cli.Opened(role.OrOperator(stage, work)))
}

type (
	build struct {
		OnStep string `placeholder:"CMD" help:"Shell that gets the job for each announced step on stdin, and prints it with verdicts."`
	}
	stepReview struct{}
	verify     struct{}
	review     struct{}
	rework     struct{}
	check      struct{}
	perform    struct {
		Name job.Stage `arg:"" enum:"implement,write-tests,refactor,test-review,criteria,investigate,challenge,plan,generate,evaluate,repair" help:"One of ${enum}."`
	}
	lintEdit struct {
		Dir, Command string
		Pause        config.Seconds
	}
)

func (b build) Run(t *cli.Tool) error {
	roles.OnStep = b.OnStep
	return serve(t, job.Build, roles.Build)
}

func (stepReview) Run(t *cli.Tool) error { return serve(t, job.StepReview, roles.StepReview) }
func (verify) Run(t *cli.Tool) error     { return serve(t, job.Verify, roles.Verify) }
func (review) Run(t *cli.Tool) error     { return serve(t, job.Review, roles.Review) }
func (rework) Run(t *cli.Tool) error     { return serve(t, job.Rework, roles.Rework) }

func (p perform) Run(t *cli.Tool) error {
	stage, work := roles.Named(p.Name)
	return serve(t, stage, work)
}

func (check) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	settings, err := t.Settings(jobs[0], job.Move)
	if err != nil {
		return err
	}
	if err := roles.Check(t.Ctx, jobs[0], settings); err != nil {
		return err
	}
	return t.Emit(jobs...)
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

func main() {
	cli.Main(&commands{}, cli.About{
		Name:    "agent-coproc",
		Summary: "Run one agent role on each job, keep its transcript, and add its verdict.",
		Examples: "tdd-queue docs/tdd/0007-*.md | tdd-branch open | agent-coproc build | agent-coproc review\n" +
			"agent-coproc build --on-step 'gate-testfirst | agent-coproc step-review' <job.json",
		Settings: []any{config.Agents{}, config.Patience{}, config.Timeout{}, config.Rework{}},
	})
}
