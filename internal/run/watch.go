package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

func watch(ctx context.Context, r *record.Run) (w record.Watched, err error) {
	pairs, err := r.Repo.Config(ctx)
	if err != nil {
		return w, err
	}
	w.Config = map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		if section, _, _ := strings.Cut(key, "."); !slices.Contains([]string{"submodule", "branch", "url"}, section) {
			w.Config[key] = text.Digest(w.Config[key], value)
		}
	}
	w.Branch, err = r.Repo.Tip(ctx, r.Integration)
	return w, err
}

func warnOfChanges(ctx context.Context, r *record.Run) error {
	now, err := watch(ctx, r)
	if err != nil {
		return err
	}
	if now.Branch != r.Watched.Branch && r.Mode != job.Here {
		const moved = "your %s moved from %s to %s during the run; if that was not you, an agent committed in your checkout"
		r.Warnings = append(r.Warnings, fmt.Sprintf(moved, r.Integration, r.Watched.Branch.Short(), now.Branch.Short()))
	}
	keys := slices.Concat(slices.Collect(maps.Keys(now.Config)), slices.Collect(maps.Keys(r.Watched.Config)))
	slices.Sort(keys)
	keys = slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return now.Config[key] == r.Watched.Config[key] })
	if len(keys) > 0 {
		const changed = "the git config that all worktrees share changed during the run: %s; see `git config --local --list`"
		r.Warnings = append(r.Warnings, fmt.Sprintf(changed, text.List(keys)))
	}
	r.Watched = now
	return nil
}
