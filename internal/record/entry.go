package record

import (
	"cmp"
	"slices"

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

	Passed   []job.Stage    `json:"gates_completed,omitempty"` // on the current head
	Attempt  *job.Attempt   `json:"attempt,omitempty"`
	Rejected bool           `json:"attempt_rejected,omitempty"`
	Attempts map[string]int `json:"rework_attempts,omitempty"`
	Reworks  []Rework       `json:"rework_log,omitempty"`
	Findings []Logged       `json:"findings,omitempty"`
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

// Rework is one attempt.
type Rework struct {
	Attempt    int      `json:"attempt"`
	Gate       string   `json:"gate"`
	Model      string   `json:"model,omitempty"`
	Tokens     int      `json:"token_spend"`
	USD        float64  `json:"usd"`
	StartedAt  int64    `json:"started_at"`
	FinishedAt int64    `json:"finished_at,omitempty"`
	Finding    string   `json:"finding_ref"`
	Blockers   int      `json:"blockers"`
	Head       git.Hash `json:"head_sha,omitempty"`
	Outcome    string   `json:"outcome,omitempty"` // shipped, empty-diff, halted or rejected:<cause>
}

// Logged is a finding with the review that raised it.
type Logged struct {
	job.Finding
	Pass        string   `json:"pass_id"`
	AddressedBy git.Hash `json:"addressed_by_sha,omitempty"`
}

// All reworks of a design document share one budget, kept under this key.
const budgetKey = "review:1"

// A plan has a budget for each checkpoint.
func (e *Entry) budget() string { return cmp.Or(string(e.Checkpoint), budgetKey) }

func (e *Entry) spent() int { return e.Attempts[e.budget()] }

func (e *Entry) spend(attempts int) {
	if e.Attempts == nil {
		e.Attempts = map[string]int{}
	}
	e.Attempts[e.budget()] = attempts
}

func (e *Entry) rangeName() string { return job.Range(e.Base, e.Head) }

// Complete reports whether nothing is left to do for the job.
func (e *Entry) Complete() bool {
	return e.Status == Done && e.Published && e.Shipped == e.Ship && !e.follows()
}

func (e *Entry) enter(stage job.Stage) {
	switch e.Stage = stage; {
	case e.Flip != "":
	case stage == job.Review || stage == job.Evaluate || stage == job.Flip:
		e.Status = Reviewing
	case stage.IsGate():
		e.Status = Verifying
	default:
		e.Status = Building
	}
}

func (e *Entry) log(pass string, source job.Stage, findings []job.Finding) {
	for _, f := range findings {
		f.Source = source
		if !slices.ContainsFunc(e.Findings, func(l Logged) bool { return l.Pass == pass && l.Summary == f.Summary && l.Region == f.Region }) {
			e.Findings = append(e.Findings, Logged{Finding: f, Pass: pass})
		}
	}
}
