package record

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Beginning is what a make rule says about the stage that it starts.
type Beginning struct {
	Slug      string `arg:"" help:"The job."`
	Target    string `arg:"" help:"The rule's target. One in a folder of verdicts, SLUG/RANGE/NAME.json, is a gate."`
	Slice     int    `placeholder:"N" help:"Build this slice of a plan. From the second on, the target's name ends in -N."`
	Stacked   bool   `help:"Give the job the work of the job below it."`
	Attempt   bool   `help:"Charge an attempt to fix the open findings, unless one is under way."`
	Halted    bool   `help:"Begin even though the job has halted."`
	Steps     bool   `help:"Narrow the job to the steps that were announced and not judged."`
	Findings  bool   `help:"Give the job what its failed gates found, as open findings."`
	Branch    bool   `help:"Print every job that shares this one's branch."`
	Reviewing bool   `help:"Show the job as reviewing."`
}

func (b Beginning) stage() job.Stage {
	name := strings.TrimSuffix(path.Base(b.Target), ".json")
	return job.Stage(strings.TrimSuffix(name, fmt.Sprint("-", b.Slice)))
}

func (b Beginning) isGate() bool { return b.Steps || strings.Count(b.Target, "/") == 2 }

func (b Beginning) status() Status {
	switch {
	case b.Reviewing:
		return Reviewing
	case b.isGate():
		return Verifying
	}
	return Building
}

// Begin notes that a stage is starting, and hands on the jobs to pipe through it.
func (r *Run) Begin(ctx context.Context, b Beginning, hand func(...*job.Job) error) error {
	var handed error
	_, err := r.Update(ctx, b.Slug, func(e *Entry) error {
		j, err := r.Job(e)
		if err != nil {
			return err
		}
		if e.Halted() && !b.Halted {
			j.Add(e.Stage, r.HaltVerdict(e))
			j.Recorded = j.Stages()
			return hand(j)
		}
		e.enter(b.stage(), b.status())
		if !b.isGate() {
			e.Slice, j.Slice = b.Slice, b.Slice
		}
		jobs, err := r.prepare(e, j, b)
		if err == nil {
			handed = hand(jobs...) // the stage need not wait for the disk
		}
		return err
	})
	return cmp.Or(err, handed)
}

func (r *Run) prepare(e *Entry, j *job.Job, b Beginning) (jobs []*job.Job, err error) {
	switch {
	case b.Attempt:
		err = r.openAttempt(e, j)
	case b.Stacked && e.After != "":
		j.Predecessor, err = r.workBelow(e)
	case b.Steps && e.Announced != nil:
		j = j.ForSteps(*e.Announced)
	case b.Findings:
		j.OpenFindings = append(j.OpenFindings, j.Halting()...)
	}
	jobs = []*job.Job{j}
	if b.Branch && r.Mode.SharesBranch() {
		jobs, err = r.Jobs()
	}
	for _, j := range jobs {
		j.Stage = b.stage()
		if !b.isGate() { // a failed gate must not stop the stages that mend or report it
			maps.DeleteFunc(j.Verdicts, func(_ job.Stage, v *job.Verdict) bool { return !v.Status.OK() })
		}
	}
	return jobs, err
}

// workBelow is the predecessor's flip or, ahead, its unjudged build.
func (r *Run) workBelow(e *Entry) (git.Ref, error) {
	below, err := r.Entry(e.After)
	if err != nil {
		return git.Ref{}, err
	}
	if below.Flip == "" && r.Pace == job.Ahead && below.Built && !disk.Exists(e.Job().StopFile()) {
		return git.Ref{Branch: below.Branch, Commit: below.Head}, nil
	}
	return git.Ref{Branch: below.Branch, Commit: below.Flip}, nil
}
