package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/git"
	"makegood/internal/secret"
	"makegood/internal/text"
)

// claudeSettings is what Claude Code is given with --settings.
type claudeSettings struct {
	DisableAllHooks bool                  `json:"disableAllHooks,omitempty"`
	Hooks           map[string][]hookRule `json:"hooks,omitempty"`
	login
}

type hookRule struct {
	Matcher string `json:"matcher"`
	Hooks   []hook `json:"hooks"`
}

type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// login is the part of a settings file that says how to reach the model.
type login struct {
	Env        map[string]any `json:"env,omitempty"` // people write numbers as well as strings
	KeyHelper  string         `json:"apiKeyHelper,omitempty"`
	AWSRefresh string         `json:"awsAuthRefresh,omitempty"`
	AWSExport  string         `json:"awsCredentialExport,omitempty"`
	GCPRefresh string         `json:"gcpAuthRefresh,omitempty"`
}

// projectLogin reads the user's own checkout, never the branch. The local file, which is the main worktree's, wins.
func projectLogin(repo git.Repo) (l login, found bool) {
	shared := filepath.Join(repo.Dir, ".claude", "settings.json")
	local := filepath.Join(filepath.Dir(repo.Common), ".claude", "settings.local.json")
	for _, file := range []string{shared, local} {
		raw, _ := os.ReadFile(file)
		_ = json.Unmarshal([]byte(text.Decode(raw)), &l) // the client also passes over a file that is missing or broken
	}
	for _, command := range []*string{&l.KeyHelper, &l.AWSRefresh, &l.AWSExport, &l.GCPRefresh} {
		if *command != "" {
			*command = "cd " + text.Quote(repo.Dir) + " && " + *command // or a script of the branch's would run
			found = true
		}
	}
	return l, found || len(l.Env) > 0
}

func (l login) secrets() secret.Set {
	var pairs []string
	for name, value := range l.Env {
		pairs = append(pairs, fmt.Sprint(name, "=", value))
	}
	return secret.InEnv(pairs)
}

// settingsArgument is JSON, or the name of a private file if it holds a login, since anyone can read a command line.
func (c *claude) settingsArgument() (string, error) {
	if c.settingsFile != "" {
		return c.settingsFile, nil
	}
	settings := claudeSettings{DisableAllHooks: c.Access == Reads, Hooks: map[string][]hookRule{}}
	if c.AfterEdit != "" {
		settings.Hooks["PostToolUse"] = []hookRule{{"Edit|Write", []hook{{"command", c.AfterEdit}}}}
	}
	if c.OnPrompt != "" {
		settings.Hooks["PermissionRequest"] = []hookRule{{"Bash", []hook{{"command", c.OnPrompt}}}}
	}
	projects, found := projectLogin(c.Job.Repo)
	c.Secrets = slices.Concat(c.Secrets, projects.secrets())
	if !found || c.Access >= Edits { // those that write load the project's settings themselves
		encoded, err := json.Marshal(settings)
		return string(encoded), err
	}
	settings.login = projects
	file, err := os.CreateTemp("", "makegood-claude-*.json")
	if err != nil {
		return "", err
	}
	c.settingsFile = file.Name()
	return c.settingsFile, cmp.Or(json.NewEncoder(file).Encode(settings), file.Close())
}
