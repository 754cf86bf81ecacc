package record

import (
	"cmp"
	"time"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Event is one line of events.jsonl: a stage that ended.
type Event struct {
	Slug    string     `json:"slug"`
	Stage   job.Stage  `json:"stage"`
	Kind    job.Kind   `json:"kind,omitempty"`
	Own     bool       `json:"own,omitempty"` // make asked for it by name, and not as part of a fix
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

func (r *Run) log(j *job.Job, stage job.Stage) error {
	verdict := j.Verdicts[stage]
	event := Event{Slug: j.Slug, Stage: stage, Kind: verdict.Kind, Status: verdict.Status, Started: verdict.Started, Seconds: verdict.Seconds}
	if j.Step != nil {
		event.Step = j.Step.Last
	}
	if stage == j.Stage && !j.Fixing {
		event.Own, event.Stage = true, pick.If(verdict.Kind == job.Write, j.Sliced(stage), stage)
	}
	err := disk.Append(r.Path("events.jsonl"), event)
	for _, friction := range verdict.Friction {
		err = cmp.Or(err, disk.Append(r.Path("friction.jsonl"), Friction{time.Now().Unix(), j.Slug, stage, friction}))
	}
	return err
}
