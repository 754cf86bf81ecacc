package record

import (
	"cmp"
	"slices"
	"time"

	"makegood/internal/git"
	"makegood/internal/job"
)

// Status is how one job stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Building  Status = "building"
	Verifying Status = "verifying"
	Reviewing Status = "reviewing"
	Done      Status = "done"
	Failed    Status = "failed"
	Blocked   Status = "blocked"
	Paused    Status = "paused"
)

// Active reports whether a stage was under way when the record was last written.
func (s Status) Active() bool { return s == Building || s == Verifying || s == Reviewing }

// Entry is state.d/<slug>.json: one job's part of the record.
type Entry struct {
	Schema    int       `json:"schema"`
	Slug      string    `json:"slug"`
	Path      string    `json:"path"`
	Title     string    `json:"title"`
	Position  int       `json:"queue_pos"`
	Steps     int       `json:"steps"`
	Status    Status    `json:"status"`
	Stage     job.Stage `json:"stage,omitempty"`
	StartedAt int64     `json:"started_at,omitempty"`
	UpdatedAt int64     `json:"updated_at"`
	job.Place
	job.Progress
	Halt

	Passed   []job.Stage    `json:"gates_completed,omitempty"`  // on the current head
	Made     []job.Stage    `json:"stages_completed,omitempty"` // the other stages that have their file
	Running  []job.Stage    `json:"running,omitempty"`
	Attempt  *job.Attempt   `json:"attempt,omitempty"`
	Rejected bool           `json:"attempt_rejected,omitempty"`
	Attempts map[string]int `json:"rework_attempts,omitempty"`
	Reworks  []Rework       `json:"rework_log,omitempty"`
	Findings []Logged       `json:"findings,omitempty"`
	Settled  []job.Finding  `json:"settled,omitempty"` // minor findings, of this job or one that it revises, that a reviewer saw fixed
	Decided  string         `json:"decided,omitempty"` // what was last decided, and on what
}

// Halt is why a job stopped. It is empty while the job may go on.
type Halt struct {
	Cause       job.Cause `json:"halt_cause,omitempty"`
	PausedCause job.Cause `json:"paused_cause,omitempty"`
	Detail      string    `json:"halt_cause_detail,omitempty"`
	Next        []string  `json:"halt_next_actions,omitempty"`
}

// Halted reports whether the job has stopped short.
func (h Halt) Halted() bool { return h.Cause != "" }

// Logged is a finding with the review that raised it.
type Logged struct {
	job.Finding
	Pass        string   `json:"pass_id"`
	AddressedBy git.Hash `json:"addressed_by_sha,omitempty"`
}

func (e *Entry) rangeName() string { return job.Range(e.Base, e.Head) }

// Complete reports whether nothing is left to do for the job.
func (e *Entry) Complete() bool {
	return e.Status == Done && e.Published && e.Shipped == e.Ship && !e.Follows()
}

// Follows reports whether the run has yet to look for the job's next phase.
func (e *Entry) Follows() bool { return e.InLabels && e.Ticket.Follow }

// UnderWay is the stage that the job waits for. Gates run together, and the last begun may end first.
func (e *Entry) UnderWay() job.Stage {
	if n := len(e.Running); n > 0 && !e.Halted() {
		return e.Running[n-1]
	}
	return e.Stage
}

// StageName is the stage last begun, or a word for a job that has begun none.
func (e *Entry) StageName() job.Stage { return cmp.Or(e.Stage, "start") }

func (e *Entry) enter(stage job.Stage, status Status) {
	if e.StartedAt == 0 {
		e.StartedAt = time.Now().Unix()
	}
	if e.Halted() {
		return
	}
	e.Stage, e.Running = stage, appendNew(e.Running, stage)
	if e.Flip == "" {
		e.Status = status
	}
}

func (e *Entry) leave(stage job.Stage) {
	e.Running = slices.DeleteFunc(e.Running, func(running job.Stage) bool { return running == stage })
}

func (e *Entry) log(pass string, source job.Stage, findings []job.Finding) {
	for _, f := range findings {
		f.Source = source
		e.Settled = slices.DeleteFunc(e.Settled, f.SameAs)
		same := func(l Logged) bool { return l.Pass == pass && l.SameAs(f) }
		if !slices.ContainsFunc(e.Findings, same) {
			e.Findings = append(e.Findings, Logged{Finding: f, Pass: pass})
		}
	}
}
