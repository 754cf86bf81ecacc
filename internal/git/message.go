package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/fault"
	"makegood/internal/proc"
)

// Committing says how a commit is made in the user's name.
type Committing struct {
	Timeout time.Duration // for the signing program, and for each hook
	SignOff bool
	Hooks   bool
	Source  Repo // the user's checkout; a builder cannot change the hooks that it has
}

// habits is what the user's git settings say about commits.
type habits struct{ signs, signsOff, movedHooks bool }

func (r Repo) habits(ctx context.Context) (h habits, err error) {
	const keys = `^(commit\.gpgsign|format\.signoff|core\.hookspath)$`
	out, err := r.call(ctx, call{hooks: true}, "config", "--type=bool-or-str", "--get-regexp", keys)
	if proc.ExitStatus(err) == 1 {
		return h, nil
	}
	for line := range strings.Lines(out) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "commit.gpgsign":
			h.signs = value == "true"
		case "format.signoff":
			h.signsOff = value == "true"
		case "core.hookspath":
			h.movedHooks = true
		}
	}
	return h, err
}

// SignsOff reports whether git's settings say that the user signs off their work.
func (r Repo) SignsOff(ctx context.Context) (bool, error) {
	h, err := r.habits(ctx)
	return h.signsOff, err
}

// CheckMessage fails if the user's hooks would refuse the message in this checkout.
func (r Repo) CheckMessage(ctx context.Context, how Committing, message string) error {
	h, err := r.habits(ctx)
	if err == nil {
		_, err = r.reword(ctx, how, h, message)
	}
	return err
}

// reword makes of a message what `git commit` would.
func (r Repo) reword(ctx context.Context, how Committing, h habits, message string) (string, error) {
	signsOff := how.SignOff || h.signsOff
	reworded, refusal := r.throughHooks(ctx, how, h, message, signsOff)
	if refusal != nil && !signsOff && !errors.Is(refusal, proc.ErrTimeout) { // what many a hook wants is the sign-off
		reworded, refusal = r.throughHooks(ctx, how, h, message, true)
	}
	if refusal != nil {
		subject, _, _ := strings.Cut(message, "\n")
		return "", fault.New("have prepare-commit-msg add what your rule wants, or set message-hooks = false in makegood.toml",
			"your hook does not take the commit message %q: %w", subject, refusal)
	}
	// Later runs and the gates read our trailers, so a hook may add to them but not drop them.
	if at := strings.LastIndex(strings.TrimSpace(message), "\n\n"); at >= 0 && !strings.Contains(reworded, strings.TrimSpace(message[at:])) {
		reworded = strings.TrimSpace(reworded) + message[at:]
	}
	return reworded, nil
}

func (r Repo) throughHooks(ctx context.Context, how Committing, h habits, message string, signOff bool) (_ string, err error) {
	message = strings.TrimSpace(message) + "\n"
	if signOff {
		if message, err = r.signOff(ctx, message); err != nil {
			return "", err
		}
	}
	folder := filepath.Join(r.Common, "hooks")
	if how.Hooks && h.movedHooks {
		if folder, err = how.Source.hooksFolder(ctx); err != nil {
			return "", err
		}
	}
	hooks := [][]string{{"prepare-commit-msg", "message"}, {"commit-msg"}}
	hooks = slices.DeleteFunc(hooks, func(hook []string) bool { return !how.Hooks || !isProgram(filepath.Join(folder, hook[0])) })
	if len(hooks) == 0 {
		return message, nil
	}
	scratch, err := os.MkdirTemp("", "makegood-message-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
		return "", err
	}
	for _, hook := range hooks {
		args := append([]string{"-c", "core.hooksPath=" + folder, "hook", "run", hook[0], "--", file}, hook[1:]...)
		if _, err := r.call(ctx, call{hooks: true, timeout: how.Timeout, alone: true, env: []string{"GIT_EDITOR=:"}}, args...); err != nil {
			return "", err
		}
	}
	reworded, err := os.ReadFile(file)
	return string(reworded), err
}

func (r Repo) signOff(ctx context.Context, message string) (string, error) {
	identity, err := r.run(ctx, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return "", err
	}
	trailer := "--trailer=Signed-off-by: " + identity[:strings.LastIndex(identity, ">")+1]
	return r.call(ctx, call{stdin: message}, "interpret-trailers", "--no-divider", "--where=end", "--if-exists=addIfDifferent", trailer)
}

func (r Repo) hooksFolder(ctx context.Context) (string, error) {
	out, err := r.call(ctx, call{hooks: true}, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return strings.TrimSuffix(out, "\n"), err
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o111 != 0
}
