// Package guard runs one command with the lease on a folder, and lets nothing
// that it started outlive it.
//
// That takes two processes. The front stays where the user can signal it. The
// keeper runs the command from a session of its own, out of reach of a signal
// to the user's process group, and sweeps up when the front is gone. Each also
// sweeps if the other is killed.
package guard

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"makegood/internal/proc"
)

func inherited(fd int) *os.File {
	syscall.CloseOnExec(fd) // a daemon that inherited a lock would hold it for ever
	return os.NewFile(uintptr(fd), "inherited")
}

// self is the command line that starts this program again as the keeper, or as a detached front.
func self(flag string, args []string) ([]string, error) {
	program, err := proc.Self()
	return append([]string{program, flag, "--"}, args...), err
}

// Run runs cmd under a keeper, and returns its exit status.
func (g *Guard) Run(ctx context.Context, cmd proc.Cmd) (int, error) {
	defer runtime.KeepAlive(g) // or the garbage collector would close its locks
	keepersEnd, lifeline, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer lifeline.Close()
	defer keepersEnd.Close()
	if cmd.Args, err = self("--keep="+filepath.Join(g.dir, witnessFile), cmd.Args); err != nil {
		return 0, err
	}
	proc.AdoptOrphans()
	cmd.Files = []*os.File{keepersEnd, g.keeper}
	cmd.Apart = proc.OwnSession
	cmd.Stderr = os.Stderr
	keeper, err := cmd.Start(context.WithoutCancel(ctx))
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { lifeline.Close() })()
	err = keeper.Wait()
	proc.Sweep(keeper.Pid)
	return statusOf(err)
}

func statusOf(err error) (int, error) {
	if status := proc.ExitStatus(err); status >= 0 {
		return status, nil
	}
	return 0, err
}

// Prepare runs a line of shell, and trades its lease for one on the folder that the line prints last.
func (g *Guard) Prepare(ctx context.Context, line string) (dir string, status int, err error) {
	var out bytes.Buffer
	status, err = g.Run(ctx, proc.Cmd{Args: proc.Sh(line), Stdin: os.Stdin, Stdout: &out})
	printed := strings.TrimSuffix(out.String(), "\n")
	dir = printed[strings.LastIndexByte(printed, '\n')+1:]
	if err != nil || status != 0 || dir == "" {
		return dir, status, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", 0, err
	}
	next, err := Take(ctx, absolute)
	if err != nil {
		return "", 0, err
	}
	err = errors.Join(g.keeper.Close(), g.front.Close())
	*g = *next
	return dir, 0, err
}

// Detach hands the lock to a front that has no terminal, and returns its pid and log.
func (g *Guard) Detach(ctx context.Context, args []string, dir string) (pid int, log string, err error) {
	log = filepath.Join(g.dir, "nohup.out")
	out, err := os.OpenFile(log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return 0, "", err
	}
	defer out.Close()
	if args, err = self("--detached="+g.dir, args); err != nil {
		return 0, "", err
	}
	locks := []*os.File{g.front, g.keeper}
	cmd := proc.Cmd{Args: args, Dir: dir, Stdout: out, Stderr: out, Files: locks, Apart: proc.OwnSession}
	front, err := cmd.Start(context.WithoutCancel(ctx))
	if err != nil {
		return 0, "", err
	}
	return front.Pid, log, g.sign(front.Pid)
}

// Keep is the keeper. It runs the command until that ends, or the front does.
func Keep(ctx context.Context, witnessPath string, args []string) (int, error) {
	lifeline := inherited(3)
	lock := inherited(4)
	defer lock.Close()
	witness, err := leaveWitness(ctx, witnessPath)
	if err != nil {
		return 0, err
	}
	defer os.Remove(witnessPath)
	proc.AdoptOrphans()
	defer proc.Sweep(os.Getpid())
	cmd := proc.Cmd{Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Files: witness}
	command, err := cmd.Start(context.WithoutCancel(ctx))
	if err != nil {
		return 0, err
	}
	orphaned := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, lifeline) // nothing is ever written; it ends when the front does
		close(orphaned)
	}()
	select {
	case <-command.Done:
		return statusOf(command.Wait())
	case <-orphaned:
	case <-ctx.Done():
	}
	return 130, nil
}

// WithParent ends ctx when the process that started this one is gone, or is a make that has been interrupted.
func WithParent(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	parent := os.Getppid()
	if proc.Orphaned() {
		cancel()
	}
	go func() {
		defer cancel()
		for ctx.Err() == nil && os.Getppid() == parent && !proc.IsInterruptedMake(parent) {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	return ctx
}
