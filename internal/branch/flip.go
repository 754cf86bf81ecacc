package branch

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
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

// Flips finds, newest first, the flips that revs hold and base does not.
func Flips(ctx context.Context, repo git.Repo, base git.Hash, revs ...string) (flips []Flip, err error) {
	commits, err := repo.Search(ctx, judgedTrailer, base, revs...)
	for _, commit := range commits {
		if flip, valid := readFlip(commit); valid {
			flips = append(flips, flip)
		}
	}
	return flips, err
}

// A flip counts only directly on the commit that it names, so a copied message proves nothing.
func readFlip(commit git.Commit) (flip Flip, valid bool) {
	trailer := func(key string) string {
		_, rest, _ := strings.Cut(commit.Message, "\n"+key)
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	blob, path, _ := strings.Cut(trailer(documentTrailer), " ")
	flip = Flip{git.Ref{Branch: trailer(branchTrailer), Commit: commit.Commit}, path, git.Hash(blob), trailer(belowTrailer)}
	return flip, path != "" && slices.Equal(commit.Parents, []git.Hash{git.Hash(trailer(judgedTrailer))})
}

// Flipper marks a job's document implemented.
type Flipper struct {
	Require []job.Stage // the gates that must have passed on the head
}

// Flip commits the new status on the judged head, and changes nothing else.
func (f Flipper) Flip(ctx context.Context, j *job.Job, overrides config.Overrides) (job.Verdict, error) {
	for _, gate := range f.Require {
		if v := j.Verdicts[gate]; v == nil || v.Base != j.Base || v.Head != j.Head {
			return job.Say(job.Blocked, "there is no %s verdict on %s", gate, j.Head.Short()).Then("pipe the job through that gate first"), nil
		}
	}
	if len(j.Owed) > 0 {
		return job.Say(job.Blocked, "%s must be reworked first: %s", text.Count(len(j.Owed), "finding"), j.Owed[0].Summary), nil
	}
	files, err := j.Repo.Objects(ctx, string(j.Head)+":"+j.Path, string(j.Head)+":"+config.FileName, local+j.Branch)
	if err != nil {
		return job.Verdict{}, err
	}
	if files[2].Hash == j.Head {
		j.Flip, err = commitFlip(ctx, j, files[0], files[1], overrides)
	} else if j.Flip = FlipOn(ctx, j); j.Flip == "" {
		return job.Say(job.Blocked, "%s has moved since %s was judged", j.Branch, j.Head.Short()).Then("let the gates judge what is there now"), nil
	}
	return job.Say(job.Pass, "implemented on %s", j.Branch), err
}

// FlipOn returns the flip that already stands on the job's head as the tip of its branch, or "".
func FlipOn(ctx context.Context, j *job.Job) git.Hash {
	if j.Branch == "" {
		return ""
	}
	commits, _ := j.Repo.Log(ctx, j.Head, git.Hash(local+j.Branch)) // a missing branch has no flip
	if len(commits) == 1 {
		if flip, valid := readFlip(commits[0]); valid && flip.Path == j.Path && commits[0].Parents[0] == j.Head {
			return flip.Commit
		}
	}
	return ""
}

func commitFlip(ctx context.Context, j *job.Job, document, settingsFile git.Object, overrides config.Overrides) (git.Hash, error) {
	settings, err := overrides.Apply(settingsFile.Data)
	if err != nil {
		return "", err
	}
	flipped, err := doc.Flip(j.Path, document.Data)
	if err != nil {
		return "", err
	}
	message := fmt.Sprintf("mark %s implemented (verified + reviewed)\n\n%s%s %s\n%s%s\n%s%s\n",
		j.Slug, documentTrailer, document.Hash, j.Path, judgedTrailer, j.Head, branchTrailer, j.Branch)
	if below := j.Below(); below != "" {
		message += belowTrailer + below + "\n"
	}
	flip, err := merger{j.Repo, settings.CommitTimeout.Duration()}.commitFile(ctx, j.Head, j.Path, flipped, message)
	if err == nil {
		err = advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: flip})
	}
	if err != nil {
		return "", err
	}
	return flip, nil
}
