// Package runstate is the tool run-state, which keeps the run record, and shows it.
package runstate

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/report"
)

type commands struct {
	Status status `cmd:"" group:"Looking" help:"Show how the run stands."`
	Report show   `cmd:"" group:"Looking" help:"Print the report of a run, or one report of several."`
	Query  query  `cmd:"" group:"Looking" help:"Run a jq expression over the record."`
	Jobs   jobs   `cmd:"" group:"Looking" help:"Print the run's jobs, with their verdicts."`
	Roles  roles  `cmd:"" group:"Looking" help:"Show which roles earned their cost, over all past tasks."`
	Wait   wait   `cmd:"" group:"Looking" help:"Block until the run has ended, and say how."`

	Stop       stop       `cmd:"" group:"For recipes" help:"Stop a run so that it can be resumed."`
	Choose     choose     `cmd:"" group:"For recipes" help:"Print start, resume or recover; at a terminal, ask about an unfinished run."`
	Start      start      `cmd:"" group:"For recipes" help:"Make a run of the jobs on stdin, and print its folder."`
	Add        add        `cmd:"" group:"For recipes" help:"Put a ticket's next phase, from stdin, in the run that is going."`
	Unfinished unfinished `cmd:"" group:"For recipes" help:"Print the jobs that are not done, each with the verdict that stopped it."`
	Resume     resume     `cmd:"" group:"For recipes" help:"Clear a run's halts, and print its folder."`
	Recover    retry      `cmd:"" group:"For recipes" help:"Resume, with new budgets and without the failed verdicts."`
	Begin      begin      `cmd:"" group:"For recipes" help:"Note that a stage is starting, and print its job."`
	Record     store      `cmd:"" group:"For recipes" help:"Store the verdicts of the jobs on stdin."`
	Ask        ask        `cmd:"" group:"For recipes" help:"Put a parked job's question to the user, if they are at a terminal."`
	Decide     decide     `cmd:"" group:"For recipes" help:"Print make's next goal for a built job; nothing if it may be flipped."`
	Finish     finish     `cmd:"" group:"For recipes" help:"Close the run, write report.md and say what to do next."`
}

type roles struct{}

func (roles) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	table, err := report.Roles(repo)
	fmt.Print(table)
	return err
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:    "run-state",
		Summary: "Keep the run record, decide what comes next, and show it.",
		Examples: "run-state status --follow\nrun-state status --check-paused\n" +
			"run-state query '.jobs[] | select(.status == \"done\") | .branch'\nrun-state report records/*/",
	})
}
