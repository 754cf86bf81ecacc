package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Range is the flags that let a gate work alone.
type Range struct {
	Base string `placeholder:"REV" help:"Judge this repository from its merge base with REV, and read no stdin."`
	Head string `placeholder:"REV" help:"Judge up to REV (default HEAD)."`
	TDD  string `name:"tdd" placeholder:"PATH" help:"The design document that the commits implement."`
}

// Judge works on the jobs of the pipe, or on the range that the flags name.
func (t *Tool) Judge(r Range, stage job.Stage, kind job.Kind, work Work) error {
	if r.Base == "" {
		if r != (Range{}) {
			return fault.Input("add --base REV, such as --base origin/main", "--head and --tdd need --base")
		}
		return t.Pipe(stage, kind, Opened(work))
	}
	alone := &job.Job{}
	err := t.serve([]*job.Job{alone}, stage, kind, func(j *job.Job) (job.Verdict, error) {
		if err := r.locate(t.Ctx, j); err != nil {
			return job.Verdict{}, err
		}
		return t.do(j, kind, work)
	})
	if verdict := alone.Verdicts[stage]; verdict != nil {
		tellActions(alone.Repo, stage, verdict)
	}
	return err
}

func (r Range) locate(ctx context.Context, j *job.Job) error {
	start, err := commitNamed(ctx, j.Repo, r.Base)
	if err != nil {
		return err
	}
	head, err := commitNamed(ctx, j.Repo, cmp.Or(r.Head, "HEAD"))
	if err != nil {
		return err
	}
	base, err := j.Repo.MergeBase(ctx, start, head)
	if base == "" {
		unrelated := fault.Input("name the branch that this work started from", "%s shares no history with the head", r.Base)
		return cmp.Or(err, shallow(ctx, j.Repo), unrelated)
	}
	j.Base, j.Head = base, head
	if cut := shallow(ctx, j.Repo); cut != nil {
		// The base can be there while one side of a merge ends early.
		commits, err := j.Repo.Log(ctx, j.Base, j.Head)
		if err != nil || slices.ContainsFunc(commits, func(c git.Commit) bool { return len(c.Parents) == 0 }) {
			return cmp.Or(err, cut)
		}
	}
	if r.TDD == "" {
		return nil
	}
	return r.readDocument(ctx, j)
}

func commitNamed(ctx context.Context, repo git.Repo, rev string) (git.Hash, error) {
	commit, err := repo.Resolve(ctx, rev)
	if err != nil || commit != "" {
		return commit, err
	}
	unknown := fault.Input("git fetch origin, then name a branch or commit such as origin/main", "%q names no commit", rev)
	return "", cmp.Or(shallow(ctx, repo), unknown)
}

// The base's copy is the one that holds; a range that brings its own document is held to that.
func (r Range) readDocument(ctx context.Context, j *job.Job) error {
	path := j.Repo.Relative(r.TDD)
	copies, err := j.Repo.Objects(ctx, string(j.Base)+":"+path, string(j.Head)+":"+path)
	if err != nil && filepath.IsLocal(path) {
		return err
	}
	for _, committed := range copies {
		if committed.Hash != "" {
			j.Document, err = doc.Parse(path, committed.Data)
			return err
		}
	}
	raw, err := os.ReadFile(r.TDD)
	if err != nil {
		return fault.Input("check the path after --tdd", "%w", err)
	}
	j.Document, err = doc.Parse(path, raw)
	return err
}

func shallow(ctx context.Context, repo git.Repo) error {
	if !repo.IsShallow(ctx) {
		return nil
	}
	const deepen = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
	return fault.New(deepen, "this is a shallow clone, and it lacks the base or commits since")
}
