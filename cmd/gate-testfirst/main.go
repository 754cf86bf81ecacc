// Command gate-testfirst proves red, then green, by running the tests.
package main

import (
	"os"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/gate/testfirst"
	"makegood/internal/job"
)

type command struct {
	cli.Range
	AnyOrder bool `help:"Take the range as one commit with both tests and code, as in a squashed pull request."`
	Kept     bool `help:"Show only that no test was weakened since the job's tests were approved, or else since the base."`
	Advisory bool `help:"Say what would be FAIL or BLOCKED, and make it a SKIP."`
	NoCache  bool `help:"Run every command, whatever is cached."`

	Waive string `placeholder:"WHY" help:"Act as if the commits said 'Test-First: skipped, WHY'. WHY may also be a whole Test-Change line."`
}

func (c *command) Run(t *cli.Tool) error {
	gate := &testfirst.Gate{AnyOrder: c.AnyOrder, Kept: c.Kept, Advisory: c.Advisory, Waive: c.Waive, NoCache: c.NoCache}
	if c.Kept {
		return t.Judge(c.Range, "tests-kept", job.Gate, gate.Judge)
	}
	err := t.Judge(c.Range, "test-first", job.Gate, gate.Judge)
	_ = os.Stdout.Close() // the next tool of the pipe can begin
	gate.GetAhead(t.Ctx)
	return err
}

func main() {
	cli.Main(&command{}, cli.About{
		Name:     "gate-testfirst",
		Summary:  "Prove, by running the tests, that they failed before the code was written and pass, unbent, after it.",
		Examples: "gate-testfirst --base origin/main\ngate-testfirst --base origin/main --any-order --test 'make check'",
		Settings: []any{config.Commands{}, config.Checkouts{}, config.Files{}, config.Mutants{}, config.Timeout{}},
	})
}
