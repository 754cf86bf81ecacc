package agent

import (
	"context"
	"fmt"
	"time"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// driver is all that differs between clients.
type driver interface {
	// launch gives the arguments and the extra environment that start or resume the session.
	launch(budget float64) (proc.Cmd, error)
	// say begins a turn.
	say(message string) error
	// sift gives a line of output as the transcript keeps it, and whether hear needs it. It runs beside the other methods.
	sift(line []byte) (kept []byte, matters bool)
	// hear returns nil while the turn goes on.
	hear(line []byte) (*ending, error)
	// exited explains a process that ended before hear saw the turn end.
	exited(exit) (*ending, error)
}

// ending is how a turn ended: with a reply, or in trouble.
type ending struct {
	reply   string
	trouble *trouble
}

// trouble is a turn that did not end with a reply.
type trouble struct {
	cause    job.Cause
	detail   string
	resetsAt time.Time
}

// Causes that never reach the record.
const (
	noSession    job.Cause = "no-session" // the client no longer has the conversation
	contextFull  job.Cause = "context-full"
	needsCredits job.Cause = "needs-credits"
)

// take sends one message and waits for the turn to end.
func (c *Conversation) take(ctx context.Context, message string) (*ending, error) {
	if err := c.driver.say(message); err != nil {
		return nil, err
	}
	start := time.Now()
	defer func() { c.worked += time.Since(start) }()
	watch := time.NewTicker(100 * time.Millisecond)
	defer watch.Stop()
	heard, lines := start, c.client.lines.Load()
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case line, open := <-c.client.output:
			if !open {
				return c.reap()
			}
			if end, err := c.driver.hear(line); end != nil || err != nil {
				return end, err
			}
		case now := <-watch.C:
			if count := c.client.lines.Load(); count != lines || len(c.running) > 0 {
				heard, lines = now, count
			}
			if trouble := c.overdue(now.Sub(heard), c.worked+now.Sub(start)); trouble != nil {
				return &ending{trouble: trouble}, c.hangUp(0)
			}
		}
	}
}

// charge records what one turn cost.
func (c *Conversation) charge(spend job.Spend) error {
	c.Spend.Add(spend)
	if c.Job.Run == "" {
		return nil
	}
	if err := disk.Append(job.Ledger(c.Job.Run), job.Charge{Slug: c.Job.Slug, Role: c.Role, At: time.Now().Unix(), Spend: spend}); err != nil {
		return err
	}
	return c.remember()
}

// exit is how a client's process ended.
type exit struct {
	status int
	stderr string
	silent bool
}

func (c *Conversation) reap() (*ending, error) {
	dead := c.client
	c.client = nil
	stderr, err := dead.stop(linger)
	if err != nil {
		return nil, err
	}
	return c.driver.exited(exit{proc.ExitStatus(dead.process.Wait()), stderr, dead.lines.Load() <= 1})
}

// died explains a client that should have ended its turn with an event.
func (c *Conversation) died(e exit) *ending {
	t := &trouble{cause: job.Transient, detail: text.Line(fmt.Sprintf("it ended with status %d and no result. %s", e.status, e.stderr), 400)}
	if e.silent && e.status > 0 && e.status < 128 {
		t.cause = job.AgentError // it refused to start, and will again
		if c.resumed {
			t.cause = noSession
		}
	}
	return &ending{trouble: t}
}

func (c *Conversation) overdue(silence, worked time.Duration) *trouble {
	switch idle := c.Settings.IdleTimeout.Duration(); {
	case idle > 0 && silence > idle && c.agent.Client != config.Command: // a command may print nothing until it is done
		return &trouble{cause: job.Stalled, detail: "it was silent for " + idle.String()}
	case c.Timeout > 0 && worked > c.Timeout:
		return &trouble{cause: job.TimedOut, detail: "it worked for " + c.Timeout.String() + " without finishing"}
	case c.toldToStop():
		return &trouble{cause: job.UpstreamHalted}
	}
	return nil
}

func (c *Conversation) toldToStop() bool { return c.Job.Run != "" && disk.Exists(c.Job.StopFile()) }
