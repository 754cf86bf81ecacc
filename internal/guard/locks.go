package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
)

// The front's lock turns a second run away at once. The keeper's is held until
// the last process is gone, so a new run waits for it. The lease is held as long, in the folder that the command runs in.
const (
	frontLock     = "run.lock"
	keeperLock    = "alive.lock"
	preparingLock = "preparing.lock"
	leaseFile     = ".lease"
)

// Leased reports whether a guarded command is running in dir, or still being swept up.
func Leased(dir string) bool { return disk.Held(filepath.Join(dir, leaseFile)) }

// Preparing reports whether a guard has yet to learn which folder its command will run in.
func Preparing(repo git.Repo) bool { return disk.Held(repo.Private(preparingLock)) }

// Wait returns once no guarded command is running.
func Wait(ctx context.Context, repo git.Repo) error {
	return disk.AwaitFree(ctx, repo.Private(keeperLock))
}

// Guard is the repository's lock, held.
type Guard struct {
	repo                 git.Repo
	front, keeper, lease *os.File
}

// Take takes the lock, or says who has it.
func Take(ctx context.Context, repo git.Repo) (*Guard, error) {
	front, err := disk.TryLock(ctx, repo.Private(frontLock))
	if errors.Is(err, disk.ErrLocked) {
		pid, _ := os.ReadFile(repo.Private(frontLock))
		holder := strings.TrimSpace(string(pid))
		return nil, job.Say(job.Paused, "another run is going in this repository (pid %s)", holder).
			Then("watch it with `run-state status --follow`, or stop it with `kill %s`", holder).Err()
	}
	if err != nil {
		return nil, err
	}
	g := &Guard{repo: repo, front: front}
	if err := g.sign(os.Getpid()); err != nil {
		return nil, err
	}
	if g.keeper, err = disk.Lock(ctx, repo.Private(keeperLock)); err != nil {
		return nil, err
	}
	g.lease = g.keeper // until there is a folder to lease
	endSurvivors(repo.Private(witnessFile))
	return g, nil
}

func (g *Guard) sign(pid int) error {
	_, err := g.front.WriteAt(fmt.Appendf(nil, "%-10d\n", pid), 0)
	return err
}

// Inherit is the lock that Detach handed to this process.
func Inherit(repo git.Repo) *Guard {
	return &Guard{repo: repo, front: inherited(3), keeper: inherited(4), lease: inherited(5)}
}
