package checkout

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Result is one run of a project command.
type Result struct {
	Command  project.Command `json:"-"`
	Commit   git.Hash        `json:"-"`
	Cached   bool            `json:"-"`
	Exit     int             `json:"exit"`
	Seconds  float64         `json:"seconds"`
	TimedOut bool            `json:"timed_out,omitempty"`
	Output   string          `json:"output,omitempty"` // the telling lines

	path string // in the cache
}

// Passed reports whether the command succeeded.
func (r Result) Passed() bool { return r.Exit == 0 }

var notInstalled = text.Pattern(`(?m)\] Error 12[67]$|^\S*python[\d.]*: No module named|^error: no such command|^error: Failed to spawn`)

// LacksTool reports whether the command seems to have failed for want of a program.
func (r Result) LacksTool() bool {
	return r.Exit == 126 || r.Exit == 127 || !r.Passed() && notInstalled().MatchString(r.Output)
}

// MissingTool is the verdict on a command that lacks a program.
func (r Result) MissingTool() job.Verdict {
	return job.Say(job.Blocked, "`%s` (%s) needs a program that is missing: %s", r.Command.Line, r.Command.Source, text.Line(r.Output, 200)).
		Then("install it, or set `%s` or `setup` in makegood.toml", r.Command.Purpose)
}

// Evidence offers the result for a claim.
func (r Result) Evidence(claim string, holds bool) job.Evidence {
	return job.Evidence{
		Claim: claim, Holds: holds, Commit: r.Commit, Command: r.Command.Line, Source: r.Command.Source,
		Exit: r.Exit, Seconds: r.Seconds, Cached: r.Cached, Output: r.Output,
	}
}

// Run returns the result of command on rev, running it only if no result is cached.
func (cs *Checkouts) Run(ctx context.Context, rev git.Revision, command project.Command) (Result, error) {
	return cs.run(ctx, rev, command, true)
}

// Rerun runs command on rev whatever is cached.
func (cs *Checkouts) Rerun(ctx context.Context, rev git.Revision, command project.Command) (Result, error) {
	return cs.run(ctx, rev, command, false)
}

func (cs *Checkouts) run(ctx context.Context, rev git.Revision, command project.Command, reuse bool) (Result, error) {
	pinned, err := cs.PinnedScripts(ctx, rev.Commit)
	if len(pinned) > 0 && err == nil {
		rev, err = cs.Repo.Compose(ctx, rev.Commit, "with the base's package scripts", pinned)
	}
	if err != nil {
		return Result{}, err
	}
	path, err := cs.cachePath(ctx, rev.Tree, command)
	if err != nil {
		return Result{}, err
	}
	cached := func() (Result, bool) {
		result, found := cs.recall(path)
		result.Command, result.Commit, result.Cached, result.path = command, rev.Commit, true, path
		return result, found && reuse
	}
	if result, found := cached(); found {
		return result, nil
	}
	take := sync.OnceValues(func() (*Checkout, error) { return cs.Take(ctx, ForGates, rev.Commit) })
	if !cs.Overlap {
		// Waiting for its turn is the time to get a checkout ready, unless another checkout would mean another setup.
		if cs.Command(project.Setup).Line == "" && disk.Held(cs.Repo.Private("commands.lock")) {
			if at, err := take(); err == nil {
				defer at.Release()
			}
		}
		turn, err := disk.Lock(ctx, cs.Repo.Private("commands.lock"))
		if err != nil {
			return Result{}, err
		}
		defer turn.Close()
		if result, found := cached(); found { // another job may have run it meanwhile
			return result, nil
		}
	}
	result, err := cs.runFresh(ctx, take, rev.Commit, command)
	if err != nil || result.TimedOut {
		return result, err
	}
	result.path = path
	cs.results[path] = result
	if result.LacksTool() && cs.job.Run == "" { // the user is about to install it
		return result, nil
	}
	return result, disk.WriteLightly(path, result)
}

func (cs *Checkouts) runFresh(ctx context.Context, take func() (*Checkout, error), commit git.Hash, command project.Command) (Result, error) {
	at, err := take()
	if failed, ok := errors.AsType[*SetupError](err); ok {
		if !failed.TimedOut && !failed.LacksTool() && cs.changesSetup(ctx, commit) {
			return failed.Result, nil // the change broke the installation
		}
		return Result{}, fault.New("mend that command, or set `setup` in makegood.toml", "%w", err)
	}
	if err != nil {
		return Result{}, err
	}
	defer at.Release()
	result, err := cs.execute(ctx, at.Repo, commit, command)
	if err == nil && command.Purpose == project.Format && result.Passed() {
		var changed []string
		if changed, err = at.Modified(ctx); len(changed) > 0 {
			result.Exit, result.Output = 1, "the formatter changed "+text.List(changed)
		}
	}
	return result, err
}

