// Package tddgithub is the tool tdd-github, which pushes flipped branches and keeps one pull request for each.
package tddgithub

import (
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/publish"
)

type commands struct {
	Publish  publishing `cmd:"" help:"Push each flipped branch, and open or adopt its pull request."`
	Retarget retarget   `cmd:"" help:"Push each restacked branch, and point its pull request at its new base."`
	Ship     ship       `cmd:"" help:"Wait for the checks of each published flip, merge that commit and delete its branch."`

	Due      due      `cmd:"" group:"Reviews" help:"Answer for revisions that have ended, and list the pull requests that are due one."`
	Revision revision `cmd:"" group:"Reviews" help:"Print the job for a pull request's new review comments and failing checks."`

	Tickets tickets `cmd:"" group:"Tickets" help:"Print a job for each of your tickets whose labels call for one."`
	Take    take    `cmd:"" group:"Tickets" help:"Print the job of a ticket that you will edit yourself."`
	Claim   claim   `cmd:"" group:"Tickets" help:"Confirm each job's trigger label, and swap it for the label of work in flight."`
	Post    post    `cmd:"" group:"Tickets" help:"Post each job's plan, pull request, review or revision, and move its labels on."`
	Release release `cmd:"" group:"Tickets" help:"Label the ticket of each halted job for a person, and say why."`
	Waiting waiting `cmd:"" group:"Tickets" help:"List the tickets that wait for a person."`
	Labels  labels  `cmd:"" group:"Tickets" help:"Create the labels that the repository lacks."`
}

type (
	publishing struct{}
	retarget   struct{}
	ship       struct{}
)

func (publishing) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, "publish", job.Move, publish.Of(jobs).Publish)
}

func (retarget) Run(t *cli.Tool) error { return t.Pipe("publish", job.Move, publish.Retarget) }

func (ship) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, "ship", job.Move, publish.Of(jobs).Ship)
}

const examples = `run-state jobs | tdd-github publish --jq .pr_url
tdd-queue stacked | tdd-branch restack | tdd-github retarget
run-state jobs | tdd-github publish | tdd-github ship --ship-merge-method squash`

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:     "tdd-github",
		Summary:  "Keep one pull request for each flipped branch, with its proof in the body. Only ship merges.",
		Examples: examples,
		Settings: []any{config.PullRequests{}, config.Ship{}, config.Tickets{}},
	})
}
