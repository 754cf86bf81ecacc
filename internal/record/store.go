package record

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Event is one line of events.jsonl: a stage that ended.
type Event struct {
	Slug    string     `json:"slug"`
	Stage   job.Stage  `json:"stage"`
	Step    int        `json:"step,omitempty"`
	Status  job.Status `json:"status"`
	Started float64    `json:"started_at"`
	Seconds float64    `json:"seconds"`
}

// Events reads the run's log of stages.
func (r *Run) Events() ([]Event, error) { return disk.ReadLog[Event](r.Path("events.jsonl")) }

// Friction is one line of friction.jsonl.
type Friction struct {
	At    int64     `json:"at"`
	Slug  string    `json:"slug"`
	Stage job.Stage `json:"step"`
	job.Friction
}

// Frictions reads what the run's agents said slowed them down.
func (r *Run) Frictions() ([]Friction, error) {
	return disk.ReadLog[Friction](r.Path("friction.jsonl"))
}

// Store takes a job's new verdicts into the record. The entry is written
// first: once a verdict's file exists, make will not ask for it again.
func (r *Run) Store(ctx context.Context, j *job.Job) error {
	fresh := slices.DeleteFunc(j.Stages(), func(stage job.Stage) bool { return slices.Contains(j.Recorded, stage) })
	if len(fresh) == 0 {
		return nil
	}
	_, err := r.update(ctx, j.Slug, func(e *Entry) error {
		if j.Step != nil {
			return r.foldStep(ctx, e, j)
		}
		for _, stage := range fresh {
			if err := r.fold(ctx, e, j, stage); err != nil {
				return err
			}
		}
		return nil
	})
	for _, stage := range fresh {
		verdict := j.Verdicts[stage]
		event := Event{Slug: j.Slug, Stage: stage, Status: verdict.Status, Started: verdict.Started, Seconds: verdict.Seconds}
		if j.Step != nil {
			event.Step = j.Step.Last
		}
		if path := r.verdictPath(j, stage); err == nil && path != "" {
			err = pick.If(paidFor(verdict) && j.Step == nil, disk.WriteJSON, disk.WriteLightly)(path, verdict)
		}
		if err == nil {
			err = disk.Append(r.Path("events.jsonl"), event)
		}
		for _, friction := range verdict.Friction {
			err = cmp.Or(err, disk.Append(r.Path("friction.jsonl"), Friction{time.Now().Unix(), j.Slug, stage, friction}))
		}
	}
	j.Recorded = j.Stages()
	return err
}

func paidFor(verdict *job.Verdict) bool { return verdict.Spend != job.Spend{} }

// verdictPath is "" for a verdict that must not satisfy make.
func (r *Run) verdictPath(j *job.Job, stage job.Stage) string {
	switch verdict, file := j.Verdicts[stage], string(stage)+".json"; {
	case stage == job.Claim && verdict.Status == job.Skip: // there is nothing to do
		return r.Path(j.Slug, string(job.Post)+".json")
	case j.Step != nil:
		return r.Path(j.Slug, "steps", job.Range(j.Base, j.Head), file)
	case stage.IsGate() && (verdict.Status.OK() || verdict.Reworkable()):
		return r.Path(j.Slug, job.Range(j.Base, j.Head), file)
	case slices.Contains([]job.Stage{job.Rework, job.ReworkScope, job.Discard, job.Committed}, stage), !verdict.Status.OK(), stage.Writes() && !j.Outcome().OK():
		return ""
	default:
		return r.Path(j.Slug, file)
	}
}

// A builder halts itself over a step. Steps that it left unjudged have nobody else to do it.
func (r *Run) foldStep(ctx context.Context, e *Entry, j *job.Job) error {
	for _, stage := range j.Stages() {
		e.log(fmt.Sprint("step-", j.Step.First), stage, j.Verdicts[stage].Findings)
	}
	e.NoteStep(j)
	stopper := j.Stopper()
	switch {
	case e.Announced == nil:
		e.Waivers, e.Authors = j.Waivers, j.Authors
	case stopper == nil || stopper.Reworkable():
		e.Announced, e.OpenFindings = nil, append(e.OpenFindings, j.Halting()...)
	default:
		return r.halt(ctx, e, job.StepReview, stopper.Copy())
	}
	return nil
}

