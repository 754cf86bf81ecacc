package proc

import (
	"context"
	"io"
	"os"
	"syscall"
	"time"
)

// Tail runs c and returns the last limit bytes of its stdout and stderr. The rest is
// kept nowhere, though c.Stdout, if it is set, sees all of both as it comes.
func (c Cmd) Tail(ctx context.Context, limit int) ([]byte, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	defer writer.Close()
	kept := &tail{limit: limit}
	var sink io.Writer = kept
	if c.Stdout != nil {
		sink = io.MultiWriter(kept, c.Stdout)
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_, _ = io.Copy(sink, reader) // it ends with the deadline below
	}()
	c.Stdout, c.Stderr = writer, writer
	err = c.Run(ctx)
	// A child left behind may hold the pipe open for ever, so its end is not waited for.
	_ = reader.SetReadDeadline(time.Now())
	<-stopped
	drain(reader, sink)
	return kept.last(), err
}

// drain copies what is in the pipe now.
func drain(pipe *os.File, sink io.Writer) {
	const largestPipe = 1 << 20
	raw, err := pipe.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		buffer := make([]byte, 64<<10)
		for copied := 0; copied < largestPipe; {
			n, _ := syscall.Read(int(fd), buffer) // Go keeps its end of a pipe from blocking
			if n <= 0 {
				return
			}
			_, _ = sink.Write(buffer[:n])
			copied += n
		}
	})
}

// tail holds at most twice its limit.
type tail struct {
	limit int
	data  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if len(t.data) > 2*t.limit {
		t.data = append(t.data[:0], t.last()...)
	}
	return len(p), nil
}

func (t *tail) last() []byte { return t.data[max(0, len(t.data)-t.limit):] }
