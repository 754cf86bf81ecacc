package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Program is the agent's command.
const Program = "claude"

// Access is what a role may do.
type Access int

// From least to most.
const (
	Reads  Access = iota // and runs read-only commands
	Runs                 // whatever it needs to observe the product
	Writes               // code and commits
)

// Background work would let a result arrive before the turn's work is done,
// and a silent change of model could put the builder's model in the reviewer's seat.
var clientEnv = []string{
	"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_NO_MODEL_FALLBACK=1", "CLAUDE_CODE_RETRY_WATCHDOG=0",
}

type clientSettings struct {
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

func (c *Conversation) permissionMode() string {
	if c.Access == Reads {
		return "dontAsk"
	}
	return c.Settings.PermissionMode
}

func (c *Conversation) arguments(resume bool, budget float64) []string {
	effort := "xhigh"
	if c.Access == Runs || strings.Contains(c.Model, "sonnet") {
		effort = "high"
	}
	args := []string{
		Program, "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--model", c.Model, "--effort", effort, "--permission-mode", c.permissionMode(), "--permission-prompts", "none",
		map[bool]string{false: "--session-id", true: "--resume"}[resume], c.session,
	}
	if budget > 0 {
		args = append(args, "--max-budget-usd", fmt.Sprintf("%.4f", max(budget, 0.0001)))
	}
	settings := clientSettings{DisableAllHooks: c.Access == Reads}
	if c.AfterEdit != "" {
		settings.Hooks = map[string][]hookRule{"PostToolUse": {{"Edit|Write", []hook{{"command", c.AfterEdit}}}}}
	}
	encoded, _ := json.Marshal(settings) // plain strings always encode
	args = append(args, "--settings", string(encoded))
	if c.Access != Writes {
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
	return slices.Concat(args, allowed, []string{"--disallowedTools", "AskUserQuestion", "Bash(git push *)", "Bash(gh *)"})
}

// request is one message to the client.
type request struct {
	Type    string `json:"type"`
	UUID    string `json:"uuid"`
	Message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	} `json:"message"`
	// Without this the client would run a leading /command and inline any @path.
	Composed bool `json:"client_composed"`
}
