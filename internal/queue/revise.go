package queue

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	textdiff "github.com/aymanbagabas/go-udiff"

	"makegood/internal/branch"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Revising names a built branch, and what is to change in it.
type Revising struct {
	Path   string `arg:"" optional:"" help:"The design document or the plan that it was built from."`
	Branch string `env:"MAKEGOOD_BRANCH" help:"Or the branch."`
	Note   string `env:"MAKEGOOD_NOTE" help:"What to change. Without it, only what has changed is taken in and judged."`
}

// Revise returns the job that goes on from a built branch, and what the user should know about it.
func Revise(ctx context.Context, on branch.Integration, r Revising) (j *job.Job, remark string, err error) {
	built, err := r.find(ctx, on)
	if err != nil {
		return nil, "", err
	}
	var requests []job.Finding
	if r.Note != "" {
		requests = []job.Finding{Requested("the user", r.Note)}
	}
	if j, err = RevisionOf(ctx, on, built, requests); err != nil || !j.Tracked {
		return j, "", err
	}
	dirty, err := on.Repo.Dirty(ctx)
	return j, pick.If(slices.Contains(dirty, j.Path), j.Slug+": "+copyDiffers(on), ""), err
}

func (r Revising) find(ctx context.Context, on branch.Integration) (built branch.Flip, err error) {
	if r.Path == "" && r.Branch == "" {
		return built, fault.Input("name it with TDD=, PLAN= or BRANCH=; implement-status lists the branches", "nothing says what to revise")
	}
	flips, err := unmergedFlips(ctx, on)
	if err != nil {
		return built, err
	}
	path := on.Repo.Relative(r.Path)
	at := slices.IndexFunc(flips, func(f branch.Flip) bool {
		return f.Branch == strings.TrimPrefix(r.Branch, "origin/") || r.Path != "" && doc.Covers(path, f.Path)
	})
	if at < 0 && r.Path != "" && filepath.IsLocal(path) { // it may have been built under another name
		named, _ := on.Repo.File(ctx, on.Commit, path) // if not, the refusal below is the one to give
		at = slices.IndexFunc(flips, func(f branch.Flip) bool { return f.Document == named.Hash })
	}
	if at < 0 {
		return built, fault.Input("implement-status lists the branches that can be revised; implement builds a new one",
			"%s has no build that is waiting to be merged", cmp.Or(r.Branch, r.Path))
	}
	return flips[at], checkBranchIsThere(ctx, on.Repo, flips[at])
}

// checkBranchIsThere keeps a revision from making a branch anew, without what its successor has gained.
func checkBranchIsThere(ctx context.Context, repo git.Repo, built branch.Flip) error {
	if tip, err := repo.Tip(ctx, built.Branch); err != nil || tip != "" {
		return err
	}
	renamed, err := repo.Renamed(ctx)
	if name := renamed[built.Branch]; name != "" {
		return fault.Input(fmt.Sprintf("git branch -m %s %s", text.Quote(name), text.Quote(built.Branch)),
			"%s is named %s here, and still has its old name on origin", built.Branch, name)
	}
	if err != nil || repo.OnOrigin(ctx, built.Branch) != "" {
		return err
	}
	return fault.Input(fmt.Sprintf("to revise it as it was built: git branch %s %s", text.Quote(built.Branch), built.Commit.Short()),
		"the branch %s is gone, though another branch holds its work", built.Branch)
}

// Requested is a change that a person wants, as the finding that the reworker and the reviewer get.
func Requested(who, words string) job.Finding {
	return job.Finding{Severity: job.Major, Summary: "a change that " + who + " asks for", Evidence: words}
}

// RevisionOf is the job that makes the requested changes to a build, and takes in any change to its document.
func RevisionOf(ctx context.Context, on branch.Integration, built branch.Flip, requests []job.Finding) (*job.Job, error) {
	j, err := asItIsNow(ctx, on, built)
	if err != nil {
		return nil, err
	}
	return j, goOnFrom(ctx, j, built, requests)
}

