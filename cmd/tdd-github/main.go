// Command tdd-github pushes flipped branches and keeps one pull request for each.
package main

import (
	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/github"
	"makegood/internal/job"
)

type commands struct {
	Publish  publish  `cmd:"" help:"Push each flipped branch, and open or adopt its pull request."`
	Retarget retarget `cmd:"" help:"Push each restacked branch, and point its pull request at its new base."`
	Ship     ship     `cmd:"" help:"Wait for the checks of each published flip, merge that commit and delete its branch."`
}

type (
	publish  struct{}
	retarget struct{}
	ship     struct{}
)

func (publish) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, job.Publish, github.Branches{Jobs: jobs}.Publish)
}

func (retarget) Run(t *cli.Tool) error { return t.Pipe(job.Publish, github.Retarget) }

func (ship) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err != nil {
		return err
	}
	return t.Serve(jobs, github.ShipStage, github.Branches{Jobs: jobs}.Ship)
}

func main() {
	cli.Main(&commands{}, cli.About{
		Name:     "tdd-github",
		Summary:  "Keep one pull request for each flipped branch, with its proof in the body. Only ship merges.",
		Examples: "run-state jobs | tdd-github publish --jq .pr_url\ntdd-queue stacked | tdd-branch restack | tdd-github retarget\nrun-state jobs | tdd-github publish | tdd-github ship --ship-merge-method squash",
		Settings: []any{config.Ship{}},
	})
}
