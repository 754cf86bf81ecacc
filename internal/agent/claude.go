package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"uuid"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// claude drives Claude Code: one process for the whole session, in stream-json both ways.
type claude struct {
	*Conversation
	usage usageByModel    // as this process last reported it
	tasks map[string]bool // running in the background

	turn      string
	resetsAt  int64
	postponed bool // a result came while background work was still running
}

// Background work would let a result arrive before the turn's work is done, and an older model must not stand in
// for one that the user cannot reach. The client may still change model when a safety check declines a request.
var claudeEnv = []string{
	"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK=1", "CLAUDE_CODE_RETRY_WATCHDOG=0",
}

// commandLimit lets an agent's command run as long as a gate's may. The client's own limit is ten minutes.
func (c *claude) commandLimit() string {
	limit := max(cmp.Or(c.Settings.GateTimeout.Duration(), 24*time.Hour), 10*time.Minute)
	return "BASH_MAX_TIMEOUT_MS=" + cmp.Or(os.Getenv("BASH_MAX_TIMEOUT_MS"), fmt.Sprint(limit.Milliseconds()))
}

func (c *claude) permissionMode() string {
	if c.Access == Reads {
		return "dontAsk"
	}
	return c.Settings.PermissionMode
}

func (c *claude) launch(budget float64) (proc.Cmd, error) {
	c.usage, c.tasks = nil, map[string]bool{}
	if !c.resumed {
		c.session = uuid.NewV4().String()
	}
	settings, err := c.settingsArgument()
	cmd := proc.Cmd{Args: c.arguments(budget, settings), Env: append(slices.Clone(claudeEnv), c.commandLimit())}
	return cmd, cmp.Or(err, c.remember())
}

func (c *claude) arguments(budget float64, settings string) []string {
	effort := "xhigh"
	if c.Access == Runs || strings.Contains(c.agent.Name, "sonnet") {
		effort = "high"
	}
	args := []string{
		"claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--include-partial-messages", // or it is silent for as long as the model takes to write a large file
		"--model", c.agent.Name, "--effort", effort, "--permission-mode", c.permissionMode(), "--permission-prompts", "none",
		pick.If(c.resumed, "--resume", "--session-id"), c.session,
	}
	if budget > 0 {
		args = append(args, "--max-budget-usd", fmt.Sprintf("%.4f", max(budget, 0.0001)))
	}
	args = append(args, "--settings", settings)
	if c.Access < Edits {
		// The user's settings may hold the credential. The branch's hooks and MCP servers stay off.
		args = append(args, "--setting-sources", "user")
	}
	if c.Access == Reads {
		return append(args, "--strict-mcp-config", "--disable-slash-commands", "--tools", "Read,Grep,Glob,Bash")
	}
	allowed := []string{"--allowedTools", "Edit(./**)"}
	for _, prefix := range slices.Concat(c.Commands, c.Settings.AgentCommands) {
		// A rule cannot hold brackets or commas; such a command is left to the permission mode.
		if !strings.ContainsAny(prefix, "(),*\n") {
			allowed = append(allowed, "Bash("+prefix+" *)")
		}
	}
	denied := []string{"--disallowedTools", "AskUserQuestion", "Bash(git push *)", "Bash(gh *)", "Bash(git stash *)"}
	return slices.Concat(args, allowed, denied)
}

func (c *claude) say(message string) error {
	r := newRequest(message)
	c.turn = r.UUID
	c.resetsAt = 0
	c.postponed = false
	return c.client.send(r)
}

// The pieces of a message show only that the client is alive. The whole of it follows.
var partialMessage = []byte(`{"type":"stream_event"`)

func (*claude) sift(line []byte) ([]byte, bool) {
	if bytes.HasPrefix(line, partialMessage) {
		return nil, false
	}
	return line, mayMatter(line)
}

func (c *claude) hear(line []byte) (*ending, error) {
	switch e, matters := decode(line); {
	case !matters:
	case e.Type == "result":
		err := c.bill(e)
		unasked := e.AnswerTo != "" && e.AnswerTo != c.turn && !c.postponed
		if !e.IsError && (unasked || len(c.tasks) > 0) {
			c.postponed = c.postponed || !unasked
			return nil, err
		}
		return &ending{e.Result, classify(e, c.resetsAt)}, err
	case e.Type == "rate_limit_event" && e.RateLimit.Status == "rejected":
		c.resetsAt = e.RateLimit.ResetsAt
	case e.Subtype == "init" && e.PermissionMode != "" && e.PermissionMode != c.permissionMode():
		detail := fmt.Sprintf("it runs %s in permission mode %s, not %s; choose another model or permission-mode",
			c.agent, e.PermissionMode, c.permissionMode())
		return &ending{trouble: &trouble{cause: job.AgentError, detail: detail}}, c.hangUp(0)
	case e.Subtype == "model_refusal_fallback", e.Subtype == "model_fallback":
		c.Tell("%s  %s: Claude Code goes on with %s in place of %s", c.Job.Slug, c.Role, text.Line(e.FallbackModel, 60), c.agent)
	case e.Subtype == "background_tasks_changed":
		clear(c.tasks)
		for _, task := range e.Tasks {
			c.tasks[task.ID] = true
		}
	case e.Subtype == "task_started" && e.Background:
		c.tasks[e.TaskID] = true
	case e.Subtype == "task_notification":
		delete(c.tasks, e.TaskID)
	}
	return nil, nil
}

func (c *claude) exited(e exit) (*ending, error) { return c.died(e), nil }

func (c *claude) bill(result event) error {
	for _, denial := range result.Denials {
		if !slices.Contains(c.Denied, denial.Tool) {
			c.Denied = append(c.Denied, denial.Tool)
		}
	}
	spend := result.Usage.since(c.usage)
	if result.TurnUsage != nil {
		// The session's total also holds any turn that was cut off, unless a SIGKILL set the total back.
		spend = result.TurnUsage.since(nil)
		if unbilled := result.Usage.since(c.billed); unbilled.Output > spend.Output {
			spend = unbilled
		}
	}
	if len(result.Usage) > 0 {
		c.usage, c.billed = result.Usage, result.Usage
	}
	return c.charge(spend)
}
