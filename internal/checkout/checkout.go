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
	if repo.Prefix != "" { // so that a project of a monorepo never cleans up after another
		state = filepath.Join(state, "makegood", "projects", text.Digest(repo.Prefix)[:8])
	}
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
	// Watch may end a test command early, through the context that it gives. Stop is called once the command has ended.
	Watch func(context.Context) (_ context.Context, stop func())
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
	_ = git.RemoveAll(cs.temporary)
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

// Take returns a checkout that equals a new clone of commit, after copy and setup. A reviewer's has only tracked files.
func (cs *Checkouts) Take(ctx context.Context, use Use, commit git.Hash) (*Checkout, error) {
	go cs.Repo.Remotes(ctx) //nolint:errcheck // Secrets, which whoever works there will need, gets the same answer
	home, err := cs.home()
	if err != nil {
		return nil, err
	}
	for n := 1; ; n++ {
		at := cs.Repo.At(filepath.Join(home, fmt.Sprintf("%s-%d", use, n)))
		lock, err := disk.TryLock(ctx, LockOf(at.Top()))
		if errors.Is(err, disk.ErrLocked) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := cs.moveTo(ctx, at, commit, use != ForReview); err != nil {
			lock.Close()
			return nil, err
		}
		return &Checkout{at, lock}, nil
	}
}

func (cs *Checkouts) home() (string, error) {
	if cs.job.Run != "" {
		return Home(cs.Repo), nil
	}
	if cs.temporary != "" {
		return cs.temporary, nil
	}
	dir, err := os.MkdirTemp("", "makegood-")
	if err != nil {
		return "", err
	}
	cs.temporary, err = filepath.EvalSymlinks(dir)
	return cs.temporary, err
}

func (cs *Checkouts) moveTo(ctx context.Context, at git.Repo, commit git.Hash, runnable bool) error {
	var last installation
	installed := false
	reusable := at.OwnDir() != ""
	if reusable {
		at.DropStaleLocks()
		reusable = showsEveryFile(ctx, at)
	}
	if reusable {
		last, installed = cs.installedFor(ctx, at, commit)
		installed = installed && last.restore(at.Dir, cs.Caches)
		if !installed {
			last = installation{}
			_ = os.Remove(installationPath(at)) // there may be none
		}
		reusable = at.Reset(ctx, commit, slices.Concat(last.Made, cs.Caches)) == nil
	}
	if !reusable {
		installed = false
		if err := cs.Recreate(ctx, at.Dir, git.Ref{Commit: commit}); err != nil {
			return err
		}
	}
	if err := os.WriteFile(indexMarkPath(at), []byte(indexMark(at)), 0o644); err != nil || !runnable {
		return err
	}
	if err := at.UpdateSubmodules(ctx); err != nil || installed {
		return err
	}
	return cs.install(ctx, at, commit)
}

// showsEveryFile is false once a command has made the checkout sparse, or told git to overlook a file.
// Git is asked only if something other than us has written the index.
func showsEveryFile(ctx context.Context, at git.Repo) bool {
	if mark, err := os.ReadFile(indexMarkPath(at)); err == nil && string(mark) == indexMark(at) {
		return true
	}
	hides, err := at.HidesFiles(ctx)
	return err == nil && !hides
}

func indexMarkPath(at git.Repo) string { return filepath.Join(at.OwnDir(), "makegood-index") }

func indexMark(at git.Repo) string {
	info, err := os.Stat(filepath.Join(at.OwnDir(), "index"))
	if err != nil {
		return ""
	}
	return markOf(info)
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
	if err := at.UpdateSubmodules(ctx); err != nil {
		return err
	}
	if _, installed := cs.installedFor(ctx, at, commit); installed {
		return nil
	}
	return cs.install(ctx, at, commit)
}
