package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"makegood/internal/record"
)

// RunFlag is the flag of the commands that read a run.
type RunFlag struct {
	Dir string `name:"run" aliases:"logdir" placeholder:"DIR" help:"The run's folder (default: this checkout's latest)."`
}

// Open reads the run that the flag names.
func (f RunFlag) Open(t *Tool) (*record.Run, error) {
	if f.Dir != "" {
		return record.Open(f.Dir)
	}
	repo, err := t.Repo()
	if err != nil {
		return nil, err
	}
	return record.Latest(repo)
}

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
