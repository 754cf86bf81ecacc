// Package proc starts every process and ends those that overstay. Nothing it
// starts inherits make's flags or a GIT_DIR.
package proc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

// grace is how long a process gets between SIGTERM and SIGKILL.
const grace = 2 * time.Second

// ErrTimeout is the cause of an error when a command ran past its Timeout.
var ErrTimeout = errors.New("timed out")

// Cmd describes a process to start.
type Cmd struct {
	Args    []string
	Dir     string
	Env     []string // nil means ToolEnv
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer // for Output, nil attaches stderr to the error
	Files   []*os.File
	Timeout time.Duration // 0 means none
	Apart   Apart
}

// Apart says how far a process stands from its parent's signals.
type Apart int

// From nearest to farthest.
const (
	SameGroup Apart = iota
	OwnGroup
	OwnSession
)

// Sh gives the arguments that run one line of shell.
func Sh(line string) []string { return []string{"sh", "-c", line} }

// Found reports whether program is on PATH.
func Found(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Process is a started command.
type Process struct {
	Pid  int
	Done <-chan struct{}
	err  error
}

// Start starts c. When ctx ends or c times out, it and its descendants are ended.
func (c Cmd) Start(ctx context.Context) (*Process, error) {
	cancel := context.CancelFunc(func() {})
	if c.Timeout > 0 {
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("%w after %s", ErrTimeout, c.Timeout))
	}
	roomToWait()
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.ExtraFiles = c.Dir, c.Env, c.Files
	if c.Env == nil {
		cmd.Env = ToolEnv()
	}
	if c.Dir != "" {
		cmd.Env = append(cmd.Env[:len(cmd.Env):len(cmd.Env)], "PWD="+c.Dir)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: c.Apart == OwnGroup, Setsid: c.Apart == OwnSession}
	cmd.Cancel = func() error { End(cmd.Process.Pid); return nil }
	cmd.WaitDelay = grace
	if err := children.start(cmd); err != nil {
		cancel()
		return nil, err
	}
	done := make(chan struct{})
	p := &Process{Pid: cmd.Process.Pid, Done: done}
	go func() {
		defer close(done)
		defer cancel()
		p.err = cmd.Wait()
		if errors.Is(p.err, exec.ErrWaitDelay) {
			p.err = nil // it succeeded; a daemon it started, such as an ssh master, holds the pipe
		}
		children.forget(p.Pid)
		p.err = cmp.Or(context.Cause(ctx), p.err)
		if c.Apart == OwnGroup {
			_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // usually nobody is left
		}
	}()
	return p, nil
}

// A wait for a process keeps one of Go's processors for up to 10 ms, so on two cores two waits would stall all else.
var roomToWait = sync.OnceFunc(func() { runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 6)) })

// children are the processes that have a waiter, unlike adopted orphans.
var children = registry{pids: map[int]bool{}}

type registry struct {
	sync.Mutex
	pids map[int]bool
}

func (r *registry) start(cmd *exec.Cmd) error {
	r.Lock()
	defer r.Unlock()
	err := cmd.Start()
	if err == nil {
		r.pids[cmd.Process.Pid] = true
	}
	return err
}

func (r *registry) forget(pid int) {
	r.Lock()
	defer r.Unlock()
	delete(r.pids, pid)
}

// Wait returns once the process has ended.
func (p *Process) Wait() error {
	<-p.Done
	return p.err
}

// Run starts c and waits for it.
func (c Cmd) Run(ctx context.Context) error {
	p, err := c.Start(ctx)
	if err != nil {
		return err
	}
	return p.Wait()
}

// Output runs c and returns its stdout, also when it fails.
func (c Cmd) Output(ctx context.Context) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	c.Stdout = &stdout
	if c.Stderr == nil {
		c.Stderr = &stderr
	}
	err := c.Run(ctx)
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		err = fmt.Errorf("%w: %s", err, said[max(0, len(said)-2000):])
	}
	return stdout.Bytes(), err
}

// Scratch opens a temporary file that vanishes when it is closed.
func Scratch() (*os.File, error) {
	file, err := os.CreateTemp("", "makegood-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// TailOf returns what can be read of the last limit bytes of file.
func TailOf(file *os.File, limit int64) []byte {
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	tail := make([]byte, min(limit, info.Size()))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}

// ExitStatus gives the status as a shell would, or -1 if err is not about how a process ended.
func ExitStatus(err error) int {
	if err == nil {
		return 0
	}
	exit, ended := errors.AsType[*exec.ExitError](err)
	if !ended {
		return -1
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}
