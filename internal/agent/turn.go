package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// turn is one message and the wait for its result.
type turn struct {
	id        string
	resetsAt  int64
	postponed bool // a result came while background work was still running
}

// take sends one message and waits for its result.
func (c *Conversation) take(ctx context.Context, message string) (reply string, _ *trouble, err error) {
	r := request{Type: "user", UUID: uuid.NewString(), Composed: true}
	r.Message.Role, r.Message.Content = "user", message
	if err := c.client.send(r); err != nil {
		return "", nil, err
	}
	t := turn{id: r.UUID}
	start := time.Now()
	defer func() { c.worked += time.Since(start) }()
	watch := time.NewTicker(100 * time.Millisecond)
	defer watch.Stop()
	heard, lines := start, c.client.lines.Load()
	for {
		select {
		case <-ctx.Done():
			return "", nil, ctx.Err()
		case e, open := <-c.client.events:
			if !open {
				return "", c.died(), nil
			}
			if over, trouble, err := c.handle(e, &t); over || err != nil {
				return e.Result, trouble, err
			}
		case now := <-watch.C:
			if count := c.client.lines.Load(); count != lines {
				heard, lines = now, count
			}
			if trouble := c.overdue(now.Sub(heard), c.worked+now.Sub(start)); trouble != nil {
				return "", trouble, c.hangUp(0)
			}
		}
	}
}

func (c *Conversation) handle(e event, t *turn) (over bool, _ *trouble, err error) {
	tasks := c.client.tasks
	switch {
	case e.Type == "result":
		if err := c.charge(e); err != nil {
			return true, nil, err
		}
		if unasked := e.AnswerTo != "" && e.AnswerTo != t.id && !t.postponed; !e.IsError && (unasked || len(tasks) > 0) {
			t.postponed = t.postponed || !unasked
			return false, nil, nil
		}
		return true, classify(e, t.resetsAt), nil
	case e.Type == "rate_limit_event" && e.RateLimit.Status == "rejected":
		t.resetsAt = e.RateLimit.ResetsAt
	case e.Subtype == "init" && e.PermissionMode != "" && e.PermissionMode != c.permissionMode():
		detail := fmt.Sprintf("it runs %s in permission mode %s, not %s; choose another model or permission-mode", c.Model, e.PermissionMode, c.permissionMode())
		return true, &trouble{cause: job.AgentError, detail: detail}, c.hangUp(0)
	case e.Subtype == "background_tasks_changed":
		clear(tasks)
		for _, task := range e.Tasks {
			tasks[task.ID] = true
		}
	case e.Subtype == "task_started" && e.Background:
		tasks[e.TaskID] = true
	case e.Subtype == "task_notification":
		delete(tasks, e.TaskID)
	}
	return false, nil, nil
}

func (c *Conversation) charge(result event) error {
	for _, denial := range result.Denials {
		if !slices.Contains(c.Denied, denial.Tool) {
			c.Denied = append(c.Denied, denial.Tool)
		}
	}
	spend := result.Usage.since(c.client.usage)
	if result.TurnUsage != nil {
		// The session's total also holds any turn that was cut off, unless a SIGKILL set the total back.
		spend = result.TurnUsage.since(nil)
		if unbilled := result.Usage.since(c.billed); unbilled.Output > spend.Output {
			spend = unbilled
		}
	}
	if len(result.Usage) > 0 {
		c.client.usage, c.billed = result.Usage, result.Usage
	}
	c.Spend.Add(spend)
	if c.Job.Run == "" {
		return nil
	}
	if err := disk.Append(job.Ledger(c.Job.Run), job.Charge{Slug: c.Job.Slug, Role: c.Role, At: time.Now().Unix(), Spend: spend}); err != nil {
		return err
	}
	return c.remember()
}

// died explains a client whose output ended with no result.
func (c *Conversation) died() *trouble {
	dead := c.client
	c.client = nil
	stderr, _ := dead.stop(linger)
	status := proc.ExitStatus(dead.process.Wait())
	t := &trouble{cause: job.Transient, detail: text.Line(fmt.Sprintf("it ended with status %d and no result. %s", status, stderr), 400)}
	if silent := dead.lines.Load() <= 1; silent && status > 0 && status < 128 {
		t.cause = job.AgentError // it refused to start, and will again
		if c.resumed {
			t.cause = noSession
		}
	}
	return t
}

func (c *Conversation) overdue(silence, worked time.Duration) *trouble {
	switch idle := c.Settings.IdleTimeout.Duration(); {
	case idle > 0 && silence > idle:
		return &trouble{cause: job.Stalled, detail: "it was silent for " + idle.String()}
	case c.Timeout > 0 && worked > c.Timeout:
		return &trouble{cause: job.TimedOut, detail: "it worked for " + c.Timeout.String() + " without finishing"}
	case c.toldToStop():
		return &trouble{cause: job.UpstreamHalted}
	}
	return nil
}

func (c *Conversation) toldToStop() bool { return c.Job.Run != "" && disk.Exists(c.Job.StopFile()) }
