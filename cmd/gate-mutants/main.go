// Command gate-mutants shows which changed lines no test holds.
package main

import (
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/gate/mutants"
	"makegood/internal/job"
)

type command struct {
	cli.Range
	NoCache bool   `help:"Run every command, whatever is cached."`
	Waive   string `placeholder:"WHY" help:"Act as if the commits said 'Test-First: skipped, WHY'."`
}

func (c *command) Run(t *cli.Tool) error {
	return t.Judge(c.Range, "mutants", job.Gate, mutants.Gate{NoCache: c.NoCache, Waive: c.Waive}.Judge)
}

func main() {
	cli.Main(&command{}, cli.About{
		Name:     "gate-mutants",
		Summary:  "Plant small faults in the changed lines, one at a time, and list those that no test catches.",
		Examples: "gate-mutants --base origin/main\ngate-mutants --base origin/main --mutants-time 600 --jq .verdicts.mutants.survivors",
		Settings: []any{config.Mutants{}, config.Commands{}, config.Checkouts{}, config.Files{}, config.Timeout{}},
	})
}
