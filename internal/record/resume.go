package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Offer is a job that an ended run could go on with.
type Offer struct {
	Slug  string    `json:"slug"`
	Stage job.Stage `json:"stage"`
	Cause job.Cause `json:"cause"`
	Way   Way       `json:"way"`
}

// Gate is the stage under the name that throughline's scripts know it by.
func (o Offer) Gate() string {
	switch o.Stage {
	case job.Checks, job.Scope:
		return "verify"
	case job.Verify:
		return "verify-runtime"
	case job.Rework, job.ReworkScope, job.Discard:
		return string(job.Review)
	case "", job.Open, job.Baseline, job.StepReview, job.Sync:
		return string(job.Build)
	default:
		return string(o.Stage)
	}
}

func (o Offer) String() string {
	line := fmt.Sprintf("slug=%s gate=%s cause=%s", o.Slug, o.Gate(), o.Cause)
	if o.Way != Unpause {
		line += " resumable=" + string(o.Way)
	}
	return line
}

// UnderWay is the stage that the job waits for. Verification and review run together, and the last begun may end first.
func (e *Entry) UnderWay() job.Stage {
	other, paired := map[job.Stage]job.Stage{job.Review: job.Verify, job.Verify: job.Review}[e.Stage]
	if paired && e.Recipe == job.DocumentRecipe && slices.Contains(e.Passed, e.Stage) && !slices.Contains(e.Passed, other) {
		return other
	}
	return e.Stage
}

// Offers lists what a plain run would pay for again. dead says that no process of the run is left.
func (r *Run) Offers(entries []*Entry, dead bool) (offers []Offer) {
	unclean := dead && r.State == Running
	for _, e := range entries {
		if way := policyOf(e.Cause).way; e.Halted() && way != Unoffered {
			offers = append(offers, Offer{e.Slug, e.Stage, e.Cause, way})
		} else if !e.Halted() && unclean && e.Status.Active() {
			offers = append(offers, Offer{e.Slug, e.UnderWay(), job.UncleanExit, Orphaned})
		}
	}
	for _, e := range entries { // it died between two jobs, or before a pull request
		if len(offers) == 0 && unclean && !e.Halted() && !e.Complete() {
			offers = append(offers, Offer{e.Slug, pick.If(e.Status == Done, job.Publish, job.Build), job.UncleanExit, Orphaned})
		}
	}
	return offers
}

// Resumption is a request to go on with a run.
type Resumption struct {
	Recover   bool // take spent budgets and red checks for artifacts, and look again
	Overrides config.Overrides
	Make      string
}

// Resume clears every halt that may be cleared, and returns why the others stay. If none may, it changes nothing.
func (r *Run) Resume(ctx context.Context, how Resumption) (refusals []string, going bool, err error) {
	entries, err := r.Entries()
	if err != nil {
		return nil, false, err
	}
	freshness := branch.CheckedOut
	if r.Mode != job.Here {
		freshness, how.Overrides.Flags["integration-branch"] = branch.Fetched, []string{r.Integration}
	}
	integration, err := branch.Locate(ctx, r.Repo, how.Overrides, freshness)
	if err != nil {
		return nil, false, err
	}
	var resumed []*Entry
	held := map[string]bool{}
	for _, e := range entries {
		refusal, err := r.refusal(ctx, e, integration, how.Recover)
		switch {
		case err != nil:
			return nil, false, err
		case refusal != "":
			refusals, held[e.Slug] = append(refusals, "refuse-to-resume: "+refusal), true
		case held[e.After]:
			held[e.Slug] = true
		case !e.Complete():
			resumed = append(resumed, e)
		}
	}
	if len(resumed) == 0 && (len(held) > 0 || r.State != Running) {
		return refusals, false, nil
	}
	// From here on a crash leaves a run that is known to be interrupted.
	if err := r.launch(ctx, integration.Settings, how.Overrides, how.Make); err != nil {
		return nil, false, err
	}
	for _, e := range resumed {
		if e.Flip == "" && r.Mode != job.Here {
			e.Integration = integration.Ref
		}
		if err := r.reopen(ctx, e, how.Recover); err != nil {
			return nil, false, err
		}
	}
	return refusals, true, nil
}

func (r *Run) refusal(ctx context.Context, e *Entry, integration branch.Integration, recovering bool) (string, error) {
	if policyOf(e.Cause).way == RecoverOnly && !recovering {
		return fmt.Sprintf("%s: %s is not retried unless you say that it was an artifact: %s", e.Cause, e.Slug, r.Command("implement RECOVER=1")), nil
	}
	if e.Cause != job.Structural && (e.Cause != job.VerifyUnobservable || recovering) {
		return "", nil
	}
	built, err := r.Job(e)
	if err != nil {
		return "", err
	}
	now, err := r.documentOn(ctx, integration.Commit, e)
	switch {
	case err != nil:
		return "", err
	case e.Cause == job.Structural && now.Text == built.Text:
		return fmt.Sprintf("resume-blocked-tdd-unrevised: %s on %s is as it was; revise it and merge that first", e.Path, integration.Branch), nil
	case e.Cause == job.VerifyUnobservable && now.Verification == built.Verification:
		return fmt.Sprintf("resume-blocked-verify-plan-unrevised: the verification plan of %s on %s is as it was; revise it and merge that, or look again with %s",
			e.Path, integration.Branch, r.Command("implement RECOVER=1")), nil
	}
	return "", nil
}

