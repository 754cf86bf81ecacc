package queue

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
)

// findBuilt puts the documents in order and recognises each build by its flip,
// as long as the document is still the one that was built.
func (q *Queue) findBuilt(ctx context.Context) error {
	slices.SortFunc(q.Entries, func(a, b *Entry) int { return doc.Order(a.Document, b.Document) })
	if q.Mode == job.Here {
		return nil
	}
	flips, err := unmergedFlips(ctx, q.Integration)
	if err != nil || len(flips) == 0 {
		return err
	}
	refs, err := q.Repo.Refs(ctx, "refs/heads", "refs/remotes/origin")
	tips, byPath := map[string]git.Hash{}, map[string][]branch.Flip{}
	for _, ref := range refs {
		tips[ref.Branch()] = cmp.Or(tips[ref.Branch()], ref.Commit)
	}
	for _, flip := range flips {
		path := q.pathNow(flip)
		byPath[path] = append(byPath[path], flip)
	}
	for _, e := range q.Entries {
		if builds := byPath[e.Path]; err == nil && len(builds) > 0 && !e.Status.Finished() {
			err = q.matchBuild(ctx, e, builds, tips)
		}
	}
	return err
}

// matchBuild takes the newest build of the document's text. Failing that, the newest of another text can be revised.
func (q *Queue) matchBuild(ctx context.Context, e *Entry, builds []branch.Flip, tips map[string]git.Hash) (err error) {
	at := slices.IndexFunc(builds, func(flip branch.Flip) bool { return q.isBuildOf(ctx, flip, e) })
	// A later flip on the same branch has revised that one away.
	if at < 0 || slices.ContainsFunc(builds[:at], func(later branch.Flip) bool { return later.Branch == builds[at].Branch }) {
		if tips[builds[0].Branch] != "" {
			e.Stale = &builds[0]
		}
		return nil
	}
	e.Built = &builds[at]
	if tips[e.Built.Branch] == "" { // it lives on in another branch
		holders, err := q.Repo.BranchesContaining(ctx, e.Built.Commit)
		if err != nil {
			return err
		}
		if len(holders) > 0 {
			e.Built.Branch = holders[0].Branch()
		}
	}
	e.tip, err = q.restacked(ctx, e.Built.Ref, tips[e.Built.Branch])
	e.outrun = e.tip.Commit != tips[e.Built.Branch]
	return err
}

// unmergedFlips gives each flip the name that its branch has now.
func unmergedFlips(ctx context.Context, on branch.Integration) ([]branch.Flip, error) {
	flips, err := branch.Flips(ctx, on.Repo, on.Commit, "--branches", "--remotes=origin")
	if err != nil {
		return nil, err
	}
	flips = slices.DeleteFunc(flips, func(f branch.Flip) bool { return f.OfDesign() && !filepath.IsLocal(f.Path) }) // another project's
	renamed := sync.OnceValues(func() (map[string]string, error) { return on.Repo.Renamed(ctx) })
	for i, flip := range flips {
		tip, err := branch.TipOf(ctx, on.Repo, flip.Branch)
		if err == nil && tip == "" {
			var names map[string]string
			names, err = renamed()
			flips[i].Branch = cmp.Or(names[flip.Branch], flip.Branch)
		}
		if err != nil {
			return nil, err
		}
	}
	return flips, nil
}

// pathNow follows a document that was renamed, and not changed, after it was built.
func (q *Queue) pathNow(flip branch.Flip) string {
	path := flip.Path
	for _, e := range q.Entries {
		switch {
		case e.Path == flip.Path:
			return e.Path
		case e.blob == flip.Document:
			path = e.Path
		}
	}
	return path
}

func (q *Queue) isBuildOf(ctx context.Context, flip branch.Flip, e *Entry) bool {
	if e.blob != "" {
		return flip.Document == e.blob
	}
	built, err := q.Repo.Objects(ctx, string(flip.Document))
	return err == nil && slices.Equal(built[0].Data, e.raw)
}

// restacked is the branch's tip if only merges were added to the flip: they may hold a conflict resolved by hand.
func (q *Queue) restacked(ctx context.Context, flip git.Ref, tip git.Hash) (git.Ref, error) {
	if tip == "" || tip == flip.Commit {
		return flip, nil
	}
	added, err := q.Repo.Log(ctx, flip.Commit, tip)
	if branch.BeforeMerges(added, tip) == flip.Commit {
		flip.Commit = tip
	}
	return flip, err
}

// Stacked returns a job for each unmerged branch that was built on top of another.
func Stacked(ctx context.Context, integration branch.Integration) (jobs []*job.Job, err error) {
	q := &Queue{Integration: integration}
	flips, err := unmergedFlips(ctx, integration)
	if err != nil || !slices.ContainsFunc(flips, func(f branch.Flip) bool { return f.Below != "" }) {
		return nil, err
	}
	if err := cmp.Or(q.readFolder(ctx), q.findBuilt(ctx)); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, e := range q.Entries {
		if e.Built != nil && e.Built.Below != "" && !seen[e.Built.Branch] {
			j := q.job(e)
			j.Branch, j.Flip, j.Onto = e.Built.Branch, e.Built.Commit, []git.Ref{{Branch: e.Built.Below}}
			jobs, seen[j.Branch] = append(jobs, j), true
		}
	}
	return jobs, nil
}
