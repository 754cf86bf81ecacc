package git

import (
	"context"
	"errors"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/proc"
)

// Commit makes a commit on no branch in the user's name, signed if their commits are. Their message hooks run in this checkout.
func (r Repo) Commit(ctx context.Context, how Committing, tree Hash, message string, parents ...Hash) (Hash, error) {
	h, err := r.habits(ctx)
	if err != nil {
		return "", err
	}
	if message, err = r.reword(ctx, how, h, message); err != nil {
		return "", err
	}
	if h.signs {
		return r.signed(ctx, call{stdin: message, timeout: how.Timeout}, commitArgs(tree, parents))
	}
	out, err := r.call(ctx, call{stdin: message}, commitArgs(tree, parents)...)
	return Hash(strings.TrimSpace(out)), err
}

func (r Repo) signed(ctx context.Context, c call, args []string) (Hash, error) {
	const unlock = "unlock your signing key for as long as the run takes, or turn off commit.gpgsign for this repository"
	out, err := r.call(ctx, c, append(args, "-S")...)
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return "", fault.New(unlock, "signing the commit did not finish (commit.gpgsign is on): %w", err)
	case err != nil:
		return "", fault.New(unlock, "a commit cannot be signed without a terminal (commit.gpgsign is on): %w", err)
	}
	return Hash(strings.TrimSpace(out)), nil
}

// CommitPaths commits these files as they are in the worktree, and leaves anything else that is staged as it is.
func (r Repo) CommitPaths(ctx context.Context, how Committing, message string, paths []string) error {
	h, err := r.habits(ctx)
	if err != nil {
		return err
	}
	list := call{stdin: strings.Join(r.allFromTop(paths), "\x00")}
	if _, err := r.call(ctx, list, "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return err
	}
	if message, err = r.reword(ctx, how, h, message); err != nil {
		return err
	}
	list.timeout = how.Timeout
	commit := []string{"--literal-pathspecs", "commit", "--quiet", "--only", "--cleanup=whitespace", "--message=" + message}
	_, err = r.call(ctx, list, append(commit, "--pathspec-from-file=-", "--pathspec-file-nul")...)
	if errors.Is(err, proc.ErrTimeout) {
		return fault.New("if commit.gpgsign is on, unlock your signing key; else raise commit-timeout", "%w", err)
	}
	return err
}
