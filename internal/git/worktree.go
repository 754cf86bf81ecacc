package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
)

// Worktree is a registered checkout.
type Worktree struct {
	Dir    string
	Branch string // "" when detached
	Head   Hash
}

// Worktrees lists every checkout of the repository.
func (r Repo) Worktrees(ctx context.Context) (all []Worktree, err error) {
	var fields []string
	err = r.amongOthers(ctx, func() (err error) {
		fields, err = r.list(ctx, "worktree", "list", "--porcelain", "-z")
		return err
	})
	for _, field := range fields {
		switch key, value, _ := strings.Cut(field, " "); key {
		case "worktree":
			all = append(all, Worktree{Dir: value})
		case "HEAD":
			all[len(all)-1].Head = Hash(value)
		case "branch":
			all[len(all)-1].Branch = strings.TrimPrefix(value, "refs/heads/")
		}
	}
	return all, err
}

// asCommitted overrides the local settings that would make a checkout differ from a new clone, or hide a change to it.
var asCommitted = []string{
	"-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "-c", "core.useReplaceRefs=false",
	"-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.symlinks=true", "-c", "core.fileMode=true",
	"-c", "core.ignoreStat=false", "-c", "core.trustctime=true", "-c", "core.checkStat=default",
}

// AddWorktree checks out a branch at dir, or a commit if ref names no branch.
// A failure leaves nothing behind.
func (r Repo) AddWorktree(ctx context.Context, dir string, ref Ref) error {
	dir = r.At(dir).Top()
	args := slices.Concat(asCommitted, []string{"-c", "checkout.workers=0", "worktree", "add", "--quiet"})
	switch {
	case ref.Branch == "":
		args = append(args, "--detach", dir, string(ref.Commit))
	case ref.Commit == "":
		args = append(args, dir, ref.Branch)
	default:
		args = append(args, "--no-track", "-b", ref.Branch, dir, string(ref.Commit))
	}
	err := r.alone(ctx, func() error { return r.do(ctx, args...) })
	if err != nil && !disk.Exists(dir) && ref.Branch != "" && ref.Commit != "" {
		_ = r.DeleteBranch(ctx, ref) // git may not have got as far as making it
	}
	return err
}

// RemoveWorktree deletes dir and its registration, whatever state it is in.
func (r Repo) RemoveWorktree(ctx context.Context, dir string) error {
	dir = r.At(dir).Top()
	registration := filepath.Join(r.Common, "worktrees", filepath.Base(linkOf(dir)))
	// The link goes first, so that a removal that is cut off cannot pass for uncommitted work.
	_ = os.Remove(filepath.Join(dir, ".git"))
	if err := RemoveAll(dir); err != nil {
		return err
	}
	return r.alone(ctx, func() error {
		registered, _ := os.ReadFile(filepath.Join(registration, "gitdir"))
		if strings.TrimSpace(string(registered)) == filepath.Join(dir, ".git") {
			return os.RemoveAll(registration) // git would read every other worktree's first
		}
		// Git refuses only when dir is not registered, which is the goal.
		_ = r.do(ctx, "worktree", "remove", "--force", "--force", dir)
		return nil
	})
}

// RemoveAll is os.RemoveAll for what tests leave behind, such as the read-only folders of Go's module cache.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	makeWritable(path)
	return os.RemoveAll(path)
}

// makeWritable does what it can; the removal that follows reports the rest.
func makeWritable(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o700 != 0o700 {
				_ = os.Chmod(path, info.Mode().Perm()|0o700)
			}
		}
		return nil
	})
}

// OwnDir is where git keeps this linked worktree's index and HEAD; it is "" if there is none.
func (r Repo) OwnDir() string {
	dir := linkOf(r.Top())
	if dir == "" || !disk.Exists(filepath.Join(dir, "index")) {
		return ""
	}
	return dir
}

// DropStaleLocks removes what a killed git left in a linked worktree that nobody is using.
func (r Repo) DropStaleLocks() {
	if dir := r.OwnDir(); dir != "" {
		locks, _ := fs.Glob(os.DirFS(dir), "*.lock") // the pattern is valid
		for _, lock := range locks {
			_ = os.Remove(filepath.Join(dir, lock))
		}
		head, _ := os.ReadFile(filepath.Join(dir, "HEAD"))
		if branch, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); attached {
			_ = os.Remove(filepath.Join(r.Common, branch+".lock"))
		}
	}
}

