// Command tdd-setup finds the make files and checks that a machine is ready.
package main

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/mk"
)

type commands struct {
	Mk path `cmd:"" help:"Print the path of the make file to include."`
}

type path struct{}

func (path) Run() error {
	entry, err := mk.Install()
	if err == nil {
		fmt.Println(entry)
	}
	return err
}

func main() {
	cli.Main(&commands{}, cli.About{
		Name:     "tdd-setup",
		Summary:  "Find the make files, and check that this machine and repository are ready.",
		Examples: "make -f \"$(tdd-setup mk)\" implement\ntdd-setup doctor",
	})
}
