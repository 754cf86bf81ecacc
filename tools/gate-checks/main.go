// Package gatechecks is the tool gate-checks, which runs the project's own checks in a fresh checkout.
package gatechecks

import (
	"cmp"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/gate/checks"
	"makegood/internal/job"
	"makegood/internal/project"
)

type command struct {
	cli.Range
	Baseline bool `help:"Judge the base, before anything is built on it. Red is BLOCKED; having no tests yet is not."`
	Reformat bool `help:"Judge nothing: run the formatter in the job's own worktree."`
	NoCache  bool `help:"Run every command, whatever an earlier stage of the run saw."`

	Defer []project.Purpose `enum:"test,typecheck,lint,build,coverage,format" help:"Run these checks, but do not fail for them yet."`

	Only string    `placeholder:"CMD" help:"Run this shell in the fresh checkout, in place of the checks. It gets BASE and HEAD."`
	As   job.Stage `placeholder:"NAME" help:"Name the verdict this."`
}

func (c *command) Run(t *cli.Tool) error {
	gate := checks.Gate{Baseline: c.Baseline, NoCache: c.NoCache, Defer: c.Defer, Only: c.Only}
	switch {
	case c.Reformat:
		return t.Pipe("format", job.Write, cli.Opened(checks.Reformat))
	case c.Baseline:
		return t.Judge(c.Range, "baseline", job.Think, gate.Judge)
	}
	return t.Judge(c.Range, cmp.Or(c.As, "checks"), job.Gate, gate.Judge)
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&command{}, cli.About{
		Name:     "gate-checks",
		Summary:  "Run the project's tests, type check, lint, build, coverage and formatter on the head, with the base's commands.",
		Examples: "gate-checks --base origin/main\ngate-checks --base origin/main --lint '' --jq .verdicts.checks.status",
		Settings: []any{config.Commands{}, config.Checkouts{}, config.Timeout{}},
	})
}
