package tddgithub

import (
	"fmt"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/ticket/board"
)

type due struct {
	AnswerOnly bool `help:"Only answer for the revisions that have ended."`
}

func (c due) Run(t *cli.Tool) error {
	on, err := branch.Find(t.Ctx, t.Overrides, branch.AsFetched)
	if err != nil {
		return err
	}
	work, err := (&board.Pulls{On: on, Tell: cli.Say}).Due(t.Ctx, c.AnswerOnly)
	for _, line := range work {
		fmt.Println(line)
	}
	return err
}

type revision struct {
	Pull string `arg:"" help:"The number of the pull request."`
}

func (c revision) Run(t *cli.Tool) error {
	number, err := issueNumber(c.Pull)
	if err != nil {
		return err
	}
	on, err := branch.Find(t.Ctx, t.Overrides, branch.Fetched)
	if err != nil {
		return err
	}
	j, err := (&board.Pulls{On: on, Tell: cli.Say}).Revision(t.Ctx, number)
	if err != nil || j == nil {
		return err
	}
	return t.Emit(j)
}
