package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/job"
)

// A guard leases a folder: a run's record, or else the repository's own. The front's lock names the process
// to signal. The keeper's is held until the last process is gone, so others can wait for it.
const (
	frontLock  = "run.lock"
	keeperLock = "alive.lock"
)

// Guard is the lease on a folder, held.
type Guard struct {
	dir           string
	front, keeper *os.File
}

// Leased reports whether a guarded command has dir, or is still being swept up.
func Leased(dir string) bool { return disk.Held(filepath.Join(dir, keeperLock)) }

// Wait returns once nobody has dir.
func Wait(ctx context.Context, dir string) error {
	if !Leased(dir) { // looking writes nothing
		return nil
	}
	return disk.AwaitFree(ctx, filepath.Join(dir, keeperLock))
}

// Holder is the process that stops the command which has dir, or 0.
func Holder(dir string) int {
	if !disk.Held(filepath.Join(dir, frontLock)) {
		return 0
	}
	written, _ := os.ReadFile(filepath.Join(dir, frontLock))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(written))) // 0 until it has signed
	return pid
}

// Take leases dir, or says who has it.
func Take(ctx context.Context, dir string) (*Guard, error) {
	if pid := Holder(dir); pid != 0 {
		return nil, job.Say(job.Paused, "another command has the repository's lock (pid %d)", pid).
			Then("wait for it, or stop it with `kill %d`", pid).Err()
	}
	return Await(ctx, dir)
}

// Await leases dir as soon as it is free.
func Await(ctx context.Context, dir string) (g *Guard, err error) {
	g = &Guard{dir: dir}
	if g.front, err = disk.Lock(ctx, filepath.Join(dir, frontLock)); err != nil {
		return nil, err
	}
	if err := g.sign(os.Getpid()); err != nil {
		return nil, err
	}
	if g.keeper, err = disk.Lock(ctx, filepath.Join(dir, keeperLock)); err != nil {
		return nil, err
	}
	endSurvivors(dir)
	return g, nil
}

// SweepUp returns once nothing is left in dir of a command whose front is gone.
func SweepUp(ctx context.Context, dir string) error {
	if !disk.Exists(filepath.Join(dir, witnessFile)) || Holder(dir) != 0 {
		return nil
	}
	if err := Wait(ctx, dir); err != nil {
		return err
	}
	endSurvivors(dir)
	return nil
}

func (g *Guard) sign(pid int) error {
	_, err := g.front.WriteAt(fmt.Appendf(nil, "%-10d\n", pid), 0)
	return err
}

// Inherit is the lease that Detach handed to this process.
func Inherit(dir string) *Guard { return &Guard{dir: dir, front: inherited(3), keeper: inherited(4)} }
