package queue

import (
	"context"
	"slices"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/text"
)

// CheckPushed refuses to build origin's text of a document that the user has changed in commits which origin lacks.
func (q *Queue) CheckPushed(ctx context.Context) error {
	queued := slices.DeleteFunc(slices.Clone(q.Entries), func(e *Entry) bool { return !e.Queued || e.blob == "" })
	if !q.OnOrigin || len(queued) == 0 {
		return nil
	}
	var paths []string
	for _, e := range queued {
		paths = append(paths, e.Path)
	}
	revs := []string{"refs/heads/" + q.Branch, "HEAD"}
	if changed, err := q.Repo.ChangedUnpushed(ctx, revs, paths); err != nil || len(changed) == 0 {
		return err
	}
	for _, rev := range revs {
		if err := q.checkPushedFrom(ctx, rev, queued, paths); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) checkPushedFrom(ctx context.Context, rev string, queued []*Entry, paths []string) error {
	changed, err := q.Repo.ChangedUnpushed(ctx, []string{rev}, paths)
	if err != nil {
		return err
	}
	copies, err := q.Repo.Files(ctx, git.Hash(rev), changed...)
	if err != nil {
		return err
	}
	for _, e := range queued {
		own := copies[e.Path].Data
		if !slices.Contains(changed, e.Path) || text.Decode(own) == text.Decode(e.raw) {
			continue
		}
		where, advice := "your "+q.Branch, "git push origin "+text.Quote(q.Branch)
		if rev == "HEAD" {
			if d, _ := doc.Peek(e.Path, own); own == nil || d.Status == doc.Implemented { // it has no other text to build
				continue
			}
			where, advice = "the branch that you are on", "get them into "+q.Name()+", or build on this branch with MODE=here"
		}
		return fault.Input(advice, "%s is changed by unpushed commits on %s, and the text on %s is the one that would be built",
			e.Path, where, q.Name())
	}
	return nil
}
