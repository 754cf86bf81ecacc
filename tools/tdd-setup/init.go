package tddsetup

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/pick"
	"makegood/internal/request"
)

const nextSteps = `
To check that everything is ready, at no cost:  make implement-doctor
To have a design written for your idea:         make implement-draft TASK='...'
To see everything else:                         make implement-help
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
