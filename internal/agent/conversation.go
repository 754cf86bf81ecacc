// Package agent holds a conversation with a headless coding agent. It keeps
// the transcript and the cost, and rides out limits and passing failures.
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/render"
	"makegood/internal/secret"
)

// Access is what a role may do.
type Access int

// From least to most.
const (
	Reads  Access = iota // and runs read-only commands
	Runs                 // whatever it needs to observe the product
	Edits                // files, which the runner commits
	Writes               // code and commits
)

// Brief says what an agent is for and what it may do.
type Brief struct {
	Job       *job.Job
	Settings  *config.Settings
	Role      job.Stage
	Model     string
	Access    Access
	Commands  []string // prefixes that it may always run
	AfterEdit string   // a command that Claude Code runs after each edit
	OnPrompt  string   // a command that answers Claude Code's permission prompts
	Dir       string
	Env       func() []string        // asked again whenever the client is restarted
	Prompt    func() (string, error) // everything that a new session needs to know
	Memory    string                 // names the work, so that a later run continues the same session
	Secrets   secret.Set
	Timeout   time.Duration // of work, not counting waits
	Tell      func(format string, args ...any)
}

// Conversation is one agent at one task. It must be closed.
type Conversation struct {
	Brief
	Spend    job.Spend
	Denied   []string // tools that it was refused
	Replaced bool     // an earlier session was lost, or ran out of context

	agent   config.Agent
	driver  driver
	client  *client
	session string
	billed  usageByModel // how much of the session has been charged
	resumed bool
	unasked bool    // the client was started ahead, and has been sent nothing
	granted float64 // the budget that it was started with
	worked  time.Duration
	waited  time.Duration

	settingsFile string          // holds a credential, and lasts as long as the conversation
	running      map[string]bool // commands during which the client is known to print nothing
}

// New picks the client, and finds the session in which an earlier run left this work unfinished.
func New(brief Brief) *Conversation {
	c := &Conversation{Brief: brief, agent: brief.Settings.Agent(brief.Model)}
	switch c.agent.Client {
	case config.Claude:
		c.driver = &claude{Conversation: c}
	case config.Codex:
		c.driver = &codex{Conversation: c}
	case config.Command:
		c.driver, c.Memory = &command{Conversation: c}, ""
	}
	if c.memoryFile() != "" {
		saved, _ := os.ReadFile(c.memoryFile()) // none means a new session
		var billed string
		c.session, billed, _ = strings.Cut(string(saved), "\n")
		_ = json.Unmarshal([]byte(billed), &c.billed) // at worst the session is charged again
	}
	return c
}

// Begin sends the prompt or, if an earlier run left this work unfinished, the reminder.
func (c *Conversation) Begin(ctx context.Context, reminder string) (string, error) {
	if c.session != "" && !c.unasked {
		return c.Ask(ctx, reminder)
	}
	if err := c.StartAhead(ctx); err != nil {
		return "", err
	}
	return c.Ask(ctx, "")
}

func (c *Conversation) memoryFile() string {
	if c.Memory == "" || c.Job.Run == "" {
		return ""
	}
	return filepath.Join(c.Job.Dir(), "sessions", c.Memory)
}

// remember saves what a later run needs to continue the session.
func (c *Conversation) remember() error {
	if c.memoryFile() == "" {
		return nil
	}
	billed, err := json.Marshal(c.billed)
	return cmp.Or(err, disk.Write(c.memoryFile(), fmt.Appendf(nil, "%s\n%s", c.session, billed)))
}

// Ask sends a further message and returns the text that ends the agent's turn.
func (c *Conversation) Ask(ctx context.Context, message string) (string, error) {
	for tries, next := 1, message; ; {
		budget, err := c.budget()
		if err == nil && (c.unasked || c.session == "" && c.client == nil) {
			next, err = c.Prompt()
		}
		if err == nil && c.client == nil {
			err = c.connect(ctx, budget)
		}
		if err != nil {
			return "", err
		}
		c.unasked = false
		end, err := c.take(ctx, next)
		if err != nil {
			return "", err
		}
		if end.trouble == nil {
			return end.reply, nil
		}
		if err := c.recover(ctx, end.trouble, &tries); err != nil {
			return "", err
		}
		next = "Your last turn was cut off. Carry on from where you stopped."
		if message != "" {
			next += " The last message to you was:\n\n" + message
		}
	}
}

// budget is what is left under the spend cap; 0 means that there is no cap.
func (c *Conversation) budget() (float64, error) {
	if c.toldToStop() {
		return 0, c.halt(&trouble{cause: job.UpstreamHalted})
	}
	if c.Settings.SpendCap == 0 {
		return 0, nil
	}
	charges, err := job.Charges(c.Job.Run)
	left := c.Settings.SpendCap - max(job.Total(charges, "").USD, c.Spend.USD)
	if err == nil && left < 1e-9 {
		err = c.halt(&trouble{cause: job.SpendCap})
	}
	return left, err
}

