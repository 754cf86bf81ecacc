package git

import (
	"context"
	"errors"
	"strings"
	"time"

	"makegood/internal/fault"
	"makegood/internal/proc"
)

// CommitPaths commits these files as they are in the worktree, and leaves anything else that is staged as it is.
func (r Repo) CommitPaths(ctx context.Context, timeout time.Duration, message string, paths []string) error {
	list := call{stdin: strings.Join(paths, "\x00")}
	if _, err := r.call(ctx, list, "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return err
	}
	list.timeout = timeout
	commit := []string{"--literal-pathspecs", "commit", "--quiet", "--only", "--cleanup=whitespace", "--message=" + message}
	_, err := r.call(ctx, list, append(commit, "--pathspec-from-file=-", "--pathspec-file-nul")...)
	if errors.Is(err, proc.ErrTimeout) {
		return fault.New("if commit.gpgsign is on, unlock your signing key; else raise commit-timeout", "%w", err)
	}
	return err
}
