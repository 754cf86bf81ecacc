package project

import (
	"context"
	"slices"

	"makegood/internal/git"
	"makegood/internal/lang"
)

// PinnedScripts gives, for each manifest whose scripts commit has changed,
// the same file with the base's scripts. Otherwise `npm test` would run whatever the builder said.
func (p *Project) PinnedScripts(ctx context.Context, commit git.Hash) (pinned []git.Edit, err error) {
	if !slices.ContainsFunc(append([]lang.Root{p.root}, p.below...), lang.Root.HasScripts) || commit == p.Trusted {
		return nil, nil
	}
	changes, err := p.Repo.Diff(ctx, p.Trusted, commit)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if !lang.HoldsScripts(change.Path) || p.Kind(change.Path) != Manifest || !change.Old.IsRegular() || !change.New.IsRegular() {
			continue
		}
		versions, err := p.Repo.Objects(ctx, string(change.Old.Blob), string(change.New.Blob))
		if err != nil {
			return nil, err
		}
		if data := lang.WithScripts(versions[1].Data, versions[0].Data); data != nil {
			pinned = append(pinned, git.Edit{Path: change.Path, Mode: change.New.Mode, Data: data})
		}
	}
	return pinned, nil
}