func (r *Run) fold(ctx context.Context, e *Entry, j *job.Job, stage job.Stage) error {
	verdict, was := j.Verdicts[stage], e.rangeName()
	switch stage {
	case job.Open, job.Sync:
		if err := r.foldOpen(e, j, verdict); err != nil {
			return err
		}
	case job.Claim, job.Post:
		if err := r.foldTicket(e, j, stage, verdict); err != nil {
			return err
		}
	case job.Build:
		// A judgment that ended just as the builder stopped is in the record and not in the job.
		cleared, blocks := slices.MaxFunc([][]job.Cleared{j.Cleared, e.Cleared}, longer), slices.MaxFunc([][]job.Block{j.Blocks, e.Blocks}, longer)
		e.Progress, e.Cleared, e.Blocks = j.Progress, cleared, blocks
		if e.log("self-review", stage, verdict.Findings); verdict.Status.OK() {
			e.Head = j.Head
		}
	case job.Rework, job.ReworkScope, job.Discard:
		foldRework(e, j, stage, verdict)
	case job.Committed:
		if e.Attempt != nil {
			foldRework(e, j, stage, verdict)
		}
		if verdict.Status.OK() {
			e.Head, e.Built, e.Authors, e.Handoff, e.PackageScope = j.Head, true, j.Authors, j.Handoff, j.PackageScope
		}
	case job.Criteria, job.Investigate, job.Challenge, job.Plan:
		e.Handoff = j.Handoff
	case job.Evaluate:
		if e.log("review", stage, verdict.Findings); verdict.Scores != nil {
			e.Scores = append(e.Scores, *verdict.Scores)
		}
		e.Shared = append(e.Shared, slices.DeleteFunc(slices.Clone(verdict.Learnt), func(l string) bool { return slices.Contains(e.Shared, l) })...)
	case job.Ship:
		e.Shipped = verdict.Status == job.Pass
	case job.Flip:
		if verdict.Status.OK() {
			e.Flip, e.Status, e.Stage = j.Flip, Done, ""
		}
	case job.Publish:
		if e.PullRequest = cmp.Or(j.PullRequest, e.PullRequest); verdict.Status.OK() {
			e.Published, e.Stage = true, ""
		}
	case job.Review, job.TestReview:
		if stage == job.TestReview && e.Recipe == job.DocumentRecipe { // it adds to the review, and does not replace it
			e.log("review", stage, verdict.Findings)
			break
		}
		if e.log("review", stage, verdict.Findings); verdict.Subject != "" && verdict.Cause == "" {
			e.LastReview, e.Fixed = verdict, nil
		}
	}
	if e.rangeName() != was {
		e.Passed = nil
	}
	if verdict.Status.OK() && stage.IsGate() && !slices.Contains(e.Passed, stage) {
		e.Passed = append(e.Passed, stage)
	}
	if verdict.Status.OK() && e.Question != "" {
		return r.halt(ctx, e, stage, job.Say(job.Paused, "%s", e.Question).Because(job.Question))
	}
	if verdict.Status.OK() || stage.IsGate() && verdict.Reworkable() {
		return nil
	}
	return r.halt(ctx, e, stage, verdict.Copy())
}

func longer[T any](a, b []T) int { return len(a) - len(b) }

func (r *Run) foldOpen(e *Entry, j *job.Job, verdict *job.Verdict) error {
	if !verdict.Status.OK() && j.Base == "" {
		return nil
	}
	e.Place, e.Attempt, e.OpenFindings, e.Unmerged = j.Place, j.Attempt, j.OpenFindings, j.Unmerged
	e.Title, e.Steps = j.Title, len(j.Steps)
	var kept doc.Document
	if disk.ReadJSON(r.documentPath(e.Slug), &kept) == nil && kept.Text == j.Text {
		return nil
	}
	return disk.WriteJSON(r.documentPath(e.Slug), j.Document)
}

func foldRework(e *Entry, j *job.Job, stage job.Stage, verdict *job.Verdict) {
	if e.Attempt == nil || len(e.Reworks) == 0 {
		return
	}
	attempt := &e.Reworks[len(e.Reworks)-1]
	end := func(outcome string) {
		attempt.Outcome, attempt.Head, attempt.FinishedAt = outcome, j.Head, time.Now().Unix()
	}
	switch {
	case stage == job.Rework:
		attempt.Model, attempt.USD = cmp.Or(verdict.Spend.Model, attempt.Model), attempt.USD+verdict.Spend.USD
		attempt.Tokens, e.Authors = attempt.Tokens+verdict.Spend.Input+verdict.Spend.Output, j.Authors
		if gaveUp := verdict.Status == job.Fail || verdict.Cause == job.DesignBlocker; gaveUp {
			// What an agent committed before it gave up has met no scope gate, so it is taken off like a rejected attempt.
			if end("halted"); e.Checkpoint == "" {
				e.Rejected = true
			} else {
				e.Attempt = nil
			}
		}
	case stage == job.Discard && verdict.Status.OK():
		e.Head, e.Attempt, e.Rejected = j.Head, nil, false
	case stage == job.Discard, stage == job.Committed && !verdict.Status.OK():
	case verdict.Status == job.Fail:
		// An attempt that was merely too large never shipped, so it is not held against the budget.
		if end("rejected:" + string(verdict.Cause)); len(verdict.Undeclared) == 0 {
			e.spend(e.spent() - 1)
		}
		e.Rejected = true
	case verdict.Status == job.Skip:
		end("empty-diff")
		e.Attempt = nil
	case verdict.Status == job.Pass:
		end("shipped")
		for i, logged := range e.Findings {
			if slices.ContainsFunc(e.Attempt.Findings, func(f job.Finding) bool { return f.Summary == logged.Summary }) {
				e.Findings[i].AddressedBy = j.Head
			}
		}
		e.Fixed = append(e.Fixed, e.Attempt.Findings...)
		if e.Head, e.Waivers, e.Unmerged, e.Attempt = j.Head, j.Waivers, j.Unmerged, nil; !e.Unmerged {
			e.OpenFindings = nil
		}
	}
}