// Reset detaches the worktree at commit and removes every other file but those in keep.
func (r Repo) Reset(ctx context.Context, commit Hash, keep []string) error {
	clean := []string{"clean", "-ffdxq"}
	for _, path := range r.allFromTop(keep) {
		clean = append(clean, "-e", "/"+strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path))
	}
	reset := func() error {
		if err := r.do(ctx, slices.Concat(asCommitted, []string{"checkout", "--quiet", "--force", "--detach", string(commit)})...); err != nil {
			return err
		}
		return r.do(ctx, clean...)
	}
	if reset() == nil {
		return nil
	}
	makeWritable(r.Top())
	return reset()
}

// HidesFiles reports whether the index tells git to overlook some tracked file, as a sparse checkout does.
func (r Repo) HidesFiles(ctx context.Context) (bool, error) {
	files, err := r.list(ctx, slices.Concat(asCommitted, []string{"ls-files", "-z", "-v"})...)
	return slices.ContainsFunc(files, func(file string) bool { return file[0] != 'H' }), err
}

// UpdateSubmodules checks out the submodules, if there are any, and empties them of other files.
func (r Repo) UpdateSubmodules(ctx context.Context) error {
	if !disk.Exists(filepath.Join(r.Top(), ".gitmodules")) {
		return nil
	}
	// Git forbids local submodules to protect a fresh clone; this project's code is about to be run anyway.
	update := []string{"-c", "protocol.file.allow=always", "submodule", "--quiet", "update", "--init", "--recursive", "--force", "--", "."}
	_, err := r.call(ctx, call{timeout: networkTimeout}, slices.Concat(asCommitted, update)...)
	return errors.Join(err, r.do(ctx, "submodule", "--quiet", "foreach", "--recursive", "git clean -ffdxq"))
}

// FastForward moves the checked-out branch to commit. It refuses rather than overwrite uncommitted work.
func (r Repo) FastForward(ctx context.Context, commit Hash) error {
	return r.do(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-verify-signatures", string(commit))
}

// Rewind moves the checked-out branch back to commit. The files in revert go
// back too; those in unstage keep their content as uncommitted changes.
func (r Repo) Rewind(ctx context.Context, commit Hash, revert, unstage []string) error {
	each := func(paths []string, args ...string) error {
		if len(paths) == 0 {
			return nil
		}
		args = slices.Concat([]string{"--literal-pathspecs"}, args, []string{"--pathspec-from-file=-", "--pathspec-file-nul"})
		_, err := r.call(ctx, call{stdin: strings.Join(r.allFromTop(paths), "\x00")}, args...)
		return err
	}
	reverted := each(revert, "restore", "--source="+string(commit), "--staged", "--worktree")
	if err := errors.Join(reverted, each(unstage, "reset", "--quiet", string(commit))); err != nil {
		return err
	}
	// The branch moves last, so that a rewind that was cut off is seen to be unfinished.
	return r.do(ctx, "reset", "--quiet", "--soft", string(commit))
}

// Dirty lists the files with uncommitted changes, new ones included.
func (r Repo) Dirty(ctx context.Context) ([]string, error) {
	paths, err := r.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	for i := range paths {
		paths[i] = r.FromProject(paths[i][3:])
	}
	return paths, err
}

// Modified lists the tracked files that differ from the index.
func (r Repo) Modified(ctx context.Context) ([]string, error) {
	return r.allFromProject(r.list(ctx, "ls-files", "-z", "--modified"))
}

// Untracked lists untracked and ignored paths; a wholly untracked folder is one path.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	return r.allFromProject(r.list(ctx, "ls-files", "-z", "--others", "--directory"))
}

// Ignores reports whether git ignores path.
func (r Repo) Ignores(ctx context.Context, path string) (bool, error) {
	_, yes, err := r.ask(ctx, "check-ignore", "--quiet", "--", r.FromTop(path))
	return yes, err
}

// ChangedSince lists the tracked files whose content here is not what commit has.
func (r Repo) ChangedSince(ctx context.Context, commit Hash) ([]string, error) {
	return r.allFromProject(r.list(ctx, "diff", "--name-only", "-z", "--no-renames", string(commit), "--"))
}

// Exists is false once somebody has deleted the worktree's folder.
func (w Worktree) Exists() bool { return disk.Exists(filepath.Join(w.Dir, ".git")) }
