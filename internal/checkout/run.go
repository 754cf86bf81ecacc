package checkout

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/proc"
	"makegood/internal/project"
	"makegood/internal/text"
)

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
		result.Command, result.Commit = command, rev.Commit
		result.path = path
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
	if err != nil {
		return result, err
	}
	if command.Only != nil && result.Passed() && !result.Named() { // nothing narrowed it, so this is the whole suite's result too
		if result.path, err = cs.cachePath(ctx, rev.Tree, cs.Command(project.Test)); err == nil {
			err = cs.Remember(result)
		}
	}
	result.path = path
	return result, errors.Join(err, cs.Remember(result))
}

func (cs *Checkouts) runFresh(
	ctx context.Context, take func() (*Checkout, error), commit git.Hash, command project.Command,
) (Result, error) {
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
		changed, err := at.Modified(ctx)
		if len(changed) > 0 {
			result.Exit, result.Output = 1, "the formatter changed "+text.List(changed)
		}
		return result, err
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

// logged is a line of commands.jsonl.
type logged struct {
	At      int64           `json:"at"`
	Purpose project.Purpose `json:"kind"`
	Line    string          `json:"command"`
	Source  string          `json:"source"`
	On      git.Hash        `json:"commit"`
	Tests   int             `json:"tests,omitempty"` // how many the runner named
	Result
}

func (cs *Checkouts) execute(ctx context.Context, at git.Repo, commit git.Hash, command project.Command) (Result, error) {
	secrets, err := cs.Secrets(ctx)
	if err != nil {
		return Result{}, err
	}
	start := time.Now()
	env := append(cs.Env(ctx, at.Dir), "CI=true") // so that nothing waits in watch mode, or writes the snapshot that it should compare
	if command.Purpose == project.Setup {
		env = append(env, "HUSKY=0") // it would write to the git settings that every worktree shares
	}
	cmd := proc.Cmd{Args: proc.Sh(command.Line), Dir: at.Dir, Env: env, Timeout: cs.GateTimeout.Duration(), Apart: proc.OwnGroup}
	result := Result{Command: command, Commit: commit}
	var output []byte
	if command.Purpose == project.Test {
		output, result.Report, err = cs.listen(ctx, cmd, command)
	} else {
		output, err = cmd.Tail(ctx, mostOutput)
	}
	result.Exit, result.TimedOut = proc.ExitStatus(err), errors.Is(err, proc.ErrTimeout)
	if result.Exit < 0 && !result.TimedOut {
		return result, err
	}
	result.Seconds = float64(time.Since(start).Milliseconds()) / 1000
	result.Output = Excerpt(strings.ReplaceAll(string(secrets.Hide(output)), at.Dir+"/", ""), result.Passed())
	hideInNames(secrets, result.Report.Tests)
	if cs.job.Run == "" {
		return result, nil
	}
	entry := logged{start.Unix(), command.Purpose, command.Line, command.Source, commit, len(result.Report.Tests), result}
	entry.Report = lang.Report{}
	return result, disk.Append(filepath.Join(cs.job.Dir(), "commands.jsonl"), entry)
}

// RunInWorktree runs command where the job is being built, so that what it changes can be committed.
func (cs *Checkouts) RunInWorktree(ctx context.Context, command project.Command) (Result, error) {
	return cs.execute(ctx, cs.Repo.At(cs.job.Worktree), cs.job.Head, command)
}
