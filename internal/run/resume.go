package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"makegood/internal/branch"
	"makegood/internal/checkout"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
)

// Resume clears every halt that may be cleared, and returns why the others stay. If none may, it changes nothing.
// With recovering, spent budgets and red checks are taken for artifacts, and looked at again.
func Resume(ctx context.Context, r *record.Run, how Launch, recovering bool) (refusals []string, going bool, err error) {
	entries, err := r.Entries()
	if err = cmp.Or(err, checkFree(r)); err != nil {
		return nil, false, err
	}
	freshness := branch.CheckedOut
	if r.Mode != job.Here {
		freshness = branch.Fetched
		how.Overrides.Flags["integration-branch"] = []string{r.Integration}
	}
	on, err := branch.Locate(ctx, r.Repo, how.Overrides, freshness)
	if err != nil {
		return nil, false, err
	}
	s := resumption{r, on, recovering, how.Overrides.File}
	var resumed []*record.Entry
	held := map[string]bool{}
	for _, e := range entries {
		refusal, err := s.refusal(ctx, e)
		switch {
		case err != nil:
			return nil, false, err
		case refusal != "":
			refusals = append(refusals, "refuse-to-resume: "+refusal)
			held[e.Slug] = true
		case held[e.After]:
			held[e.Slug] = true
		case !e.Complete():
			resumed = append(resumed, e)
		}
	}
	if len(resumed) == 0 && (len(held) > 0 || r.State != record.Running) {
		return refusals, false, nil
	}
	// From here on a crash leaves a run that is known to be interrupted.
	if err := launch(ctx, r, on, how); err != nil {
		return nil, false, err
	}
	for _, e := range resumed {
		if err := s.reopen(ctx, e); err != nil {
			return nil, false, err
		}
	}
	return refusals, true, nil
}

type resumption struct {
	*record.Run
	on           branch.Integration
	recovering   bool
	settingsFile string
}

func (s resumption) refusal(ctx context.Context, e *record.Entry) (string, error) {
	if unheeded := s.unheededSettings(ctx, e); unheeded != "" || s.allowsMore(e) {
		return unheeded, nil
	}
	recoverIt := s.GoOn("implement RECOVER=1")
	if record.PolicyOf(e.Cause).Way == record.RecoverOnly && !s.recovering {
		return fmt.Sprintf("%s: %s is not retried unless you say that it was an artifact: %s", e.Cause, e.Slug, recoverIt), nil
	}
	if e.Cause != job.Structural && (e.Cause != job.VerifyUnobservable || s.recovering) {
		return "", nil
	}
	if tip, err := s.Repo.Tip(ctx, e.Branch); err != nil || s.recovering && tip != e.Head && !e.Rejected { // a person has worked on it
		return "", err
	}
	built, err := s.Job(e)
	if err != nil {
		return "", err
	}
	now, err := s.document(ctx, e)
	switch {
	case err != nil:
		return "", err
	case e.Cause == job.Structural && now.Text == built.Text:
		return fmt.Sprintf("resume-blocked-tdd-unrevised: %s on %s is as it was; revise it and merge that first", e.Path, s.on.Name()), nil
	case e.Cause == job.VerifyUnobservable && now.Verification == built.Verification:
		return fmt.Sprintf("resume-blocked-verify-plan-unrevised: the verification plan of %s on %s is as it was; "+
			"revise it and merge that, or look again with %s", e.Path, s.on.Name(), recoverIt), nil
	}
	return "", nil
}

// document is the job's document as it would be read now.
func (s resumption) document(ctx context.Context, e *record.Entry) (doc.Document, error) {
	file, err := s.Repo.File(ctx, s.on.Commit, e.Path)
	if err == nil && file.Hash == "" { // the build brought it along from the checkout
		file.Data, err = os.ReadFile(filepath.Join(s.Repo.Dir, e.Path))
	}
	if err != nil {
		return doc.Document{}, err
	}
	return doc.Parse(e.Path, file.Data)
}

