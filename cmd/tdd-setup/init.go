package main

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/pick"
	"makegood/internal/request"
)

const nextSteps = `
Next:
  make implement-doctor              # check that everything is ready; it spends nothing
  make implement-draft TASK='...'    # have a design document written for your idea
  make implement-help                # see everything else
`

type adopt struct{}

func (adopt) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	file, added, err := request.Include(t.Ctx, repo)
	if err != nil {
		return err
	}
	fmt.Println(repo.Relative(file), pick.If(added, "now includes makegood. Commit it when you like.", "includes makegood already."))
	_, err = fmt.Print(nextSteps)
	return err
}
