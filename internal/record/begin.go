package record

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Job is the entry as a job, without its document's content or its verdicts.
func (e *Entry) Job() *job.Job {
	return &job.Job{Document: doc.Document{Slug: e.Slug, Path: e.Path, Title: e.Title}, Place: e.Place, Progress: e.Progress, Attempt: e.Attempt}
}

func (r *Run) documentPath(slug string) string { return r.Path(slug, "document.json") }

// Job is the entry as a whole job, with every verdict on its current head.
func (r *Run) Job(e *Entry) (*job.Job, error) {
	j := e.Job()
	if err := disk.ReadJSON(r.documentPath(e.Slug), &j.Document); err != nil {
		return nil, fault.New("put the file back, or start again with FRESH=1", "%w", err)
	}
	files, _ := os.ReadDir(r.Path(e.Slug, e.rangeName())) // none until a gate has judged it
	for _, file := range files {
		if stage, isVerdict := strings.CutSuffix(file.Name(), ".json"); isVerdict && stage[0] != '.' {
			if info, err := file.Info(); err == nil && info.Size() == 0 { // a power cut; resuming removes it
				continue
			}
			var verdict job.Verdict
			if err := disk.ReadJSON(r.Path(e.Slug, e.rangeName(), file.Name()), &verdict); err != nil {
				return nil, fault.New("delete that file and resume; the gate will run again", "%w", err)
			}
			j.Add(job.Stage(stage), verdict)
		}
	}
	j.Recorded = j.Stages()
	if r.judged(e) {
		j.Judged = e.rangeName()
	}
	return j, nil
}

// HaltVerdict is the verdict that stopped the job.
func (r *Run) HaltVerdict(e *Entry) job.Verdict {
	var verdict job.Verdict
	if disk.ReadJSON(r.Path(e.Slug, "halt.json"), &verdict) != nil || verdict.Status.OK() {
		verdict = job.Say(job.Blocked, "%s", e.Detail).Because(e.Cause)
	}
	return verdict
}

// Begin notes that a stage is starting, and hands on the jobs to pipe through it.
func (r *Run) Begin(ctx context.Context, slug string, stage job.Stage, hand func(...*job.Job) error) error {
	var handed error
	_, err := r.update(ctx, slug, func(e *Entry) error {
		j, err := r.Job(e)
		if err != nil {
			return err
		}
		if e.Halted() && stage != job.Discard {
			j.Add(e.Stage, r.HaltVerdict(e))
			j.Recorded = j.Stages()
			return hand(j)
		}
		if !e.Halted() {
			e.enter(stage)
		}
		if e.StartedAt == 0 {
			e.StartedAt = time.Now().Unix()
		}
		j, err = r.prepare(e, j, stage)
		jobs := []*job.Job{j}
		switch {
		case err != nil:
		case stage == job.Rework: // the attempt must be charged before it is made
			err = r.write(e)
		case stage == job.Publish && r.Mode.SharesBranch(): // one pull request speaks for all
			jobs, err = r.Jobs()
		}
		if err == nil {
			handed = hand(jobs...) // the stage need not wait for the disk
		}
		return err
	})
	return cmp.Or(err, handed)
}

// Jobs is every job of the run.
func (r *Run) Jobs() (jobs []*job.Job, err error) {
	entries, err := r.Entries()
	for i := 0; i < len(entries) && err == nil; i++ {
		var j *job.Job
		j, err = r.Job(entries[i])
		jobs = append(jobs, j)
	}
	return jobs, err
}

func (r *Run) prepare(e *Entry, j *job.Job, stage job.Stage) (*job.Job, error) {
	switch {
	case stage == job.Rework && e.Attempt == nil:
		e.Attempt = &job.Attempt{Number: len(e.Reworks) + 1, From: e.Head, Findings: append(j.Halting(), e.OpenFindings...)}
		if len(e.Attempt.Findings) == 0 {
			return nil, fault.Input("run-state decide says what comes next", "%s has no finding to rework", e.Slug)
		}
		first := e.Attempt.Findings[0]
		e.Reworks = append(e.Reworks, Rework{Attempt: e.Attempt.Number, Gate: string(first.Source), Finding: first.Summary, Blockers: len(e.Attempt.Findings), StartedAt: time.Now().Unix()})
		e.spend(e.spent() + 1)
		j.Attempt = e.Attempt
	case stage == job.Post:
		oweFailures(j)
	case stage == job.StepReview && e.Announced != nil:
		return j.ForSteps(*e.Announced), nil
	case (stage == job.Open || stage == job.Sync) && e.After != "":
		below, err := r.Entry(e.After)
		if err != nil {
			return nil, err
		}
		j.Predecessor = git.Ref{Branch: below.Branch, Commit: below.Flip}
		if below.Flip == "" && stage == job.Open && r.Pace == job.Ahead && below.Built && !disk.Exists(j.StopFile()) {
			j.Predecessor.Commit = below.Head
		}
	}
	if !stage.IsGate() && stage != job.Flip && stage != job.Publish && stage != job.Ship && stage != job.Post {
		j.Verdicts, j.Recorded = nil, nil // a failed gate must not stop the stages that mend it
	}
	return j, nil
}

// Make creates this file once every gate of the checkpoint has passed on the range.
func (r *Run) judged(e *Entry) bool {
	return disk.Exists(r.Path(e.Slug, e.rangeName(), "judged"+string(e.Checkpoint)))
}
