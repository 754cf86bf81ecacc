package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// codex drives the Codex CLI: one process for each turn, which resumes the thread of the last.
type codex struct {
	*Conversation
	thread, reply string
}

func (c *codex) launch(float64) (proc.Cmd, error) {
	// A login shell would replace the PATH that points at this checkout.
	args := []string{"codex", "exec", "--json", "-c", `approval_policy="never"`, "-c", "allow_login_shell=false"}
	// Otherwise it would try a dead connection until the role's time is up.
	args = append(args, "-c", "features.unbounded_connection_retries=false")
	if c.agent.Name != "" {
		args = append(args, "--model="+c.agent.Name)
	}
	// A thread does not keep its sandbox, and the flags must come before resume.
	args = slices.Concat(args, c.sandbox(), c.distrust())
	if c.resumed {
		args = append(args, "resume", c.session)
	}
	return proc.Cmd{Args: append(args, "-")}, nil
}

func (c *codex) sandbox() []string {
	switch {
	case c.Access == Reads:
		return []string{"--sandbox", "read-only"}
	case c.Settings.PermissionMode == "bypassPermissions":
		return []string{"--sandbox", "danger-full-access"}
	}
	// Tests listen on loopback, and compilers and package managers keep caches.
	args := []string{"--sandbox", "workspace-write", "-c", "sandbox_workspace_write.network_access=true"}
	for _, cache := range caches() {
		args = append(args, "--add-dir", cache)
	}
	if c.Access == Writes {
		args = append(args, "--add-dir", c.Job.Repo.Common)
		if own := c.Job.Repo.At(c.Dir).OwnDir(); own != "" { // read-only unless it is named too
			args = append(args, "--add-dir", own)
		}
	}
	return args
}

// distrust keeps the branch's settings, hooks, MCP servers and instructions from those who judge it.
// Otherwise a checkout inherits the trust that the user gave the repository.
func (c *codex) distrust() []string {
	if c.Access >= Edits {
		return nil
	}
	dir, _ := json.Marshal(c.Dir) // a JSON string is a TOML string
	args := []string{"-c", fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, dir)}
	args = append(args, "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false")
	if c.Access == Reads {
		// A rule that allows a command runs it outside the sandbox.
		args = append(args, "--ignore-rules", "-c", "features.hooks=false")
	}
	return args
}

func (c *codex) say(message string) error {
	c.thread, c.reply = "", ""
	return c.client.sendOnly(message)
}

func (*codex) sift(line []byte) ([]byte, bool) { return line, bytes.HasPrefix(line, []byte("{")) }

type codexEvent struct {
	Type   string
	Thread string `json:"thread_id"`
	Item   struct{ ID, Type, Text, Command string }
	Error  struct{ Message string }
	Usage  struct { // since the thread began
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

// Codex prints nothing between the start and the end of these.
var slowItems = []string{"command_execution", "mcp_tool_call"}

// An event of type error may be only a notice of a retry, so it ends nothing.
func (c *codex) hear(line []byte) (*ending, error) {
	var e codexEvent
	_ = json.Unmarshal(line, &e) // a field of an unexpected type is skipped
	switch e.Type {
	case "thread.started":
		c.thread = e.Thread
		if c.resumed && c.thread != c.session {
			return &ending{trouble: &trouble{cause: noSession}}, c.hangUp(0)
		}
	case "item.started", "item.completed":
		switch e.Item.Type {
		case "agent_message":
			c.reply = e.Item.Text
		case "command_execution":
			c.reply = "" // what it said before is not its last word
		}
		if e.Type == "item.started" && slices.Contains(slowItems, e.Item.Type) {
			c.running[e.Item.ID] = true
		} else {
			delete(c.running, e.Item.ID)
		}
		if c.session == "" && e.Item.Type != "error" { // only now is the prompt sure to be in the thread
			c.session = c.thread
			return nil, c.remember()
		}
	case "turn.failed":
		return &ending{trouble: classifyProse(e.Error.Message)}, c.hangUp(linger)
	case "turn.completed":
		total := usageByModel{string(config.Codex): {Input: e.Usage.Input, Output: e.Usage.Output}}
		spend := total.since(c.billed)
		if spend.Input < 0 || spend.Output < 0 { // it has begun to count again
			spend = total.since(nil)
		}
		c.session, c.billed = c.thread, total
		spend.Model, spend.Unpriced = c.agent.String(), true
		if err := c.charge(spend); err != nil {
			return nil, err
		}
		return &ending{reply: c.reply}, c.hangUp(5 * linger) // the next turn needs the thread saved
	}
	return nil, nil
}

func (c *codex) exited(e exit) (*ending, error) { return c.died(e), nil }

var httpStatus = text.Pattern(`^(?:unexpected status|exceeded retry limit, last status:) (\d{3})`)

// classifyProse reads the message of a failed turn, since Codex gives no code. Unknown words are not tried again.
func classifyProse(message string) *trouble {
	t := &trouble{cause: job.AgentError, detail: text.Line(message, 300)}
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	switch status := httpStatus().FindStringSubmatch(message); {
	case says("context window", "context_length_exceeded"):
		t.cause = contextFull
	case status != nil && status[1] == "429":
		t.cause = job.RateLimit
	case status != nil && status[1] >= "500":
		t.cause = job.Transient
	case status != nil:
	case says("hit your usage limit"):
		t.cause = job.UsageLimit
	case says("stream disconnected", "high demand", "at capacity", "Connection failed", "error sending request", "request timed out"):
		t.cause = job.Transient
	}
	return t
}
