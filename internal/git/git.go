// Package git makes every call to git, through the real binary. Its own
// commands run no hooks, except where a method says so.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/fault"
	"makegood/internal/proc"
	"makegood/internal/text"
)

// Repo is one checkout of a project.
type Repo struct {
	Dir    string `json:"dir"`
	Common string `json:"git_dir"`          // shared by all of its worktrees
	Prefix string `json:"prefix,omitempty"` // the path from the worktree's top to Dir, if the project is one folder of a monorepo
}

// Hash is the full name of an object.
type Hash string

// Short is long enough to be unique in any real repository.
func (h Hash) Short() string { return string(h[:min(len(h), 10)]) }

// Open finds the project that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	out, err := Repo{Dir: dir}.run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix")
	if err != nil {
		return Repo{}, fault.Input("cd into your repository, or name it: make implement REPO=dir", "no git checkout here: %w", err)
	}
	if strings.HasPrefix(out, "--") { // an old git repeats the flag that it does not know
		return Repo{}, cmp.Or(CheckVersion(ctx), errors.New("git rev-parse does not know --path-format"))
	}
	top, rest, _ := strings.Cut(out, "\n")
	common, folder, _ := strings.Cut(rest, "\n")
	return Repo{Common: common, Prefix: nearestProject(top, folder)}.At(top), nil
}

// Private is a path for records, locks and caches, which `git clean` cannot reach. The projects of a monorepo share only the locks.
func (r Repo) Private(name string) string {
	if r.Prefix != "" && filepath.Ext(name) != ".lock" {
		name = filepath.Join("projects", text.Digest(r.Prefix)[:12], name)
	}
	return filepath.Join(r.Common, "makegood", name)
}

var policy = []string{
	"git", "--no-optional-locks", "--no-replace-objects", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "log.showSignature=false", "-c", "submodule.recurse=false",
}

// call holds what few commands need.
type call struct {
	stdin   string
	timeout time.Duration
	hooks   bool
	alone   bool // it gets no terminal, as a run has none
	env     []string
}

func (r Repo) command(c call, args ...string) proc.Cmd {
	cmd := proc.Cmd{Args: slices.Clone(policy), Dir: r.Top(), Timeout: c.timeout, Env: append(proc.ToolEnv(), c.env...)}
	if c.alone {
		cmd.Apart = proc.OwnSession
	}
	if !c.hooks {
		cmd.Args = append(cmd.Args, "-c", "core.hooksPath=/dev/null")
	}
	cmd.Args = append(cmd.Args, args...)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	return cmd
}

func (r Repo) call(ctx context.Context, c call, args ...string) (string, error) {
	out, err := r.command(c, args...).Output(ctx)
	if tooOld := blameVersion(ctx, err); tooOld != nil {
		return "", tooOld
	}
	if err != nil {
		verb := slices.IndexFunc(args, func(arg string) bool { return arg[0] != '-' && !strings.Contains(arg, "=") })
		err = fmt.Errorf("git %s: %w", args[max(verb, 0)], err)
	}
	return string(out), err
}

// blameVersion is an error only if git refused its arguments and is too old.
func blameVersion(ctx context.Context, err error) error {
	const badUsage = 129
	if proc.ExitStatus(err) != badUsage {
		return nil
	}
	return CheckVersion(ctx)
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.call(ctx, call{}, args...)
	return strings.TrimSuffix(out, "\n"), err
}

func (r Repo) do(ctx context.Context, args ...string) error {
	_, err := r.run(ctx, args...)
	return err
}

// list runs a command whose output is NUL-separated.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.call(ctx, call{}, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// ask runs a command whose exit status 1 is an answer, not an error.
func (r Repo) ask(ctx context.Context, args ...string) (out string, yes bool, err error) {
	out, err = r.run(ctx, args...)
	if proc.ExitStatus(err) == 1 {
		return out, false, nil
	}
	return out, err == nil, err
}

// Config lists the settings that the repository's worktrees share, as key=value.
func (r Repo) Config(ctx context.Context) ([]string, error) {
	pairs, err := r.list(ctx, "config", "--local", "--list", "-z")
	for i, pair := range pairs {
		pairs[i] = strings.Replace(pair, "\n", "=", 1)
	}
	return pairs, err
}

// CheckIdentity fails if git would not know whom to name in a commit.
func (r Repo) CheckIdentity(ctx context.Context) error {
	if r.do(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		return fault.Input(`git config --global user.name "Your Name" && git config --global user.email you@example.com`,
			"git has no name and email to commit with")
	}
	return nil
}

// Relative turns a path as the user typed it into one from the project's folder.
func (r Repo) Relative(typed string) string {
	absolute, _ := filepath.Abs(typed)
	// Git reports the root with links resolved.
	resolved := filepath.Join(resolveLinks(filepath.Dir(absolute)), filepath.Base(absolute))
	relative, err := filepath.Rel(r.Dir, resolved)
	if err != nil {
		return typed
	}
	return relative
}

// AsTyped undoes Relative: it gives a path as the user would type it from here.
func (r Repo) AsTyped(path string) string {
	typed, _ := filepath.Rel(filepath.Join(r.Dir, r.Relative(".")), filepath.Join(r.Dir, path)) // both are absolute
	return typed
}

// resolveLinks resolves as much of an absolute path as exists.
func resolveLinks(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return filepath.Join(resolveLinks(filepath.Dir(dir)), filepath.Base(dir))
}
