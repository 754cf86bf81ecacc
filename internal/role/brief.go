package role

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/text"
)

// conversation says what the role's agent is for, and what it may do.
func (p Player) conversation(t *Turn, dir string) (*agent.Conversation, error) {
	secrets, err := t.checkouts.Secrets(t.ctx)
	if err != nil {
		return nil, err
	}
	env, err := t.environment(dir)
	if err != nil {
		return nil, err
	}
	self, err := proc.Self()
	if err != nil {
		return nil, err
	}
	settings := *t.checkouts.Settings
	brief := agent.Brief{
		Job: t.Job, Settings: &settings, Role: t.Role.Name, Model: t.Role.Model(t), Access: t.Role.Access, Dir: dir,
		Commands: t.allowedCommands(), Env: env, Prompt: t.prompt, Secrets: secrets.Except(t.usersWords()),
		Timeout: settings.GateTimeout.Duration(), Tell: p.Tell,
	}
	if t.Role.Access == agent.Edits && settings.Source("permission-mode") == "default" {
		settings.PermissionMode = "acceptEdits"
	}
	if t.Role.Access >= agent.Edits {
		brief.Memory, brief.Timeout = t.memory(), settings.BuildTimeout.Duration()
		brief.AfterEdit = t.lintHook(self, dir)
	}
	if t.Role.Access > agent.Reads {
		brief.OnPrompt = permitHook(self, brief.Commands)
	}
	return agent.New(brief), nil
}

// usersWords is what the user wrote for the agents. Nothing in it is hidden from them.
func (t *Turn) usersWords() string {
	words := t.Text
	for _, attachment := range t.Context {
		words += "\n" + attachment.Text
	}
	for _, answer := range t.Answers {
		words += "\n" + answer.Answer
	}
	return words
}

// memory names the work, so that a resumed run goes on with the same session only if nothing has changed.
func (t *Turn) memory() string {
	work := []string{t.Text}
	work = append(work, t.Part...)
	if t.Slice > 1 {
		work = append(work, fmt.Sprint("slice ", t.Slice))
	}
	if t.Attempt != nil {
		work = append(work, fmt.Sprint("attempt ", t.Attempt.Number))
	}
	if len(t.Answers) > 0 {
		work = append(work, fmt.Sprint("answer ", len(t.Answers)))
	}
	return string(t.Role.Name) + "-" + text.Digest(work...)
}

func (t *Turn) allowedCommands() (prefixes []string) {
	if t.Role.Access == agent.Writes {
		prefixes = []string{"git add", "git commit", "git rm", "git mv"}
	}
	for _, line := range t.checkouts.Plainly(t.PackageScope, project.Checks...) {
		prefixes = append(prefixes, strings.Split(line, " && ")...)
	}
	return prefixes
}

func (t *Turn) lintHook(self, dir string) string {
	lint := cmp.Or(t.checkouts.Command(project.Lint).Line, t.checkouts.Command(project.Typecheck).Line)
	if lint == "" {
		return ""
	}
	arguments := text.Quote("--dir="+dir) + " " + text.Quote("--command="+lint)
	return fmt.Sprintf("%s lint-edit --pause %d %s", text.Quote(self), t.checkouts.LintDebounce, arguments)
}

func permitHook(self string, needed []string) string {
	if len(needed) == 0 {
		return ""
	}
	line := text.Quote(self) + " permit --"
	for _, command := range needed {
		line += " " + text.Quote(command)
	}
	return line
}

// environment is asked again whenever the client is restarted.
func (t *Turn) environment(dir string) (func() []string, error) {
	env := t.checkouts.Env(t.ctx, dir)
	sealed, err := cannotPublish(t.ctx, t.Repo)
	if err != nil {
		return nil, err
	}
	path, err := cannotStash(t.Repo, env)
	env = slices.Concat(env, sealed, []string{
		path, "MAKEGOOD_ROLE=" + string(t.Role.Name), "MAKEGOOD_SLUG=" + t.Slug,
		"MAKEGOOD_BASE=" + string(t.Base), "MAKEGOOD_HEAD=" + string(t.Head),
	})
	return func() []string {
		if t.Role.Steps {
			return append(slices.Clone(env), "MAKEGOOD_STEP="+strconv.Itoa(t.steps.next()))
		}
		return slices.Clone(env)
	}, err
}
