package agent

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"uuid"

	"makegood/internal/disk"
	"makegood/internal/proc"
	"makegood/internal/secret"
)

// client is one running agent process.
type client struct {
	process *proc.Process
	end     context.CancelFunc
	stdin   *os.File
	stderr  *os.File
	output  chan []byte  // the lines that matter; closed when its output ends
	lines   atomic.Int64 // shows that it is not silent
	log     *transcript
}

func startClient(ctx context.Context, cmd proc.Cmd, log *transcript, sift func([]byte) ([]byte, bool)) (c *client, err error) {
	c = &client{output: make(chan []byte, 256), log: log}
	var theirStdin, stdout, theirStdout *os.File
	if theirStdin, c.stdin, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirStdin.Close()
	if stdout, theirStdout, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirStdout.Close()
	if c.stderr, err = proc.Scratch(); err != nil {
		return nil, err
	}
	cmd.Stdin = theirStdin
	cmd.Stdout = theirStdout
	cmd.Stderr = c.stderr
	cmd.Apart = proc.OwnGroup
	ctx, c.end = context.WithCancel(ctx)
	if c.process, err = cmd.Start(ctx); err != nil {
		return nil, err
	}
	go c.relay(stdout, sift)
	go func() {
		<-c.process.Done
		_ = stdout.SetReadDeadline(time.Now().Add(time.Second)) // a child that it left behind may hold the pipe
	}()
	return c, nil
}

// relay copies every line to the transcript, whatever its length, and passes on the few that matter.
func (c *client) relay(stdout *os.File, sift func([]byte) ([]byte, bool)) {
	defer close(c.output)
	defer stdout.Close()
	reader := bufio.NewReaderSize(stdout, 256<<10)
	for {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			line = append([]byte{}, line...)
			var rest []byte
			rest, err = reader.ReadBytes('\n')
			line = append(line, rest...)
		}
		c.lines.Add(1)
		kept, matters := sift(line)
		c.log.write(kept, matters || reader.Buffered() == 0)
		if matters {
			c.output <- bytes.Clone(line)
		}
		if err != nil {
			return
		}
	}
}

// request is one message, as Claude Code reads it and as every transcript keeps it.
type request struct {
	Type    string `json:"type"`
	UUID    string `json:"uuid"`
	Message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"message"`
	// Without this Claude Code would run a leading /command and inline any @path.
	Composed bool `json:"client_composed"`
}

func newRequest(message string) request {
	r := request{Type: "user", UUID: uuid.NewV4().String(), Composed: true}
	r.Message.Role, r.Message.Content = "user", message
	return r
}

// sendOnly gives the client one message as plain text, and ends its input.
func (c *client) sendOnly(message string) error {
	line, err := disk.JSON(newRequest(message))
	c.log.write(line, true)
	go func() {
		_, _ = c.stdin.Write(c.log.secrets.Hide([]byte(message)))
		c.stdin.Close()
	}()
	return err
}

func (c *client) send(r request) error {
	line, err := disk.JSON(r)
	line = c.log.secrets.Hide(line)
	c.log.write(line, true)
	// A client that does not read must not block the timers. If it has died, its output ends and says so.
	go func() { _, _ = c.stdin.Write(line) }()
	return err
}

func (c *client) isAlive() bool {
	select {
	case <-c.process.Done:
		return false
	default:
		return true
	}
}

// linger is how long a client gets to save its session and exit by itself.
const linger = 2 * time.Second

// stop ends the client and returns what it wrote to stderr.
func (c *client) stop(patience time.Duration) (stderr string, err error) {
	c.stdin.Close()
	defer time.AfterFunc(patience, c.end).Stop()
	for range c.output { // late events still reach the transcript
	}
	<-c.process.Done
	c.end()
	defer c.stderr.Close()
	return string(c.log.secrets.Hide(proc.TailOf(c.stderr, 2000))), c.log.close()
}

// transcript is everything that one client was sent and said.
type transcript struct {
	sync.Mutex
	file    *os.File
	buffer  *bufio.Writer
	secrets secret.Set
}

// newTranscript takes the next free number in the job's agents folder.
func newTranscript(dir, role string, secrets secret.Set) (*transcript, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	secrets = withEscapes(secrets)
	earlier, _ := os.ReadDir(dir)
	for n := len(earlier) + 1; ; n++ {
		file, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf("%02d-%s.jsonl", n, role)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !os.IsExist(err) {
			return &transcript{file: file, buffer: bufio.NewWriterSize(file, 256<<10), secrets: secrets}, err
		}
	}
}

// withEscapes adds the forms that secrets with quotes or backslashes take inside a JSON string.
func withEscapes(secrets secret.Set) secret.Set {
	all := slices.Clone(secrets)
	for _, secret := range secrets {
		line, _ := disk.JSON(secret) // a string always encodes
		if escaped := string(line[1:bytes.LastIndexByte(line, '"')]); escaped != secret {
			all = append(all, escaped)
		}
	}
	return all
}

// A failed write is remembered by the buffer, and reported on close.
func (t *transcript) write(line []byte, flush bool) {
	t.Lock()
	defer t.Unlock()
	_, _ = t.buffer.Write(t.secrets.Hide(line))
	if flush {
		_ = t.buffer.Flush()
	}
}

func (t *transcript) close() error { return errors.Join(t.buffer.Flush(), t.file.Close()) }
