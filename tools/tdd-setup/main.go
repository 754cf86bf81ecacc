// Package tddsetup is the tool tdd-setup, which finds the make files and checks that a machine is ready.
package tddsetup

import (
	"fmt"

	"makegood/internal/cli"
	"makegood/internal/config"
	"makegood/internal/request"
	"makegood/mk"
)

type commands struct {
	Init     adopt    `cmd:"" help:"Make plain make implement work in this repository."`
	Mk       path     `cmd:"" help:"Print the path of the make file to include."`
	Doctor   examine  `cmd:"" help:"Check git, make, the agent, gh, the project's commands and the documents. Spends nothing."`
	Request  read     `cmd:"" help:"Check what was typed after make, and print it as shell for the tools."`
	Targets  targets  `cmd:"" help:"Print the reference of every make target and its words."`
	Settings settings `cmd:"" help:"Print the reference of every setting."`
}

type (
	path     struct{}
	settings struct{}
	targets  struct{}
)

func (path) Run() error {
	entry, err := mk.Includable()
	if err == nil {
		fmt.Println(entry)
	}
	return err
}

type read struct{ request.Typed }

func (c read) Run() error {
	shell, err := c.Shell()
	fmt.Print(shell)
	return err
}

func (targets) Run() error {
	help, err := request.Help()
	fmt.Print(help)
	return err
}

func (settings) Run() error {
	_, err := fmt.Print(config.Reference())
	return err
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:    "tdd-setup",
		Summary: "Find the make files, and check that this machine and repository are ready.",
		Examples: "tdd-setup init\nmake -f \"$(tdd-setup mk)\" implement\ntdd-setup doctor\n" +
			"tdd-setup doctor --jq 'select(.level == \"FIX\") | .fix'",
	})
}
