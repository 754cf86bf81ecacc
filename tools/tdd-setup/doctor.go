package tddsetup

import (
	"cmp"
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/doctor"
)

type examine struct {
	Make      string `default:"make" help:"The make to check."`
	RunTests  bool   `env:"MAKEGOOD_RUN_TESTS" help:"Run the tests once, and say how many ran and which test files did not."`
	GatesOnly bool   `env:"MAKEGOOD_GATES_ONLY" help:"Check only what the gates need: no make, agent, gh or documents."`
}

func (c examine) Run(t *cli.Tool) (err error) {
	for _, check := range doctor.Examine(t.Ctx, doctor.Options(c), t.Overrides) {
		if t.Filtered() {
			err = cmp.Or(t.Print(check), err)
		} else {
			fmt.Println(check)
		}
		if check.Level == doctor.Problem {
			err = cmp.Or(err, error(cli.Exit(1)))
		}
	}
	return err
}
