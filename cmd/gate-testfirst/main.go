// Command gate-testfirst proves red, then green, by running the tests.
package main

import (
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/gate/testfirst"
	"makegood/internal/job"
)

type command struct {
	cli.Range
	AnyOrder bool `help:"Take the range as one commit with both tests and code, as in a squashed pull request."`
	Kept     bool `help:"Show only that no test was weakened since the job's tests were approved, or else since the base."`
	NoCache  bool `help:"Run every command, whatever is cached."`
}

func (c *command) Run(t *cli.Tool) error {
	if c.Kept {
		return t.Judge(c.Range, "tests-kept", job.Gate, testfirst.Gate{Kept: true, NoCache: c.NoCache}.Judge)
	}
	return t.Judge(c.Range, "test-first", job.Gate, testfirst.Gate{AnyOrder: c.AnyOrder, NoCache: c.NoCache}.Judge)
}

func main() {
	cli.Main(&command{}, cli.About{
		Name:     "gate-testfirst",
		Summary:  "Prove, by running the tests, that they failed before the code was written and pass, unbent, after it.",
		Examples: "gate-testfirst --base origin/main\ngate-testfirst --base origin/main --any-order --test 'make check'",
		Settings: []any{config.Commands{}, config.Checkouts{}, config.Files{}, config.Timeout{}},
	})
}
