package record

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Store takes a job's new verdicts into the record. The entry is written
// first: once a verdict's file exists, make will not ask for it again.
func (r *Run) Store(ctx context.Context, j *job.Job) error {
	fresh := slices.DeleteFunc(j.Stages(), func(stage job.Stage) bool { return slices.Contains(j.Recorded, stage) })
	if len(fresh) == 0 && j.Outcome().OK() && j.Stage != "" {
		return fault.New("have its tool add one, as gate-checks --as NAME does", "the stage %s gave no verdict", j.Stage)
	}
	if len(fresh) == 0 {
		return nil
	}
	_, err := r.Update(ctx, j.Slug, func(e *Entry) error {
		if j.Step != nil {
			return r.foldStep(ctx, e, j)
		}
		for _, stage := range fresh {
			if err := r.fold(ctx, e, j, stage); err != nil {
				return err
			}
		}
		return r.endStage(ctx, e, j)
	})
	if err != nil {
		return err
	}
	for _, stage := range fresh {
		if err := cmp.Or(r.writeVerdict(j, stage), r.log(j, stage)); err != nil {
			return err
		}
	}
	j.Recorded = j.Stages()
	return nil
}

// writeVerdict writes nothing for a verdict that must not satisfy make.
func (r *Run) writeVerdict(j *job.Job, stage job.Stage) error {
	verdict, file := j.Verdicts[stage], string(stage)+".json"
	write := disk.WriteLightly
	if verdict.Spend != (job.Spend{}) && j.Step == nil { // it would cost money to get it again
		write = disk.WriteJSON
	}
	switch {
	case j.Step != nil:
		return write(r.Path(j.Slug, "steps", job.Range(j.Base, j.Head), file), verdict)
	case j.Fixing:
	case verdict.Kind == job.Gate && (verdict.Status.OK() || verdict.Reworkable()):
		return write(r.Path(j.Slug, job.Range(j.Base, j.Head), file), verdict)
	case stage == j.Stage && j.Outcome().OK():
		return write(r.Path(j.Slug, string(j.Sliced(stage))+".json"), verdict)
	}
	return nil
}

// A builder halts itself over a step. Steps that it left unjudged have nobody else to do it.
func (r *Run) foldStep(ctx context.Context, e *Entry, j *job.Job) error {
	for _, stage := range j.Stages() {
		e.log(fmt.Sprint("step-", j.Step.First), stage, j.Verdicts[stage].Findings)
	}
	e.NoteStep(j)
	stopper := j.Stopper()
	if e.Announced == nil {
		e.Waivers, e.Authors = j.Waivers, j.Authors
		return nil
	}
	e.leave(j.Stage)
	if stopper != nil && !stopper.Reworkable() {
		return r.Halt(ctx, e, j.Stage, stopper.Copy())
	}
	e.Announced = nil
	e.OpenFindings = append(e.OpenFindings, j.Halting()...)
	return nil
}

// fold takes from one verdict, and the job that carries it, what its kind may change.
func (r *Run) fold(ctx context.Context, e *Entry, j *job.Job, stage job.Stage) error {
	verdict, was := j.Verdicts[stage], e.rangeName()
	mendable := false
	switch {
	case j.Fixing:
		e.foldAttempt(j, stage)
	case verdict.Kind == job.Gate:
		e.foldGate(stage, verdict)
		mendable = verdict.Reworkable()
	case verdict.Kind == job.Think:
		e.Handoff = j.Handoff
	case verdict.Kind == job.Write:
		e.log("self-review", stage, verdict.Findings)
		e.takeProgress(j)
	default:
		if err := r.foldMove(e, j, verdict); err != nil {
			return err
		}
	}
	if e.rangeName() != was {
		e.Passed = nil
	}
	if verdict.Status.OK() || mendable {
		return nil
	}
	return r.Halt(ctx, e, stage, verdict.Copy())
}

func (r *Run) endStage(ctx context.Context, e *Entry, j *job.Job) error {
	e.leave(j.Stage)
	if !j.Outcome().OK() {
		return nil
	}
	if own := j.Verdicts[j.Stage]; own != nil && own.Kind != job.Gate && !j.Fixing {
		e.Made = appendNew(e.Made, j.Sliced(j.Stage))
	}
	if e.Question == "" {
		return nil
	}
	return r.Halt(ctx, e, j.Stage, job.Say(job.Paused, "%s", e.Question).Because(job.Question))
}

func (e *Entry) foldGate(stage job.Stage, verdict *job.Verdict) {
	e.log("review", stage, verdict.Findings)
	e.Settled = append(e.Settled, verdict.Settled...)
	e.Shared = appendNew(e.Shared, verdict.Learnt...)
	if verdict.Scores != nil {
		e.Scores = append(e.Scores, *verdict.Scores)
	}
	e.Rulings.Take(verdict.Rulings)
	if verdict.Observed != "" {
		e.LastVerification = verdict
	}
	if verdict.Subject != "" && verdict.Cause == "" {
		e.LastReview, e.Fixed = verdict, nil
	}
	if verdict.Status.OK() {
		e.Passed = appendNew(e.Passed, stage)
	}
}

// takeProgress takes what a stage that writes has done, and its commits only if it succeeded.
func (e *Entry) takeProgress(j *job.Job) {
	// A step's judgment that ended just as the builder stopped is in the record and not in the job.
	cleared, blocks := longer(j.Cleared, e.Cleared), longer(j.Blocks, e.Blocks)
	e.Progress = j.Progress
	e.Cleared, e.Blocks = cleared, blocks
	if j.Outcome().OK() {
		e.Head, e.PackageScope = j.Head, j.PackageScope
	}
}

func (r *Run) foldMove(e *Entry, j *job.Job, verdict *job.Verdict) error {
	if !verdict.Status.OK() && j.Base == "" {
		return nil
	}
	e.Place, e.Attempt = j.Place, j.Attempt
	if verdict.Status.OK() && e.Flip != "" {
		e.Status, e.Stage = Done, ""
		if e.InLabels { // it may be done only with one phase
			e.Next = []string{cmp.Or(verdict.Next, r.Command(fmt.Sprint("implement ISSUE=", e.Ticket.Issue)))}
		}
		return nil
	}
	if verdict.Status.OK() {
		e.OpenFindings, e.Unmerged = j.OpenFindings, j.Unmerged
	}
	e.Title, e.Steps = j.Title, len(j.Steps)
	var kept doc.Document
	if disk.ReadJSON(r.documentPath(e.Slug), &kept) == nil && kept.Text == j.Text {
		return nil
	}
	return disk.WriteJSON(r.documentPath(e.Slug), j.Document)
}

func longer[T any](a, b []T) []T { return pick.If(len(b) > len(a), b, a) }

func appendNew[T comparable](set []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}
