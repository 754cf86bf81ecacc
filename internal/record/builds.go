package record

import (
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
)

// BuildOf is the job that ended in this flip, or nil if no run of this clone made it.
func BuildOf(repo git.Repo, flip git.Hash) *job.Job {
	for _, dir := range slices.Backward(All(repo)) {
		r, err := Open(dir)
		if err != nil {
			continue // one that died before its record was whole built nothing
		}
		entries, _ := r.Entries() // nor can a damaged one help
		if at := slices.IndexFunc(entries, func(e *Entry) bool { return e.Flip == flip }); at >= 0 {
			if j, err := r.Job(entries[at]); err == nil {
				return j
			}
		}
	}
	return nil
}
