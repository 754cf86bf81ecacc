package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"makegood/internal/text"
)

// referenceFlag prints the tool's part of docs/commands.md.
type referenceFlag bool

// BeforeReset runs before kong asks for a command or its arguments.
func (referenceFlag) BeforeReset(app *kong.Kong) error {
	fmt.Printf("\n## %s\n\n%s\n\n", app.Model.Name, app.Model.Help)
	describe(app.Model.Node, "")
	for _, command := range app.Model.Children {
		if !command.Hidden {
			fmt.Printf("- `%s`: %s\n", command.Name, command.Help)
			describe(command, "  ")
		}
	}
	os.Exit(0)
	return nil
}

// describe leaves out the flags that every tool has.
func describe(node *kong.Node, indent string) {
	for _, argument := range node.Positional {
		fmt.Printf("%s- `%s`: %s\n", indent, strings.ToUpper(argument.Name), text.Line(argument.Help, 400))
	}
	for _, flag := range node.Flags {
		shared := slices.Contains([]string{"version", "jq", "config"}, flag.Name)
		if !shared && !flag.Hidden {
			fmt.Printf("%s- `--%s`: %s\n", indent, flag.Name, flag.Help)
		}
	}
}
