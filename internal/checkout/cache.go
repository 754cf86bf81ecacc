package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Outside a run nothing says that the machine is still as it was, so results expire.
const shelfLife = time.Hour

// CacheOf is the folder of a run's cached results.
func CacheOf(run string) string { return filepath.Join(run, ".cache") }

func (cs *Checkouts) cachePath(ctx context.Context, tree git.Hash, command project.Command) (string, error) {
	copies, err := cs.toCopy(ctx)
	if err != nil {
		return "", err
	}
	env := slices.DeleteFunc(proc.UserEnv(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"PWD", "OLDPWD", "SHLVL", "_"}, name)
	})
	slices.Sort(env)
	const format = "2" // results of the first have no names
	key := text.Digest(format, string(tree), string(command.Purpose), command.Line, cs.TestReport, cs.recipe(copies), text.Digest(env...))
	return filepath.Join(CacheOf(cmp.Or(cs.job.Run, cs.Repo.Private(""))), key), nil
}

func (cs *Checkouts) recall(path string) (Result, bool) {
	result, found := cs.results[path]
	if found || cs.NoCache {
		return result, found
	}
	info, err := os.Stat(path)
	if err != nil || cs.job.Run == "" && time.Since(info.ModTime()) > shelfLife {
		return result, false
	}
	found = disk.ReadJSON(path, &result) == nil
	result.Cached = true
	return result, found
}

// Cached gives a result only if that costs no run.
func (cs *Checkouts) Cached(ctx context.Context, rev git.Revision, command project.Command) (Result, bool) {
	path, err := cs.cachePath(ctx, rev.Tree, command)
	if err != nil {
		return Result{}, false
	}
	return cs.recall(path)
}

// Remember caches a result of Run or Rerun, with whatever has been learnt about it since.
func (cs *Checkouts) Remember(result Result) error {
	if !result.Ended() {
		return nil
	}
	cs.results[result.path] = result
	if result.LacksTool() && cs.job.Run == "" { // the user is about to install it
		return nil
	}
	return disk.WriteLightly(result.path, result)
}

// Forget takes a result that proved to be luck out of the cache.
func (cs *Checkouts) Forget(result Result) {
	delete(cs.results, result.path)
	_ = os.Remove(result.path)
}

func (cs *Checkouts) dropExpired() {
	dir := CacheOf(cs.Repo.Private(""))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > shelfLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
