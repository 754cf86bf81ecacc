// Command gate-checks runs the project's own checks in a fresh checkout.
package main

import (
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/gate/checks"
	"makegood/internal/job"
)

type command struct {
	cli.Range
	Baseline bool `help:"Judge the base, before anything is built on it. Red is BLOCKED; having no tests yet is not."`
	NoCache  bool `help:"Run every command, whatever is cached."`
}

func (c *command) Run(t *cli.Tool) error {
	stage := job.Checks
	if c.Baseline {
		stage = job.Baseline
	}
	return t.Gate(c.Range, stage, checks.Gate{Baseline: c.Baseline, NoCache: c.NoCache}.Judge)
}

func main() {
	cli.Main(&command{}, cli.About{
		Name:     "gate-checks",
		Summary:  "Run the project's tests, type check, lint, build, coverage and formatter on the head, with the base's commands.",
		Examples: "gate-checks --base origin/main\ngate-checks --base origin/main --lint '' --jq .verdicts.checks.status",
		Settings: []any{config.Commands{}, config.Checkouts{}, config.Timeout{}},
	})
}
