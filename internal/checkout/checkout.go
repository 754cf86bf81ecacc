// Package checkout makes worktrees outside the user's tree, gets them ready
// for the project's commands, and runs those commands there.
package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Home is the folder that holds a repository's worktrees. It is not a cache:
// a builder's uncommitted work may be there.
func Home(repo git.Repo) string {
	state := os.Getenv("XDG_STATE_HOME")
	if home, err := os.UserHomeDir(); !filepath.IsAbs(state) && err == nil {
		state = filepath.Join(home, ".local", "state")
	}
	state = cmp.Or(state, os.TempDir())
	if os.MkdirAll(state, 0o700) == nil {
		if resolved, err := filepath.EvalSymlinks(state); err == nil {
			state = resolved // as git will report it
		}
	}
	name := filepath.Base(strings.TrimSuffix(repo.Common, "/.git"))
	return filepath.Join(state, "makegood", name+"-"+text.Digest(repo.Common)[:8])
}

// Use says who a detached checkout is for. Agents never get one that gates use.
type Use string

// The uses.
const (
	ForGates    Use = "gates"
	ForReview   Use = "review"
	ForVerifier Use = "verify"
)

// Checkouts hands one tool the checkouts that it needs for one job.
type Checkouts struct {
	*project.Project
	job       *job.Job
	temporary string // outside a run, checkouts last only until Close
	copies    *copies
	editable  []string
	results   map[string]Result
	// NoCache makes every command run, whatever earlier tools saw.
	NoCache bool
}

// New must be closed.
func New(j *job.Job, p *project.Project) *Checkouts {
	return &Checkouts{Project: p, job: j, results: map[string]Result{}}
}

// Close removes the checkouts that were made outside a run.
func (cs *Checkouts) Close(ctx context.Context) {
	if cs.temporary == "" {
		return
	}
	dirs, _ := filepath.Glob(filepath.Join(cs.temporary, "*-[0-9]"))
	for _, dir := range dirs {
		_ = cs.Repo.RemoveWorktree(context.WithoutCancel(ctx), dir) // a verdict is worth more than a tidy folder
	}
	_ = os.RemoveAll(cs.temporary)
	cs.dropExpired()
}

// Checkout is a detached worktree that one process holds.
type Checkout struct {
	git.Repo
	lock *os.File
}

// Release lets others reuse the checkout. It may be called twice.
func (c *Checkout) Release() { c.lock.Close() }

// LockOf is the lock that is held while the detached checkout at dir is in use.
func LockOf(dir string) string { return dir + ".lock" }

// Take returns a checkout of commit that holds nothing but tracked files and
// what setup and copy put there. A reviewer's has only tracked files.
func (cs *Checkouts) Take(ctx context.Context, use Use, commit git.Hash) (*Checkout, error) {
	home, err := cs.home()
	for n := 1; err == nil; n++ {
		c := &Checkout{Repo: cs.Repo.At(filepath.Join(home, fmt.Sprintf("%s-%d", use, n)))}
		if c.lock, err = disk.TryLock(ctx, LockOf(c.Dir)); errors.Is(err, disk.ErrLocked) {
			err = nil
			continue
		}
		if err == nil {
			if err = cs.moveTo(ctx, c.Repo, commit, use != ForReview); err == nil {
				return c, nil
			}
			c.Release()
		}
	}
	return nil, err
}

func (cs *Checkouts) home() (_ string, err error) {
	if cs.job.Run != "" {
		return Home(cs.Repo), nil
	}
	if cs.temporary == "" {
		if cs.temporary, err = os.MkdirTemp("", "makegood-"); err == nil {
			cs.temporary, err = filepath.EvalSymlinks(cs.temporary)
		}
	}
	return cs.temporary, err
}

// stamp remembers what setup did in a checkout.
type stamp struct {
	Command string   `json:"command"`
	Commit  git.Hash `json:"commit"`
	Made    []string `json:"made"`
}

func stampPath(at git.Repo) string { return filepath.Join(at.OwnDir(), "makegood-setup.json") }

