package tddsetup

import (
	"fmt"
	"path/filepath"

	"makegood/internal/cli"
	"makegood/internal/pick"
	"makegood/internal/request"
	"makegood/internal/text"
)

const nextSteps = `
To check that everything is ready, at no cost:  %[1]s implement-doctor
To have a design written for your idea:         %[1]s implement-draft TASK='...'
To see everything else:                         %[1]s implement-help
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
	folder := filepath.Dir(repo.AsTyped(repo.Relative(file)))
	_, err = fmt.Printf(nextSteps, pick.If(folder == ".", "make", "make -C "+text.Quote(folder)))
	return err
}
