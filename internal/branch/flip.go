package branch

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// The trailers of a flip. Later runs know a build by them, from git alone.
const (
	documentTrailer = "Makegood-Document: "
	judgedTrailer   = "Makegood-Judged: "
	branchTrailer   = "Makegood-Branch: "
	belowTrailer    = "Makegood-Stacked-On: "
)

// Flip is the commit that marks a document implemented.
type Flip struct {
	git.Ref
	Path     string
	Document git.Hash // the blob that was built
	Below    string   // the branch that it was stacked on
}

// OfDesign tells a design document, which a blob names, from a plan or a task, which a shorter digest does.
func (f Flip) OfDesign() bool { return len(f.Document) == len(f.Commit) }

// Flips finds, newest first, the flips that revs hold and base does not.
func Flips(ctx context.Context, repo git.Repo, base git.Hash, revs ...string) (flips []Flip, err error) {
	commits, err := repo.Search(ctx, judgedTrailer, base, revs...)
	for _, commit := range commits {
		if flip, valid := readFlip(commit); valid {
			flip.Path = repo.FromProject(flip.Path)
			flips = append(flips, flip)
		}
	}
	return flips, err
}

// A flip counts only directly on the commit that it names, so a copied message proves nothing.
func readFlip(commit git.Commit) (flip Flip, valid bool) {
	message := unfold(commit.Message)
	trailer := func(key string) string {
		_, rest, _ := strings.Cut(message, "\n"+key)
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	blob, path, _ := strings.Cut(trailer(documentTrailer), " ")
	flip = Flip{git.Ref{Branch: trailer(branchTrailer), Commit: commit.Commit}, path, git.Hash(blob), trailer(belowTrailer)}
	return flip, path != "" && slices.Equal(commit.Parents, []git.Hash{git.Hash(trailer(judgedTrailer))})
}

// SnapshotOf names a plan or a task, which need not be in git, as a blob names a design document.
func SnapshotOf(d doc.Document) git.Hash { return git.Hash(text.Digest(d.Text)) }

// Landed reports whether the history of commit says that this very plan passed. A squash merge keeps the trailer.
func Landed(ctx context.Context, repo git.Repo, commit git.Hash, d doc.Document) (bool, error) {
	return historyNames(ctx, repo, commit, SnapshotOf(d), d.Path)
}

func historyNames(ctx context.Context, repo git.Repo, commit, document git.Hash, path string) (bool, error) {
	found, err := repo.Search(ctx, documentTrailer+string(document), "", string(commit))
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") } // the trailer may be folded
	names := func(c git.Commit) bool {
		return strings.Contains(words(c.Message), words(string(document)+" "+repo.FromTop(path)))
	}
	return slices.ContainsFunc(found, names), err
}

// Flipper marks a job's document implemented.
type Flipper struct {
	Require  []job.Stage // the gates that must have passed on the head, outside a run
	Verifier job.Stage   // the gate whose PASS lets the flip say "verified"
}

// Flip commits the new status on the judged head, and changes nothing else.
func (f Flipper) Flip(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if err := pick.If(j.Run != "", j.RequireJudged(), j.RequirePassed(f.Require)); err != nil {
		return job.Verdict{}, err
	}
	if open := j.OpenFindings; len(open) > 0 {
		return job.Say(job.Blocked, "%s must be reworked first: %s", text.Count(len(open), "finding"), open[0].Summary), nil
	}
	document := pick.If(filepath.IsLocal(j.Path), j.Path, "") // a plan may lie outside the repository
	files, err := j.Repo.Objects(ctx, string(j.Head)+":"+document, local+j.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	flipped := job.Say(job.Pass, "implemented on %s", j.Delivers())
	if files[1].Hash != j.Head {
		if flip := FlipOn(ctx, j); flip != "" {
			return flipped, finishFlip(ctx, j, flip)
		}
		return job.Say(job.Blocked, "%s has moved since %s was judged", j.Branch, j.Head.Short()).
			Then("let the gates judge what is there now"), nil
	}
	if j.Revision != nil {
		if err := checkDeliverable(ctx, j); err != nil {
			return job.Verdict{}, err
		}
	}
	// Origin may be slow to answer, so the commit is made meanwhile. No branch holds it until both are done.
	var changed error
	var asking sync.WaitGroup
	if j.InGit && j.Mode != job.Here {
		asking.Go(func() { changed = checkUnchanged(ctx, j, settings) })
	}
	flip, err := f.commit(ctx, j, files[0], merger{j, settings})
	asking.Wait()
	if err := cmp.Or(changed, err); err != nil {
		return job.Verdict{}, err
	}
	if err := advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: flip}); err != nil {
		return job.Verdict{}, err
	}
	return flipped, finishFlip(ctx, j, flip)
}

// finishFlip also moves the built branch to a revision's flip.
func finishFlip(ctx context.Context, j *job.Job, flip git.Hash) error {
	if j.Revision != nil {
		if err := checkDeliverable(ctx, j); err != nil {
			return err
		}
		if err := advance(ctx, j.Repo, git.Ref{Branch: j.Delivers(), Commit: flip}); err != nil {
			return err
		}
	}
	j.Flip, j.Branch = flip, j.Delivers()
	return nil
}

// FlipOn returns the flip that already stands on the job's head as the tip of its branch, or "".
func FlipOn(ctx context.Context, j *job.Job) git.Hash {
	if j.Branch == "" {
		return ""
	}
	commits, _ := j.Repo.Log(ctx, j.Head, git.Hash(local+j.Branch)) // a missing branch has no flip
	if len(commits) == 1 {
		if flip, valid := readFlip(commits[0]); valid && flip.Path == j.Repo.FromTop(j.Path) && commits[0].Parents[0] == j.Head {
			return flip.Commit
		}
	}
	return ""
}

func (f Flipper) subject(j *job.Job) string {
	if !j.InGit {
		return "chore: complete " + shortSlug(j) + " (every gate passed)"
	}
	if verdict := j.Verdicts[f.Verifier]; verdict != nil && verdict.Status == job.Pass {
		return "docs: mark " + shortSlug(j) + " implemented (verified + reviewed)"
	}
	return "docs: mark " + shortSlug(j) + " implemented (not verified by running it)"
}

func shortSlug(j *job.Job) string { return text.Clip(j.Slug, 48) }

func (f Flipper) message(j *job.Job, document git.Hash) string {
	lines := []string{
		f.subject(j), "",
		trailer(documentTrailer, string(document)+" "+j.Repo.FromTop(j.Path)),
		trailer(judgedTrailer, string(j.Head)),
		trailer(branchTrailer, j.Delivers()),
	}
	if below := j.Below(); below != "" {
		lines = append(lines, trailer(belowTrailer, below))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (f Flipper) commit(ctx context.Context, j *job.Job, document git.Object, m merger) (git.Hash, error) {
	message := f.message(j, pick.If(j.InGit, document.Hash, SnapshotOf(j.Document)))
	flipped, err := markDone(j, document.Data)
	if err != nil {
		return "", err
	}
	if !j.InGit && bytes.Equal(flipped, document.Data) { // only the message says that it passed
		return m.commit(ctx, j.Head+"^{tree}", message, j.Head)
	}
	return m.commitFile(ctx, j.Head, j.Path, flipped, message)
}

// markDone gives a design document its new status, and ticks a plan's boxes.
func markDone(j *job.Job, document []byte) ([]byte, error) {
	switch {
	case j.InGit:
		return doc.Flip(j.Path, document)
	case j.NamesFiles && text.Decode(document) == j.Text:
		return j.Tick(document), nil
	}
	return document, nil
}