// changesSetup reports whether commit can be blamed for a setup that fails: it changes a manifest, or the base can be set up.
func (cs *Checkouts) changesSetup(ctx context.Context, commit git.Hash) bool {
	if cs.differs(ctx, cs.Trusted, commit, project.AffectsSetup) {
		return true
	}
	if !cs.differs(ctx, cs.Trusted, commit, func(string) bool { return true }) {
		return false
	}
	base, err := cs.Take(ctx, ForGates, cs.Trusted)
	if err == nil {
		base.Release()
	}
	return err == nil
}

// Outside a run nothing says that the machine is still as it was, so results expire.
const shelfLife = time.Hour

func (cs *Checkouts) recall(path string) (result Result, found bool) {
	if result, found = cs.results[path]; found || cs.NoCache {
		return result, found
	}
	info, err := os.Stat(path)
	return result, err == nil && (cs.job.Run != "" || time.Since(info.ModTime()) < shelfLife) && disk.ReadJSON(path, &result) == nil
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

// Forget takes a result that proved to be luck out of the cache.
func (cs *Checkouts) Forget(result Result) {
	delete(cs.results, result.path)
	_ = os.Remove(result.path)
}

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
	key := text.Digest(string(tree), string(command.Purpose), command.Line, cs.Command(project.Setup).Line, copies.digest(), text.Digest(env...))
	return filepath.Join(CacheOf(cmp.Or(cs.job.Run, cs.Repo.Private(""))), key), nil
}

// logged is a line of commands.jsonl.
type logged struct {
	At      int64           `json:"at"`
	Purpose project.Purpose `json:"kind"`
	Line    string          `json:"command"`
	Source  string          `json:"source"`
	On      git.Hash        `json:"commit"`
	Result
}

func (cs *Checkouts) execute(ctx context.Context, at git.Repo, commit git.Hash, command project.Command) (Result, error) {
	secrets, err := cs.Secrets(ctx)
	if err != nil {
		return Result{}, err
	}
	start := time.Now()
	env := append(cs.Env(ctx, at.Dir), "CI=true") // so that nothing waits in watch mode, or writes the snapshot that it should compare
	cmd := proc.Cmd{Args: proc.Sh(command.Line), Dir: at.Dir, Env: env, Timeout: cs.GateTimeout.Duration(), Apart: proc.OwnGroup}
	if command.Purpose == project.Setup {
		cmd.Env = append(cmd.Env, "HUSKY=0") // it would write to the git settings that every worktree shares
	}
	output, err := cmd.Tail(ctx, 1<<20)
	result := Result{Command: command, Commit: commit, Exit: proc.ExitStatus(err), TimedOut: errors.Is(err, proc.ErrTimeout)}
	if result.Exit < 0 && !result.TimedOut {
		return result, err
	}
	result.Seconds = float64(time.Since(start).Milliseconds()) / 1000
	result.Output = Excerpt(strings.ReplaceAll(string(secrets.Hide(output)), at.Dir+"/", ""), result.Passed())
	if cs.job.Run == "" {
		return result, nil
	}
	entry := logged{start.Unix(), command.Purpose, command.Line, command.Source, commit, result}
	return result, disk.Append(filepath.Join(cs.job.Dir(), "commands.jsonl"), entry)
}

var alarm = text.Pattern(`(?i)\b(fail(ed|ure|s)?|errors?|panic(ked)?|not ok|expected|want|undefined|not found)\b|Error\b|^E  |✖|●|\.\w+:\d+`)

// Excerpt cuts a command's output down to its end and, if it failed, the first lines that say why.
func Excerpt(output string, passed bool) string {
	lines := strings.Split(strings.TrimSpace(text.Plain(strings.ToValidUTF8(output, "?"))), "\n")
	alarms, last := 40, 15
	if passed {
		alarms, last = 0, 3
	}
	var kept []string
	for i, line := range lines {
		if i >= len(lines)-last || len(lines) <= alarms || len(kept) < alarms && alarm().MatchString(line) {
			kept = append(kept, text.Clip(line, 300))
		} else if i == len(lines)-last-1 && !passed {
			kept = append(kept, "…")
		}
	}
	return strings.Join(kept, "\n")
}

// RunInWorktree runs command where the job is being built, so that what it changes can be committed.
func (cs *Checkouts) RunInWorktree(ctx context.Context, command project.Command) (Result, error) {
	return cs.execute(ctx, cs.Repo.At(cs.job.Worktree), cs.job.Head, command)
}