// documentOn is the job's document as it would be read now.
func (r *Run) documentOn(ctx context.Context, commit git.Hash, e *Entry) (doc.Document, error) {
	file, err := r.Repo.File(ctx, commit, e.Path)
	if err == nil && file.Hash == "" { // the build brought it along from the checkout
		file.Data, err = os.ReadFile(filepath.Join(r.Repo.Dir, e.Path))
	}
	if err != nil {
		return doc.Document{}, err
	}
	return doc.Parse(e.Path, file.Data)
}

// reopen removes the files that say a job's base is current, so that make brings it up to date.
func (r *Run) reopen(ctx context.Context, e *Entry, recovering bool) error {
	j, err := r.Job(e)
	if err != nil {
		return err
	}
	stale := []string{r.Path(e.Slug, "halt.json"), j.StopFile(), j.NoticeFile()}
	if e.Flip == "" {
		// A flip that was made and not recorded is still a flip; merging on top of it would undo the proof.
		if r.judged(e) && len(e.OpenFindings) == 0 {
			e.Flip = branch.FlipOn(ctx, j)
		}
		if e.Flip == "" {
			stale = append(stale, r.Path(e.Slug, "open.json"), r.Path(e.Slug, "baseline.json"), r.Path(e.Slug, "sync.json"))
		}
	}
	if e.Built && e.Flip == "" && e.Recipe == job.DocumentRecipe {
		// One that cannot be read is reported when the job is opened.
		if now, _ := r.documentOn(ctx, e.Integration.Commit, e); len(now.Steps) > e.Steps {
			e.Built, e.Announced, stale = false, nil, append(stale, r.Path(e.Slug, "build.json"))
		}
	}
	verdicts, _ := os.ReadDir(r.Path(e.Slug, e.rangeName())) // none until a gate has judged it
	for _, file := range verdicts {
		if info, err := file.Info(); err == nil && info.Size() == 0 { // emptied by a power cut, or the mark that all had passed
			stale = append(stale, r.Path(e.Slug, e.rangeName(), file.Name()))
		}
	}
	if e.Cause == job.RedBase {
		stale = append(stale, checkout.CacheOf(r.Dir))
	}
	if recovering && e.Flip == "" {
		stale = append(stale, checkout.CacheOf(r.Dir))
		for _, stage := range j.Stages() {
			if j.Verdicts[stage].Status == job.Fail {
				stale = append(stale, r.verdictPath(j, stage))
			}
		}
		if len(e.OpenFindings) > 0 && !e.Unmerged { // they may have been mended by hand, which only a review can tell
			e.Fixed, e.OpenFindings = append(e.Fixed, e.OpenFindings...), nil
			stale = append(stale, r.Path(e.Slug, e.rangeName(), "review.json"))
		}
		e.forgive()
	}
	for _, path := range stale {
		err = errors.Join(err, os.RemoveAll(path))
	}
	e.Halt, e.Decided, e.Status = Halt{}, "", pick.If(e.Flip != "", Done, Pending)
	return cmp.Or(err, r.write(e), r.restoreTargets(e))
}

// A crash between writing an entry and its verdict file must not make an agent repeat finished work.
func (r *Run) restoreTargets(e *Entry) (err error) {
	for stage, reached := range map[job.Stage]bool{job.Build: e.Built, job.Flip: e.Flip != "", job.Publish: e.Published} {
		if path := r.Path(e.Slug, string(stage)+".json"); reached && !disk.Exists(path) {
			err = errors.Join(err, disk.WriteJSON(path, new(job.Say(job.Pass, "found done on resuming"))))
		}
	}
	return err
}

func (e *Entry) forgive() {
	e.spend(0)
	for i := range e.Blocks {
		e.Blocks[i].Forgiven = true
	}
	if e.LastReview != nil && e.LastReview.Status == job.Fail {
		again := e.LastReview.Copy()
		again.Subject, e.LastReview, e.Fixed = "", &again, append(e.Fixed, again.Halting()...)
	}
}

// Choices tells a user who gave no instruction what they can type.
func (r *Run) Choices(offers []Offer) string {
	var out strings.Builder
	resumable, recoverable := false, false
	for _, offer := range offers {
		resumable, recoverable = resumable || offer.Way != RecoverOnly, recoverable || offer.Way == RecoverOnly || offer.Cause == job.VerifyUnobservable
	}
	if resumable {
		out.WriteString("\n  " + r.Command("implement RESUME=1") + "   to go on where it stopped")
	}
	if recoverable {
		out.WriteString("\n  " + r.Command("implement RECOVER=1") + "  if the halt was a flake or is mended: new budget, and the gates look again")
	}
	return text.Plain("one of" + out.String() + "\n  " + r.Command("implement FRESH=1") + "    to start again, keeping its logs and branches")
}
