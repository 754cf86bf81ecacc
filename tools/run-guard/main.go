// Package runguard is the tool run-guard, which runs one command under the repository's lock, and outlives none of it.
package runguard

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"makegood/internal/cli"
	"makegood/internal/guard"
	"makegood/internal/proc"
)

type command struct {
	Prepare    string   `placeholder:"CMD" help:"Shell to run first, attached. It prints the folder to run the command in, if any."`
	Detach     bool     `help:"Leave the command running without a terminal, and print its pid and log."`
	WithParent bool     `help:"Stop if the process that started this one is killed."`
	Hint       string   `placeholder:"TEXT" help:"What to say if the command is interrupted."`
	Command    []string `arg:"" sep:"none" help:"The command and its arguments, after --."`

	Keep     string `hidden:""` // the keeper's witness file
	Detached string `hidden:""` // the folder whose lease was handed on
}

func (c *command) Run(t *cli.Tool) error {
	if c.Keep != "" {
		return exit(guard.Keep(t.Ctx, c.Keep, c.Command))
	}
	cmd := proc.Cmd{Args: c.Command, Stdin: os.Stdin, Stdout: os.Stdout}
	if c.Detached != "" {
		return exit(guard.Inherit(c.Detached).Run(t.Ctx, cmd))
	}
	if c.WithParent {
		t.Ctx = guard.WithParent(t.Ctx)
	}
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	g, err := c.lease(t, repo.Private(""))
	if err != nil {
		return err
	}
	if c.Prepare != "" {
		var status int
		cmd.Dir, status, err = g.Prepare(t.Ctx, c.Prepare)
		if status != 0 || cmd.Dir == "" {
			return exit(status, err)
		}
	}
	if c.Detach {
		pid, log, err := g.Detach(t.Ctx, c.Command, cmd.Dir)
		if err == nil {
			fmt.Printf("launched build pid %d\nlog: %s\n", pid, log)
		}
		return err
	}
	status, err := g.Run(t.Ctx, cmd)
	if t.Ctx.Err() != nil && c.Hint != "" {
		cli.Say("%s", c.Hint)
	}
	return exit(status, err)
}

// lease waits its turn if the lock is wanted only for preparing, which others soon finish too.
func (c *command) lease(t *cli.Tool, dir string) (*guard.Guard, error) {
	if c.Prepare == "" {
		return guard.Take(t.Ctx, dir)
	}
	notice := time.AfterFunc(5*time.Second, func() { cli.Say("waiting for the repository's lock, which pid %d has", guard.Holder(dir)) })
	defer notice.Stop()
	return guard.Await(t.Ctx, dir)
}

func exit(status int, err error) error { return cmp.Or(err, error(cli.Exit(status))) }

// Main runs the tool, and exits.
func Main() {
	cli.Main(&command{}, cli.About{
		Name:     "run-guard",
		Summary:  "Run one command under the repository's lock. However it ends, all that it started is gone within five seconds.",
		Examples: "run-guard -- make test\nrun-guard --detach -- sh -c 'make test; make lint'",
	})
}
