// Package cli is what every tool shares: flags, --jq, the sticky pipe and exit
// statuses. Data goes to stdout and words for people to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Tool is a running tool.
type Tool struct {
	Ctx       context.Context // ends on SIGINT, SIGTERM or SIGHUP
	Overrides config.Overrides
	output
}

// About describes a tool for its help.
type About struct {
	Name, Summary, Examples string
	Settings                []any // the groups of config.Settings that it takes as flags
}

// Main parses the command line into flags, calls the Run(*Tool) error of the chosen command, and exits.
func Main(flags any, about About) {
	debug.SetGCPercent(400) // most tools are done before they hold 16 MB
	// In a pipe a tool is given no setting and asked for no help, and preparing those flags is much of a start.
	line, err := parse(flags, About{Name: about.Name, Summary: about.Summary}, kong.NoDefaultHelp())
	if err != nil {
		line, err = parse(flags, about, helpWith(about.Examples))
	}
	if err != nil {
		os.Exit(report(about.Name, fault.Input(about.Name+" --help", "%w", err)))
	}
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A closed terminal must not kill a tool between its work and its output.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	tool := &Tool{Ctx: ctx, Overrides: config.Overrides{Flags: line.settings}}
	if line.Config != "" {
		tool.Overrides.File, err = filepath.Abs(line.Config)
	}
	if err = errors.Join(err, tool.filterWith(line.JQ)); err == nil {
		err = line.command.Run(tool)
	}
	if ctx.Err() != nil {
		err = Exit(130)
	}
	git.CloseReaders()
	os.Exit(report(about.Name, err))
}

// Exit is an error that only sets the exit status; the tool has already said why.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func report(name string, err error) int {
	if exit, chosen := errors.AsType[Exit](err); chosen || err == nil {
		return int(exit)
	}
	verdict := job.VerdictOf(err)
	Say("%s: %s", name, verdict.Reason)
	if verdict.Next != "" {
		Say("next: %s", verdict.Next)
	}
	return verdict.Status.Exit()
}

// Say writes a line for people.
func Say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.Plain(fmt.Sprintf(format, args...)))
}

// Repo is the checkout that the tool stands in.
func (t *Tool) Repo() (git.Repo, error) { return git.Open(t.Ctx, "") }
