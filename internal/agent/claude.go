package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/proc"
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

// Background work would let a result arrive before the turn's work is done,
// and a silent change of model could put the builder's model in the reviewer's seat.
var claudeEnv = []string{
	"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_NO_MODEL_FALLBACK=1", "CLAUDE_CODE_RETRY_WATCHDOG=0",
}

type claudeSettings struct {
	DisableAllHooks bool                  `json:"disableAllHooks,omitempty"`
	Hooks           map[string][]hookRule `json:"hooks,omitempty"`
}

type hookRule struct {
	Matcher string `json:"matcher"`
	Hooks   []hook `json:"hooks"`
}

type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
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
		c.session = uuid.NewString()
	}
	return proc.Cmd{Args: c.arguments(budget), Env: claudeEnv}, c.remember()
}

func (c *claude) arguments(budget float64) []string {
	effort := "xhigh"
	if c.Access == Runs || strings.Contains(c.agent.Name, "sonnet") {
		effort = "high"
	}
	args := []string{
		"claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--model", c.agent.Name, "--effort", effort, "--permission-mode", c.permissionMode(), "--permission-prompts", "none",
		pick.If(c.resumed, "--resume", "--session-id"), c.session,
	}
	if budget > 0 {
		args = append(args, "--max-budget-usd", fmt.Sprintf("%.4f", max(budget, 0.0001)))
	}
	settings := claudeSettings{DisableAllHooks: c.Access == Reads}
	if c.AfterEdit != "" {
		settings.Hooks = map[string][]hookRule{"PostToolUse": {{"Edit|Write", []hook{{"command", c.AfterEdit}}}}}
	}
	encoded, _ := json.Marshal(settings) // plain strings always encode
	args = append(args, "--settings", string(encoded))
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

func (*claude) sift(line []byte) ([]byte, bool) { return line, mayMatter(line) }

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
