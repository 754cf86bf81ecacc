package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"makegood/internal/disk"
)

// linkOf is the git folder that the linked worktree at dir points to, or "".
func linkOf(dir string) string {
	link, _ := os.ReadFile(filepath.Join(dir, ".git")) // it may be gone
	target := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
	if target != "" && !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return target
}

// Reconnect mends the link of the worktree at dir, if that has led nowhere since the repository was moved.
func (r Repo) Reconnect(ctx context.Context, dir string) error {
	target := linkOf(dir)
	if dir == "" || target == "" || disk.Exists(target) || !disk.Exists(filepath.Join(r.Common, "worktrees", filepath.Base(target))) {
		return nil
	}
	return r.alone(ctx, func() error { return r.do(ctx, "worktree", "repair") })
}

// IsAnothers reports whether the worktree at dir belongs to the repository that this one is a copy of.
func (r Repo) IsAnothers(dir string) bool {
	target := linkOf(dir)
	return target != "" && disk.Exists(target) && filepath.Dir(filepath.Dir(target)) != r.Common
}
