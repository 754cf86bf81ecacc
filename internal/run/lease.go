package run

import (
	"path/filepath"

	"makegood/internal/git"
	"makegood/internal/guard"
	"makegood/internal/record"
)

// Alive reports whether the run's processes exist. Its guard holds its lease, from just after the run was made.
func Alive(r *record.Run) bool {
	justMade := r.IsLatest() && guard.Preparing(r.Repo) // asked first, since the lease is taken before that ends
	return r.State == record.Running && (justMade || guard.Leased(r.Dir))
}

// Standing is the run's state as an outsider sees it.
func Standing(r *record.Run) record.State {
	if r.State == record.Running && !Alive(r) {
		return record.Interrupted
	}
	return r.State
}

// Live names the repository's runs that are going, from whichever checkout.
func Live(repo git.Repo) (names []string) {
	if latest, err := record.Latest(repo); err == nil && Alive(latest) {
		names = append(names, latest.Name())
	}
	for _, dir := range record.All(repo) {
		if guard.Leased(dir) {
			names = append(names, filepath.Base(dir))
		}
	}
	return names
}
