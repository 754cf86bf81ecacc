// Command tab adds up a bill.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
)

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("tab", flag.ContinueOnError)
	if err := flags.Parse(args); err != nil {
		return err
	}
	total := 0
	for _, arg := range flags.Args() {
		cents, err := strconv.Atoi(arg)
		if err != nil || cents < 0 {
			return fmt.Errorf("%q is not a price in cents", arg)
		}
		total += cents
	}
	fmt.Fprintln(out, dollars(total))
	return nil
}

func dollars(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "tab:", err)
		os.Exit(1)
	}
}
