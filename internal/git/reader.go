package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"makegood/internal/proc"
)

// reader is a `git cat-file` that stays open, since starting git costs far more than reading an object.
type reader struct {
	names      *os.File
	answers    *bufio.Reader
	complaints strings.Builder
	process    *proc.Process
	close      func() error
}

// readers has one for each checkout that has been read from.
var readers = struct {
	sync.Mutex
	at map[string]*reader
}{at: map[string]*reader{}}

// CloseReaders ends the processes that reading objects has started.
func CloseReaders() {
	readers.Lock()
	defer readers.Unlock()
	for top, open := range readers.at {
		_ = open.close() // it has answered all that it was asked
		delete(readers.at, top)
	}
}

func (r Repo) readObjects(ctx context.Context, names []string) ([]Object, error) {
	readers.Lock()
	defer readers.Unlock()
	wasOpen := readers.at[r.Top()] != nil
	objects, err := r.askReader(ctx, names)
	if err != nil && wasOpen && ctx.Err() == nil { // somebody may have killed it while it was idle
		return r.askReader(ctx, names)
	}
	return objects, err
}

// askReader starts a reader if there is none, and drops it if it fails.
func (r Repo) askReader(ctx context.Context, names []string) (objects []Object, err error) {
	open := readers.at[r.Top()]
	if open == nil {
		if open, err = r.startReader(ctx); err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
		readers.at[r.Top()] = open
	}
	spare := context.AfterFunc(ctx, func() {
		open.names.Close()
		proc.End(open.process.Pid) // in a partial clone it may be waiting for the network
	})
	objects, err = open.read(names)
	if spare() && err == nil {
		return objects, nil
	}
	delete(readers.at, r.Top())
	err = cmp.Or(context.Cause(ctx), open.close(), err)
	return nil, cmp.Or(blameVersion(ctx, err), fmt.Errorf("git cat-file: %w: %s", err, strings.TrimSpace(open.complaints.String())))
}

func (r Repo) startReader(ctx context.Context) (*reader, error) {
	stdin, names, err1 := os.Pipe()
	answers, stdout, err2 := os.Pipe()
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	defer stdin.Close()
	defer stdout.Close()
	open := &reader{names: names, answers: bufio.NewReader(answers)}
	cmd := r.command(call{}, "cat-file", "--batch", "-z")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &open.complaints
	process, err := cmd.Start(context.WithoutCancel(ctx))
	open.process = process
	open.close = func() error { return errors.Join(names.Close(), answers.Close(), process.Wait()) }
	return open, err
}

func (r *reader) read(names []string) (objects []Object, err error) {
	// Git answers while it is still being asked. If it dies, the reading says so.
	go r.names.WriteString(strings.Join(names, "\x00") + "\x00") //nolint:errcheck // see above
	objects = make([]Object, len(names))
	for i, name := range names {
		if objects[i], err = r.next(name); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (r *reader) next(name string) (Object, error) {
	missing := name + " missing\n"
	header, err := r.answers.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	if rest, isMissing := strings.CutPrefix(missing, header); isMissing { // a name can hold a line break
		_, err := r.answers.Discard(len(rest))
		return Object{}, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 { // a submodule has no size
		return Object{}, nil
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return Object{}, err
	}
	data := make([]byte, size+1) // a line break follows
	_, err = io.ReadFull(r.answers, data)
	return Object{Hash(fields[0]), data[:size]}, err
}