func (cs *Checkouts) moveTo(ctx context.Context, at git.Repo, commit git.Hash, runnable bool) error {
	var last stamp
	installed := false
	if at.OwnDir() != "" {
		at.DropStaleLocks()
		installed = disk.ReadJSON(stampPath(at), &last) == nil && cs.stillInstalled(ctx, last, commit)
		if !installed {
			last, _ = stamp{}, os.Remove(stampPath(at))
		}
	}
	if at.OwnDir() == "" || at.Reset(ctx, commit, slices.Concat(last.Made, cs.Caches)) != nil {
		installed = false
		if err := cs.Recreate(ctx, at.Dir, git.Ref{Commit: commit}); err != nil {
			return err
		}
	}
	if !runnable {
		return nil
	}
	if err := cs.furnish(ctx, at); err != nil || installed {
		return err
	}
	return cs.install(ctx, at, commit)
}

// Recreate makes a worktree at dir, in place of any wreck that is there.
func (cs *Checkouts) Recreate(ctx context.Context, dir string, ref git.Ref) error {
	if !disk.Exists(dir) && cs.Repo.AddWorktree(ctx, dir, ref) == nil {
		return nil
	}
	if err := cs.Repo.RemoveWorktree(ctx, dir); err != nil {
		return err
	}
	return cs.Repo.AddWorktree(ctx, dir, ref)
}

// Prepare gets a builder's worktree ready. It installs nothing twice, and touches no tracked file.
func (cs *Checkouts) Prepare(ctx context.Context, at git.Repo, commit git.Hash) error {
	var last stamp
	if err := cs.furnish(ctx, at); err != nil || disk.ReadJSON(stampPath(at), &last) == nil && cs.stillInstalled(ctx, last, commit) {
		return err
	}
	return cs.install(ctx, at, commit)
}

func (cs *Checkouts) furnish(ctx context.Context, at git.Repo) error {
	if err := at.UpdateSubmodules(ctx); err != nil {
		return err
	}
	copies, err := cs.toCopy(ctx)
	if err != nil {
		return err
	}
	return copies.into(at.Dir)
}

var buildOutput = strings.Fields("dist build out lib bin obj gen generated *.{o,a,so,dylib,node,jar,class,wasm}")

// built reports whether setup made path from the source, so that it belongs to one commit only.
// Dependencies come as whole folders; a single file among the tracked ones was generated.
func (cs *Checkouts) built(path string) bool {
	generated := strings.Contains(path, "/") && !strings.HasSuffix(path, "/") && !strings.HasPrefix(path, ".") && !project.Matches(cs.Copy, path)
	return generated || project.Matches(buildOutput, filepath.Base(path))
}

func (cs *Checkouts) stillInstalled(ctx context.Context, last stamp, commit git.Hash) bool {
	if last.Command != cs.Command(project.Setup).Line {
		return false
	}
	builds := slices.ContainsFunc(last.Made, cs.built)
	named := strings.Fields(strings.NewReplacer("./", "", ";", " ", "<", " ").Replace(last.Command))
	return !cs.differs(ctx, last.Commit, commit, func(file string) bool {
		return project.AffectsSetup(file) || slices.Contains(named, file) || builds && cs.Kind(file) == project.Source
	})
}

func (cs *Checkouts) differs(ctx context.Context, from, to git.Hash, matters func(file string) bool) bool {
	if from == to {
		return false
	}
	changes, err := cs.Repo.Diff(ctx, from, to)
	return err != nil || slices.ContainsFunc(changes, func(c git.Change) bool { return matters(c.Path) })
}

// SetupError is a setup command that failed.
type SetupError struct{ Result }

func (e *SetupError) Error() string {
	return fmt.Sprintf("setup failed: %s (%s): exit %d\n%s", e.Command.Line, e.Command.Source, e.Exit, e.Output)
}

func (cs *Checkouts) install(ctx context.Context, at git.Repo, commit git.Hash) error {
	command := cs.Command(project.Setup)
	if command.Line == "" {
		return nil
	}
	result, err := cs.execute(ctx, at, commit, command)
	if err != nil {
		return err
	}
	if !result.Passed() {
		return &SetupError{result}
	}
	made, err := at.Untracked(ctx)
	if err != nil {
		return err
	}
	// Python trusts cached bytecode whose source has the same size and second.
	made = slices.DeleteFunc(made, func(path string) bool { return filepath.Base(path) == "__pycache__" })
	return disk.WriteJSON(stampPath(at), stamp{command.Line, commit, made})
}