// reopen clears the job's halt, and points it at the integration branch as that is now.
func (s resumption) reopen(ctx context.Context, e *record.Entry) error {
	j, err := s.Job(e)
	if err != nil {
		return err
	}
	// A flip that was made and not recorded is still a flip; merging on top of it would undo the proof.
	if e.Flip == "" && j.Judged != "" && len(e.OpenFindings) == 0 && branch.Deliverable(ctx, j) {
		e.Flip = branch.FlipOn(ctx, j)
	}
	if outdated, err := s.outdated(ctx, e, j); err != nil {
		return err
	} else if outdated {
		e.Flip, e.Published = "", false
	}
	stale := []string{s.Path(e.Slug, "halt.json"), j.StopFile(), j.NoticeFile()}
	if e.Flip == "" {
		stale = append(stale, s.bringUpToDate(ctx, e, j)...)
	}
	for _, path := range stale {
		err = errors.Join(err, os.RemoveAll(path))
	}
	e.Halt, e.Decided, e.Running = record.Halt{}, "", nil
	e.Status = pick.If(e.Flip != "", record.Done, record.Pending)
	return cmp.Or(err, s.Write(e), s.restoreTargets(e))
}

// outdated reports whether a flip that is still to be shipped lacks what the integration branch has gained. It is then judged again.
func (s resumption) outdated(ctx context.Context, e *record.Entry, j *job.Job) (bool, error) {
	if e.Flip == "" || !e.Ship {
		return false, nil
	}
	current, err := s.Repo.Contains(ctx, e.Flip, s.on.Commit)
	if err != nil || current {
		return false, err
	}
	merged, err := branch.Landed(ctx, s.Repo, s.on.Commit, j.Document)
	if err == nil && !merged {
		e.Revision = &job.Revision{Of: git.Ref{Branch: e.Branch, Commit: e.Flip}} // which undoes the ticks
	}
	return !merged, err
}

// bringUpToDate returns the files that no longer hold for a job that is not done.
func (s resumption) bringUpToDate(ctx context.Context, e *record.Entry, j *job.Job) (stale []string) {
	if s.Mode != job.Here {
		e.Integration = s.on.Ref
	}
	if e.Built && e.InGit && e.Revision == nil {
		now, _ := s.document(ctx, e) // one that cannot be read is reported when the job is opened
		if len(now.Steps) > e.Steps {
			e.Built, e.Announced = false, nil
		}
	}
	files, _ := os.ReadDir(s.GatesDir(e)) // none until a gate has judged it
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.Size() == 0 { // emptied by a power cut, or the mark that all had passed
			stale = append(stale, filepath.Join(s.GatesDir(e), file.Name()))
		}
	}
	if e.Cause == job.Structural && e.SavedRework() != "" { // it is about to be put back, or made again for a new design
		e.SetSpent(max(e.Spent()-1, 0))
	}
	if s.recovering || e.Cause == job.RedBase {
		stale = append(stale, checkout.CacheOf(s.Dir))
	}
	if !s.recovering {
		return stale
	}
	mendedByHand := len(e.OpenFindings) > 0 && !e.Unmerged && !e.Requested // they may have been, which only a review can tell
	for gate, verdict := range j.Verdicts {
		if verdict.Status == job.Fail || mendedByHand && verdict.Subject != "" {
			stale = append(stale, filepath.Join(s.GatesDir(e), string(gate)+".json"))
		}
	}
	if mendedByHand {
		e.Fixed = append(e.Fixed, e.OpenFindings...)
		e.OpenFindings = nil
	}
	forgive(e)
	return stale
}

// A crash between writing an entry and its verdict file must not make an agent repeat finished work.
func (s resumption) restoreTargets(e *record.Entry) (err error) {
	for _, stage := range e.Made {
		if path := s.Path(e.Slug, string(stage)+".json"); !disk.Exists(path) {
			err = errors.Join(err, disk.WriteJSON(path, new(job.Say(job.Pass, "found done on resuming"))))
		}
	}
	return err
}

func forgive(e *record.Entry) {
	e.SetSpent(0)
	for i := range e.Blocks {
		e.Blocks[i].Forgiven = true
	}
	if e.LastReview != nil && e.LastReview.Status == job.Fail {
		again := e.LastReview.Copy()
		again.Subject = ""
		e.LastReview = &again
		e.Fixed = append(e.Fixed, again.Halting()...)
	}
}
