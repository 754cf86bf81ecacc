// Package tddqueue is the tool tdd-queue, which turns design documents into jobs in build order.
package tddqueue

import (
	"cmp"
	"fmt"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/queue"
)

type commands struct {
	Jobs     jobs     `cmd:"" default:"withargs" help:"Print the jobs to build, in order. This is the default."`
	List     list     `cmd:"" help:"Show every document, and why each one that is left out is."`
	Stacked  stacked  `cmd:"" help:"Print a job for each built, unmerged branch that is stacked on another."`
	Plan     plan     `cmd:"" help:"Print the job for a plan, or for each phase that is still to do."`
	Task     task     `cmd:"" help:"Route a task, and print its job."`
	Idea     idea     `cmd:"" help:"Print the job for an idea that a design document is to be drafted for."`
	Revise   revise   `cmd:"" help:"Print the job that goes on from a built branch."`
	Branches branches `cmd:"" help:"List the built branches that are not merged, in the order to merge them."`
	Graph    graph    `cmd:"" help:"Turn the jobs on stdin into a make include."`
	Parse    parse    `cmd:"" help:"Print one job for each file, as it is on disk."`
	Lint     lint     `cmd:"" help:"Check the sections and size of each file."`
}

// Request is exported because kong skips an embedded struct that is not.
type Request struct {
	Paths   []string `arg:"" optional:"" sep:"none" name:"document" help:"Documents to build (default: every draft)."`
	Mode    job.Mode `env:"MAKEGOOD_MODE" default:"" enum:",sequential,combined,parallel,here" help:"How jobs share branches."`
	Pace    job.Pace `env:"MAKEGOOD_PACE" default:"" enum:",lockstep,ahead" help:"Whether builders wait for their judges."`
	Rebuild bool     `env:"MAKEGOOD_REBUILD" help:"Build again what is already built."`
	Chain   string   `env:"MAKEGOOD_CHAIN" placeholder:"SLUG" help:"Only the chain of parallel mode that this document is in."`
}

func (r Request) read(t *cli.Tool) (*queue.Queue, []*job.Job, error) {
	if r.Chain != "" {
		r.Mode = job.Parallel
	}
	integration, err := branch.Find(t.Ctx, t.Overrides, pick.If(r.Mode == job.Here, branch.CheckedOut, branch.Fetched))
	if err != nil {
		return nil, nil, err
	}
	r.Mode = cmp.Or(r.Mode, job.Mode(integration.Mode))
	r.Pace = cmp.Or(r.Pace, job.Pace(integration.Pace))
	q, err := queue.Read(t.Ctx, integration, queue.Request(r))
	if err != nil {
		return nil, nil, err
	}
	jobs, err := q.Jobs()
	return q, jobs, cmp.Or(err, q.GoOnFromBuilds(t.Ctx, jobs))
}

type jobs struct {
	Request
	Matrix bool `help:"Print the independent chains as a GitHub Actions matrix."`
}

func (c jobs) Run(t *cli.Tool) error {
	if c.Matrix {
		c.Mode = job.Parallel
	}
	q, jobs, err := c.read(t)
	if err != nil {
		return err
	}
	if err := q.CheckPushed(t.Ctx); err != nil {
		return err
	}
	for _, remark := range q.Remarks() {
		cli.Say("%s", remark)
	}
	if c.Matrix {
		return t.Print(queue.MatrixOf(jobs))
	}
	return t.Emit(jobs...)
}

type list struct{ Request }

func (c list) Run(t *cli.Tool) error {
	q, jobs, err := c.read(t)
	if err == nil {
		fmt.Print(q.Table(jobs))
	}
	return err
}

type stacked struct{}

func (stacked) Run(t *cli.Tool) error {
	integration, err := branch.Find(t.Ctx, t.Overrides, branch.Fetched)
	if err != nil {
		return err
	}
	jobs, err := queue.Stacked(t.Ctx, integration)
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}

type graph struct{}

func (graph) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	include, err := queue.Graph(jobs)
	fmt.Print(include)
	return err
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:    "tdd-queue",
		Summary: "Turn design documents into jobs in build order.",
		Examples: "tdd-queue --jq .slug\ntdd-queue list --mode parallel\n" +
			"tdd-queue parse docs/tdd/0007-rate-limit.md --jq .touched\ntdd-queue lint docs/tdd/*.md",
		Settings: []any{config.Queue{}},
	})
}
