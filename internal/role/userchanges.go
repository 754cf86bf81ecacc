package role

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/text"
)

// A larger file is watched, but not copied.
const largestCopy = 4 << 20

// sparingUserChanges watches, while agents work, the files that the runner leaves out of its commits.
// An edit to one would be missing from what the gates judge, so it must not go unnoticed.
func sparingUserChanges(ctx context.Context, j *job.Job, work func() (job.Verdict, error)) (job.Verdict, error) {
	if len(j.UserChanges) == 0 {
		return work()
	}
	dirty, err := j.Repo.At(j.Worktree).Dirty(ctx)
	if err != nil {
		return job.Verdict{}, err
	}
	release(j, func(file string) bool { return !slices.Contains(dirty, file) }) // committed or stashed since

	// The note outlives a kill or a halt, so that a resume compares with the same state.
	note, copies := filepath.Join(j.Dir(), "sessions", "theirs.json"), filepath.Join(j.Repo.Private("yours"), filepath.Base(j.Run))
	before := map[string]string{}
	if disk.ReadJSON(note, &before) != nil {
		if before, err = snapshot(j, copies); err == nil {
			err = disk.WriteJSON(note, before)
		}
		if err != nil {
			return job.Verdict{}, err
		}
	}
	verdict, err := work()
	if err != nil {
		return verdict, err
	}
	after, err := snapshot(j, "")
	maps.DeleteFunc(after, func(file, digest string) bool { return before[file] == digest })
	switch changed := slices.Sorted(maps.Keys(after)); {
	case len(changed) == 0:
	case !verdict.Status.OK():
		return verdict, err
	case j.Mode == job.Here:
		halt := job.Say(job.Blocked, "%s held your uncommitted work, and changed while the agent worked", text.List(changed)).
			Then("commit it to keep both changes, or put back your version from %s", text.Quote(copies))
		halt.Spend = verdict.Spend
		return halt, err
	}
	release(j, func(file string) bool { return after[file] != "" }) // in a worktree, they were only what setup left
	if err == nil {
		err = os.Remove(note)
	}
	return verdict, err
}

func release(j *job.Job, free func(file string) bool) {
	j.UserChanges = slices.DeleteFunc(j.UserChanges, func(file string) bool {
		if !slices.Contains(j.Released, file) && free(file) {
			j.Released = append(j.Released, file)
		}
		return slices.Contains(j.Released, file)
	})
}

// snapshot gives a digest of each file and, if they are the user's own and a folder is named, copies them there.
func snapshot(j *job.Job, copies string) (map[string]string, error) {
	digests := map[string]string{}
	for _, file := range j.UserChanges {
		content, unread := os.ReadFile(filepath.Join(j.Repo.At(j.Worktree).Dir, file)) // it may be deleted, or a folder
		digests[file] = text.Digest(string(content))
		if unread == nil && copies != "" && j.Mode == job.Here && len(content) <= largestCopy {
			if err := disk.Write(filepath.Join(copies, j.Repo.FromTop(file)), content); err != nil {
				return nil, err
			}
		}
	}
	return digests, nil
}
