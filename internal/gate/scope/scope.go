// Package scope holds a change against what its document declared.
package scope

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Gate judges a whole range.
type Gate struct {
	Advisory bool // report strays, and fail only for protected and secret files
}

// Judge compares the change with the document's files and sizes.
func (g Gate) Judge(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	var changes []git.Change
	var added []string
	var reads errgroup.Group
	reads.Go(func() (err error) { changes, err = j.Repo.Diff(ctx, j.Base, j.Head); return err })
	reads.Go(func() (err error) { added, err = j.Repo.EverAdded(ctx, j.Base, j.Head); return err })
	if err := reads.Wait(); err != nil {
		return job.Verdict{}, err
	}
	changes, err := withoutOwnFlip(ctx, j, changes)
	if err != nil {
		return job.Verdict{}, err
	}
	for _, change := range changes { // the log does not list what a merge itself adds
		if (change.Old.Mode == "" || change.From != "") && !slices.Contains(added, change.Path) {
			added = append(added, change.Path)
		}
	}
	strays := measure(j.Document, settings, changes)
	verdict := decide(j, strays, secrets(j.Document, settings, added), protected(j.Document, settings, changes), g.Advisory)
	verdict.Strays, verdict.Notes = strays, strays.Describe()
	return verdict, nil
}

func decide(j *job.Job, strays job.Strays, secret, protected []string, advisory bool) job.Verdict {
	strayed := len(strays.Undeclared)+len(strays.Oversize) > 0
	summary := text.Line(strings.Join(strays.Describe(), "; "), 400)
	switch {
	case len(secret) > 0:
		return job.Say(job.Fail, "a commit holds the secret file %s", text.List(secret)).Because(job.SecretCommitted).
			Then("rewrite the commits without it, since deleting it later leaves it in the history; " +
				"if it holds no secret, declare it under Touched files")
	case len(protected) > 0:
		return job.Say(job.Fail, "the change edits the protected file %s", text.List(protected)).
			Then("Put it back with `git checkout %s -- <file>` and commit", j.Base.Short())
	case len(j.Touched)+len(j.Expected) == 0:
		return job.Verdict{Status: job.Skip, Reason: "no files are declared; no protected or secret file was touched", Routine: true}
	case strayed && !advisory:
		return job.Say(job.Fail, "%s", summary).Then("Undo what strays, or declare it in the document on the base")
	case summary != "":
		return job.Say(job.Pass, "note: %s", summary)
	}
	return job.Say(job.Pass, "within the declared files and sizes")
}

// Outside a run the range may be a finished pull request, which brings or flips its document.
func withoutOwnFlip(ctx context.Context, j *job.Job, changes []git.Change) ([]git.Change, error) {
	at := slices.IndexFunc(changes, func(c git.Change) bool { return c.Path == j.Path && c.From == "" })
	if j.Worktree != "" || at < 0 || !changes[at].New.IsRegular() {
		return changes, nil
	}
	if own := changes[at]; own.Old.IsRegular() {
		versions, err := j.Repo.Objects(ctx, string(own.Old.Blob), string(own.New.Blob))
		if err != nil {
			return nil, err
		}
		if flipped, _ := doc.Flip(j.Path, versions[0].Data); !bytes.Equal(flipped, versions[1].Data) {
			return changes, nil
		}
	}
	return slices.Delete(changes, at, at+1), nil
}

// ends gives both names of a renamed file.
func ends(c git.Change) []string {
	if c.From == "" {
		return []string{c.Path}
	}
	return []string{c.Path, c.From}
}

func covers(declared string, c git.Change) bool {
	return doc.Covers(declared, c.Path) || c.From != "" && doc.Covers(declared, c.From)
}

func alwaysAllowed(settings *config.Settings, file string) bool {
	return project.Matches(project.Lockfiles, file) || project.Matches(settings.Allowed, file)
}

func measure(d doc.Document, settings *config.Settings, changes []git.Change) job.Strays {
	strays := job.Strays{Undeclared: []string{}, Untouched: []string{}, Oversize: []job.Oversize{}}
	grown := make([]int, len(d.Expected))
	for _, change := range changes {
		estimate := estimateFor(d, change)
		if estimate >= 0 {
			grown[estimate] += change.Lines
		}
		declared := estimate >= 0 || slices.ContainsFunc(d.Touched, func(path string) bool { return covers(path, change) })
		if len(d.Touched) > 0 && !declared && !alwaysAllowed(settings, change.Path) {
			strays.Undeclared = append(strays.Undeclared, change.Path)
		}
	}
	for _, path := range d.Touched {
		if !slices.ContainsFunc(changes, func(c git.Change) bool { return covers(path, c) }) {
			strays.Untouched = append(strays.Untouched, path)
		}
	}
	for i, estimate := range d.Expected {
		if estimate.Lines == nil || estimate.Exception {
			continue
		}
		const rounding = 1e-9 // 45 x 1.4 must be 63
		if bound := int(float64(*estimate.Lines)*settings.Tolerance + rounding); grown[i] > bound {
			strays.Oversize = append(strays.Oversize, job.Oversize{Path: estimate.Path, Lines: grown[i], Bound: bound})
		}
	}
	return strays
}

// estimateFor prefers a file's own estimate to that of its folder; it is -1 if there is none.
func estimateFor(d doc.Document, change git.Change) int {
	if own := slices.IndexFunc(d.Expected, func(e doc.Estimate) bool { return e.Path == change.Path }); own >= 0 {
		return own
	}
	return slices.IndexFunc(d.Expected, func(e doc.Estimate) bool { return covers(e.Path, change) })
}

func protected(d doc.Document, settings *config.Settings, changes []git.Change) (files []string) {
	for _, change := range changes {
		for _, file := range ends(change) {
			ours := file == config.FileName || strings.HasPrefix(file, config.GatesFolder+"/")
			if ours || file == d.Path || project.Matches(settings.Protected, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

var (
	credentials = []string{
		".env", ".env.*", "*.env", ".netrc", ".pypirc", ".git-credentials", "**/.aws/credentials", "credentials.json",
		"id_{rsa,dsa,ecdsa,ed25519}",
	}
	keyFiles  = []string{"*.{pem,key,p12,pfx,jks,keystore}"} // tests often bring throwaway ones
	templates = []string{"*{example,sample,template,defaults}*", "*.dist"}
)

// Only a declaration by name lets a secret file in; its folder is not enough.
func secrets(d doc.Document, settings *config.Settings, added []string) []string {
	return slices.DeleteFunc(added, func(file string) bool {
		usual := project.Matches(credentials, file) || project.Matches(keyFiles, file)
		fixture := project.KindOf(settings.Files, file) == project.TestData && !strings.Contains(file, ".env")
		harmless := fixture || project.Matches(templates, file)
		secret := usual && !harmless || project.Matches(settings.Secret, file) || project.Matches(settings.Copy, file) && !harmless
		return !secret || slices.Contains(d.Touched, file) || project.Matches(settings.Allowed, file)
	})
}
