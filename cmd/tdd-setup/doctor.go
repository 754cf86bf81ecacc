package main

import (
	"cmp"
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/doctor"
)

type examine struct {
	Make string `default:"make" help:"The make to check."`
}

func (c examine) Run(t *cli.Tool) (err error) {
	for _, check := range doctor.Examine(t.Ctx, c.Make, t.Overrides) {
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
