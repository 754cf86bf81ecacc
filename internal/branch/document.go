package branch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// readDocument takes the job's document from base. One that the integration
// branch lacks is brought from the user's checkout, in a commit that becomes the base.
func (o opening) readDocument(ctx context.Context, base git.Hash) (git.Hash, error) {
	if !o.InGit { // a plan or a task is the snapshot that the run began with
		return base, nil
	}
	copies, err := o.Repo.Objects(ctx, string(base)+":"+o.Path, string(o.Integration.Commit)+":"+o.Path)
	if err != nil {
		return "", err
	}
	if err := checkWanted(ctx, o.Job, copies[1]); err != nil {
		return "", err
	}
	raw := copies[0].Data
	if copies[1].Hash == "" && o.Mode != job.Here {
		users, err := os.ReadFile(filepath.Join(o.Repo.Dir, o.Path))
		if err != nil && raw == nil {
			return "", fault.Input("put it back, or start again with FRESH=1", "%s is not on %s: %w", o.Path, integrationName(ctx, o.Job), err)
		}
		if err == nil && !slices.Equal(users, raw) {
			raw = users
			if base, err = o.commitFile(ctx, base, o.Path, raw, "docs: add the design "+shortSlug(o.Job)); err != nil {
				return "", err
			}
		}
	}
	if text.Decode(raw) != o.Text {
		o.Document, err = doc.Parse(o.Path, raw)
	}
	return base, err
}

// checkWanted halts a job whose document has been withdrawn; now is the integration branch's copy.
func checkWanted(ctx context.Context, j *job.Job, now git.Object) error {
	withdrawn := func(how string) error {
		return job.Say(job.Blocked, "%s %s on %s, so it is not marked implemented", j.Path, how, integrationName(ctx, j)).
			Because(job.DocumentWithdrawn).Then("if that was a mistake, undo it and resume; to build the rest without it").Err()
	}
	if now.Hash == "" && j.Tracked {
		return withdrawn("has been removed")
	}
	if d, unreadable := doc.Peek(j.Path, now.Data); unreadable == nil && d.Status.Withdraws(j.Status) {
		return withdrawn("is now " + string(d.Status))
	}
	return nil
}

// takeNewText moves a job that has not started to the integration branch as it is now, if its document has changed there.
func (o opening) takeNewText(ctx context.Context) error {
	justFetched := o.After != "" && o.Pace != job.Ahead // for the flip below it
	tip, now, err := documentNow(ctx, o.Job, o.settings.Fetch && !justFetched)
	if err == nil && tip != "" && (now.Hash != "" || o.Tracked) && text.Decode(now.Data) != o.Text {
		o.Integration.Commit = tip
	}
	return err
}

// checkUnchanged halts a job whose document is no longer the one that was built.
func checkUnchanged(ctx context.Context, j *job.Job, settings *config.Settings) error {
	tip, now, err := documentNow(ctx, j, settings.Fetch)
	if err = cmp.Or(err, checkWanted(ctx, j, now)); err != nil {
		return err
	}
	if now.Hash == "" { // the build brought it along
		now.Data, _ = os.ReadFile(filepath.Join(j.Repo.Dir, j.Path)) // the user may have moved it out of the way
	}
	if now.Data == nil || text.Decode(now.Data) == j.Text {
		return nil
	}
	if now.Hash != "" { // the difference may have come with the unmerged work below it
		fork, err := j.Repo.MergeBase(ctx, j.Base, tip)
		if err != nil {
			return err
		}
		if then, err := j.Repo.File(ctx, fork, j.Path); err != nil || then.Hash == now.Hash {
			return err
		}
	}
	where := pick.If(now.Hash == "", "in your checkout", "on "+integrationName(ctx, j))
	return job.Say(job.Paused, "%s has changed %s since it was built, so the old text is not marked implemented", j.Path, where).
		Because(job.DocumentChanged).Then("a resume takes the new text in, builds any new step and judges the work again").Err()
}

// documentNow reads the tip of the integration branch, and the job's document there.
func documentNow(ctx context.Context, j *job.Job, fetch bool) (tip git.Hash, document git.Object, err error) {
	if fetch {
		if err := fetchAgain(ctx, j); err != nil {
			return "", document, job.Say(job.Paused, "origin cannot be reached, to see how %s stands now: %v", j.Integration.Branch, err).Err()
		}
	}
	there, here := remote+j.Integration.Branch, local+j.Integration.Branch
	path := pick.If(j.InGit, j.Path, "") // a plan may lie outside the repository
	found, err := j.Repo.Objects(ctx, there, there+":"+path, here, here+":"+path)
	if err != nil {
		return "", document, err
	}
	if found[0].Hash == "" {
		found = found[2:]
	}
	return found[0].Hash, found[1], nil
}

func fetchAgain(ctx context.Context, j *job.Job) error {
	if has, err := hasOrigin(ctx, j.Repo); err != nil || !has {
		return err
	}
	return j.Repo.Fetch(ctx, j.Integration.Branch+"*")
}
