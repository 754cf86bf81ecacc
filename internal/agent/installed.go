package agent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// Program is a client that a run needs.
type Program struct {
	Name    string
	Least   string // the oldest version that will do; empty if it cannot be asked
	Install string
	Sandbox []string // succeeds if its sandbox works here
	keys    []string // variables that hold its credential, in the order that it prefers them
}

var programs = map[config.Client]Program{
	config.Claude: {"claude", "2.1.259", "npm install -g @anthropic-ai/claude-code, then sign in", nil,
		[]string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"}},
	config.Codex: {"codex", "0.177", "npm install -g @openai/codex, then codex login", []string{"codex", "sandbox", "--", "true"},
		[]string{"CODEX_API_KEY"}},
}

var firstWord = text.Pattern(`^(?:\w+=(?:"[^"]*"|'[^']*'|\S)*\s+)*(\S*)`)

func programOf(agent config.Agent) Program {
	if agent.Client == config.Command {
		return Program{Name: firstWord().FindStringSubmatch(agent.Name)[1], Install: "put it on PATH, or give its absolute path"}
	}
	return programs[agent.Client]
}

// installed fails if there is no program to run.
func installed(agent config.Agent) error {
	p := programOf(agent)
	var problem string
	switch {
	case strings.ContainsAny(p.Name, "$~'\"`\\(){;<>|&"): // only the shell can tell, and it exits 127
	case strings.Contains(p.Name, "/") && !filepath.IsAbs(p.Name):
		problem = "would be run from the branch, where a builder can change it"
	case !proc.Found(p.Name):
		problem = "is not on PATH"
	}
	if problem == "" {
		return nil
	}
	return job.Say(job.Blocked, "%s %s", p.Name, problem).Because(job.AgentError).
		Then("%s; or choose another agent with build-model and review-model", p.Install).Err()
}

// Programs lists the clients that the settings choose, and fails if they cannot work.
func Programs(settings *config.Settings) (needed []Program, _ error) {
	if err := settings.CheckModels(); err != nil {
		return nil, err
	}
	for _, agent := range settings.Cast() {
		if err := installed(agent); err != nil {
			return nil, err
		}
		if p := programOf(agent); !slices.ContainsFunc(needed, func(seen Program) bool { return seen.Name == p.Name }) {
			needed = append(needed, p)
		}
	}
	if slices.ContainsFunc(settings.Cast(), func(a config.Agent) bool { return a.Client == config.Claude }) {
		return needed, programs[config.Claude].checkVersion()
	}
	return needed, nil
}

// A wrapper may print numbers of its own, so only one with three parts is taken for the client's.
var clientVersion = text.Pattern(`\d+\.\d+\.\d+`)

// checkVersion refuses a client that is known to reject our flags. A wrapper that gives no version is left to try.
func (p Program) checkVersion() error {
	said, _ := proc.Cmd{Args: []string{p.Name, "--version"}, Timeout: 10 * time.Second}.Output(context.Background())
	have := clientVersion().FindString(string(said))
	if have == "" || !text.IsOlder(have, p.Least) {
		return nil
	}
	return job.Say(job.Blocked, "%s %s is too old; %s or later is needed", p.Name, have, p.Least).
		Because(job.AgentError).Then("%s update", p.Name).Err()
}

// Credential says which credential the program will use, without showing it.
func (p Program) Credential() string {
	if p.keys == nil {
		return p.Name + " gets your environment, and finds its own credential"
	}
	for _, name := range p.keys {
		if os.Getenv(name) != "" {
			return "agents inherit " + name + " from your environment, and " + p.Name + " uses it rather than a stored login"
		}
	}
	return p.Name + " inherits no API key, so any credential must be one that it has stored"
}
