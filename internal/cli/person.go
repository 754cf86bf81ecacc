package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Typed is the flag of the commands whose advice names a make command.
type Typed struct {
	Make string `env:"MAKEGOOD_TYPED" default:"make -f \"$$(tdd-setup mk)\"" help:"How the user calls make."`
}

// Terminal is stdin and stderr if a person is there, and otherwise nil.
func Terminal() io.ReadWriter {
	if !AtTerminal() {
		return nil
	}
	return struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}
}

// AtTerminal reports whether a person can be asked.
func AtTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// Ask puts a question to the person at the terminal. The answer is "" if they give none.
func Ask(ctx context.Context, terminal io.ReadWriter, question string) string {
	fmt.Fprint(terminal, question)
	typed := make(chan string, 1)
	go func() { // a read from a terminal cannot be cancelled
		answer, _ := bufio.NewReader(terminal).ReadString('\n') // the end of input is no answer
		typed <- strings.TrimSpace(answer)
	}()
	select {
	case answer := <-typed:
		return answer
	case <-ctx.Done():
		return ""
	}
}