// connect starts the client.
func (c *Conversation) connect(ctx context.Context, budget float64) error {
	if err := installed(c.agent); err != nil {
		return err
	}
	c.resumed = c.session != ""
	if !c.resumed {
		c.billed = nil
	}
	c.running = map[string]bool{}
	cmd, err := c.driver.launch(budget)
	if err != nil {
		return err
	}
	log, err := newTranscript(filepath.Join(c.Job.Dir(), "agents"), string(c.Role), c.Secrets)
	if err != nil {
		return err
	}
	// Started from inside a session, Claude Code would take itself for a nested one.
	env := slices.DeleteFunc(c.Env(), func(pair string) bool { return strings.HasPrefix(pair, "CLAUDECODE=") })
	cmd.Dir, cmd.Env = c.Dir, append(env, cmd.Env...)
	c.client, err = startClient(ctx, cmd, log, c.driver.sift)
	return err
}

// recover waits out what will pass, and returns a halt for what will not.
func (c *Conversation) recover(ctx context.Context, t *trouble, tries *int) error {
	switch untilReset := time.Until(t.resetsAt); {
	case t.cause == noSession && c.resumed:
		c.session, c.Replaced = "", true
		return c.hangUp(linger)
	case t.cause == contextFull && *tries < c.Settings.Tries:
		*tries++
		c.Tell("%s  %s: its context is full, so it goes on in a new session", c.Job.Slug, c.Role)
		c.session, c.Replaced = "", true
		return cmp.Or(c.remember(), c.hangUp(linger))
	case t.cause == job.UsageLimit && untilReset > 0 && c.waited+untilReset <= c.Settings.LimitWait.Duration():
		c.waited += untilReset
		return c.wait(ctx, t.resetsAt, "the usage limit to reset")
	case *tries >= c.Settings.Tries, t.cause == job.UsageLimit && (untilReset > 0 || t.resetsAt.IsZero()):
	case slices.Contains([]job.Cause{job.RateLimit, job.Transient, job.Stalled, job.UsageLimit}, t.cause):
		backoff := min(c.Settings.BackoffBase.Duration()<<(2*(*tries-1)), time.Hour)
		*tries++
		return c.wait(ctx, time.Now().Add(backoff), fmt.Sprintf("try %d of %d (%s)", *tries, c.Settings.Tries, t.detail))
	}
	return c.halt(t)
}

// wait goes by the wall clock, which keeps running while a laptop sleeps.
func (c *Conversation) wait(ctx context.Context, until time.Time, what string) error {
	until = until.Round(0)
	notice := fmt.Sprintf("waiting until %s for %s", until.Format(time.TimeOnly), what)
	c.Tell("%s  %s: %s", c.Job.Slug, c.Role, notice)
	if c.Job.Run != "" && disk.Write(c.Job.NoticeFile(), []byte(notice)) == nil {
		defer os.Remove(c.Job.NoticeFile())
	}
	for time.Now().Before(until) && !c.toldToStop() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(time.Until(until), time.Second)):
		}
	}
	return nil
}

func (c *Conversation) halt(t *trouble) error {
	verdict := job.Say(job.Paused, "the %s agent stopped: %s", c.Role, t.detail).Because(t.cause)
	switch t.cause {
	case job.SpendCap:
		verdict.Reason = fmt.Sprintf("the spend cap of $%.2f is reached", c.Settings.SpendCap)
	case job.UpstreamHalted:
		verdict.Status, verdict.Reason = job.Blocked, c.Job.After+", which it builds on, has halted"
	case job.AgentError, noSession, contextFull:
		verdict.Status, verdict.Cause = job.Blocked, job.AgentError
	case needsCredits:
		verdict = job.Say(job.Blocked, "%s needs usage credits on your plan: %s", c.agent, t.detail).Because(job.AgentError).
			Then("set %s to a model that your plan includes, or turn usage credits on", c.Settings.SettingFor(c.Model))
	case job.UsageLimit:
		if !t.resetsAt.IsZero() {
			verdict.Reason += "; the limit resets at " + t.resetsAt.Format(time.DateTime)
		}
	}
	return verdict.Err()
}

func (c *Conversation) hangUp(patience time.Duration) (err error) {
	if c.client != nil {
		_, err = c.client.stop(patience)
		c.client = nil
	}
	return err
}

// End ends the agent. It may be called twice.
func (c *Conversation) End() error {
	if c.settingsFile != "" {
		defer os.Remove(c.settingsFile)
	}
	if c.unasked {
		return c.dismiss()
	}
	return c.hangUp(linger)
}

// Close ends the agent, adds the cost to the verdict, and hides any secret that the verdict quotes.
func (c *Conversation) Close(verdict *job.Verdict, err *error) {
	*err = cmp.Or(*err, c.End())
	if halt, ok := errors.AsType[*job.Halt](*err); ok {
		*verdict, *err = halt.Verdict, nil
	}
	verdict.Spend = c.Spend
	*verdict = render.Redact(*verdict, c.Secrets.HideText)
}