// asItIsNow reads a build's document or plan again. A task is only in the record.
func asItIsNow(ctx context.Context, on branch.Integration, built branch.Flip) (*job.Job, error) {
	if built.OfDesign() {
		if err := checkStillWanted(ctx, on, built); err != nil {
			return nil, err
		}
		q, err := Read(ctx, on, Request{Paths: []string{filepath.Join(on.Repo.Dir, built.Path)}, Rebuild: true})
		if err != nil {
			return nil, err
		}
		return q.job(q.Entries[slices.IndexFunc(q.Entries, func(e *Entry) bool { return e.Queued })]), q.CheckPushed(ctx)
	}
	earlier := record.BuildOf(on.Repo, built.Commit)
	if earlier == nil {
		return nil, fault.Input("revise it in the clone that built it, or build it again", "no run of this clone built %s", built.Branch)
	}
	j := &job.Job{Document: earlier.Document, Options: earlier.Options, Mode: job.Sequential}
	j.Ship = false
	raw, missing := readSmall(filepath.Join(on.Repo.Dir, built.Path))
	if missing != nil || !j.NamesFiles || text.Decode(raw) == text.Decode(j.Tick([]byte(j.Text))) {
		return placed(j, on, false), nil
	}
	var err error
	j.Document, err = doc.ParsePlan(built.Path, raw)
	return placed(j, on, false), err
}

func checkStillWanted(ctx context.Context, on branch.Integration, built branch.Flip) error {
	if why, withdrawn, err := overtaken(ctx, on, built); err != nil || withdrawn {
		return cmp.Or(err, fault.Input("give it its old status, or delete "+built.Branch, "%s, so its build is not revised", why))
	}
	committed, err := on.Repo.File(ctx, on.Commit, built.Path)
	if err != nil || committed.Hash != "" || disk.Exists(filepath.Join(on.Repo.Dir, built.Path)) {
		return err
	}
	return fault.Input("put it back under that name, merge the branch as it is, or build again with REBUILD=1",
		"%s was built from %s, which is no longer there", built.Branch, built.Path)
}

// goOnFrom makes j a revision of a build, with all that the record still knows of that.
func goOnFrom(ctx context.Context, j *job.Job, built branch.Flip, requests []job.Finding) error {
	old, err := j.Repo.Objects(ctx, string(built.Document))
	if err != nil {
		return err
	}
	was := text.Decode(old[0].Data)
	var standing []job.Finding
	if earlier := record.BuildOf(j.Repo, built.Commit); earlier != nil {
		j.Handoff, j.Waivers, j.Authors, j.LastReview = earlier.Handoff, earlier.Waivers, earlier.Authors, earlier.LastReview
		j.LastVerification, j.Rulings = earlier.LastVerification, earlier.Rulings
		j.From, was = earlier.From, earlier.Text
		standing = earlier.Revision.AllRequests()
	}
	if was != "" && was != j.Text {
		changed := job.Finding{Severity: job.Major, Summary: "The document has changed since this was built. Bring the work into line with it:"}
		changed.Evidence = textdiff.Unified("as it was built", "as it is now", was, j.Text)
		requests = append(requests, changed)
	}
	j.Revision = &job.Revision{Of: built.Ref, Requests: requests, Earlier: standing}
	j.Built, j.Slices = true, nil
	j.OpenFindings, j.Requested = requests, len(requests) > 0
	if j.RunnerCommits {
		j.Approved = built.Commit
	}
	if j.After == "" && j.Onto == nil {
		j.Onto, err = branch.Beneath(ctx, j.Repo, j.Integration.Commit, built)
	}
	return err
}

// GoOnFromBuilds makes a revision of each job whose document has changed since it was built.
func (q *Queue) GoOnFromBuilds(ctx context.Context, jobs []*job.Job) (err error) {
	for _, e := range q.Entries {
		at := slices.IndexFunc(jobs, func(j *job.Job) bool { return j.Path == e.Path })
		if err == nil && q.revises(e) && at >= 0 {
			err = goOnFrom(ctx, jobs[at], *e.Stale, nil)
		}
	}
	return err
}
