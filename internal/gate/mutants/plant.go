package mutants

import (
	"context"
	"maps"
	"slices"

	"makegood/internal/git"
	"makegood/internal/mutate"
)

// plant gives the head with the faults in it.
func (t *trial) plant(ctx context.Context, faults []mutate.Fault) (git.Revision, error) {
	if rev, ready := t.planted[faults[0]]; ready && len(faults) == 1 {
		return rev, nil
	}
	files, _ := mutate.Plant(faults...)
	return t.compose(ctx, files)
}

// compose gives the head with these files. The same call of git makes the commits for the next few faults.
func (t *trial) compose(ctx context.Context, files map[string]string) (git.Revision, error) {
	const batch = 8
	variants := [][]git.Edit{t.edits(files)}
	var next []mutate.Fault
	for _, m := range t.with(untried) {
		if _, ready := t.planted[m.Fault]; !ready && len(next) < batch {
			files, _ := mutate.Plant(m.Fault)
			next = append(next, m.Fault)
			variants = append(variants, t.edits(files))
		}
	}
	made, err := t.tests.Repo.ComposeEach(ctx, t.head.Commit, "with a planted fault", variants)
	if err != nil {
		return git.Revision{}, err
	}
	for i, fault := range next {
		t.planted[fault] = made[1+i]
	}
	return made[0], nil
}

func (t *trial) edits(files map[string]string) (edits []git.Edit) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		edits = append(edits, git.Edit{Path: file, Mode: t.change.modes[file], Data: []byte(files[file])})
	}
	return edits
}
