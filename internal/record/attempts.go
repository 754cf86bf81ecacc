package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
)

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
	Outcome    Outcome  `json:"outcome,omitempty"`
}

// Outcome is how an attempt ended. One that left its scope has "rejected:" and the cause.
type Outcome string

// The outcomes.
const (
	Kept      Outcome = "shipped"
	EmptyDiff Outcome = "empty-diff"
	GaveUp    Outcome = "halted"
	Asked     Outcome = "asked" // it changed nothing because it needed the user, and so does not count
	rejected  Outcome = "rejected:"
)

// All reworks of a design document share one budget, kept under this key.
const budgetKey = "review:1"

// A plan has a budget for each checkpoint.
func (e *Entry) budget() string { return cmp.Or(string(e.Checkpoint), budgetKey) }

// Spent is how many attempts count against the budget at hand.
func (e *Entry) Spent() int { return e.Attempts[e.budget()] }

// SetSpent changes that number.
func (e *Entry) SetSpent(attempts int) {
	if e.Attempts == nil {
		e.Attempts = map[string]int{}
	}
	e.Attempts[e.budget()] = attempts
}

// SavedRework is the last attempt's commit, if that was taken off the branch only for its scope.
func (e *Entry) SavedRework() git.Hash {
	if n := len(e.Reworks); n > 0 && strings.HasPrefix(string(e.Reworks[n-1].Outcome), string(rejected)) {
		return e.Reworks[n-1].Head
	}
	return ""
}

// openAttempt charges the attempt before it is made.
func (r *Run) openAttempt(e *Entry, j *job.Job) error {
	j.Fixing = true
	if e.Attempt != nil {
		return nil
	}
	findings := append(j.Halting(), e.OpenFindings...)
	if len(findings) == 0 {
		return fault.Input("run-state decide says what comes next", "%s has no finding to rework", e.Slug)
	}
	e.Attempt = &job.Attempt{Number: len(e.Reworks) + 1, From: e.Head, Findings: findings, Saved: e.SavedRework()}
	e.Reworks = append(e.Reworks, Rework{
		Attempt: e.Attempt.Number, Gate: string(findings[0].Source), Finding: findings[0].Summary,
		Blockers: blockers(j), StartedAt: time.Now().Unix(),
	})
	e.SetSpent(e.Spent() + 1)
	j.Attempt = e.Attempt
	return r.Write(e)
}

// blockers counts each failing test as one, where the runner names them.
func blockers(j *job.Job) int {
	count := len(j.OpenFindings)
	for _, verdict := range j.Verdicts {
		if verdict.Status == job.Fail {
			count += len(verdict.Halting()) + max(len(verdict.Failing)-1, 0)
		}
	}
	return count
}

// foldAttempt follows an attempt: an agent's work, then the commit or the gate that closes it, or the move that takes it back.
func (e *Entry) foldAttempt(j *job.Job, stage job.Stage) {
	if e.Attempt == nil || len(e.Reworks) == 0 {
		return
	}
	switch verdict := j.Verdicts[stage]; {
	case verdict.Kind == job.Move:
		if verdict.Status.OK() {
			e.Head, e.Attempt, e.Rejected = j.Head, nil, false
		}
	case e.Requested:
		e.noteWork(j, verdict)
		if verdict.Status.OK() { // no gate bounds it, and it costs the findings' budget nothing
			e.takeProgress(j)
			e.keepAttempt(j)
			e.Requested = false
			e.SetSpent(0)
		}
	case stage == j.Stage:
		e.noteWork(j, verdict)
	case verdict.Kind == job.Gate && verdict.Status == job.Fail:
		e.endAttempt(j, rejected+Outcome(verdict.Cause))
		e.Rejected = true
		if len(verdict.Undeclared) == 0 { // one that was merely too large is not held against the budget
			e.SetSpent(e.Spent() - 1)
		}
	case verdict.Status == job.Skip:
		e.takeProgress(j)
		e.endAttempt(j, EmptyDiff)
		e.Attempt = nil
	case verdict.Status == job.Pass:
		e.takeProgress(j)
		e.keepAttempt(j)
	}
}

func (e *Entry) noteWork(j *job.Job, verdict *job.Verdict) {
	attempt := &e.Reworks[len(e.Reworks)-1]
	attempt.Model = cmp.Or(verdict.Spend.Model, attempt.Model)
	attempt.USD += verdict.Spend.USD
	attempt.Tokens += verdict.Spend.Input + verdict.Spend.Output
	e.Authors = j.Authors
	if verdict.Status != job.Fail && verdict.Cause != job.DesignBlocker {
		return
	}
	e.endAttempt(j, GaveUp)
	if e.RunnerCommits {
		e.Attempt = nil
	} else { // what the agent committed has met no scope gate, so it is taken off like a rejected attempt
		e.Rejected = true
	}
}

func (e *Entry) keepAttempt(j *job.Job) {
	e.endAttempt(j, Kept)
	for i, logged := range e.Findings {
		if slices.ContainsFunc(e.Attempt.Findings, func(f job.Finding) bool { return f.Summary == logged.Summary }) {
			e.Findings[i].AddressedBy = j.Head
		}
	}
	e.Fixed = append(e.Fixed, e.Attempt.Findings...)
	e.Attempt = nil
	if !e.Unmerged {
		e.OpenFindings = nil
	}
}

func (e *Entry) endAttempt(j *job.Job, outcome Outcome) {
	attempt := &e.Reworks[len(e.Reworks)-1]
	attempt.Outcome, attempt.Head, attempt.FinishedAt = outcome, j.Head, time.Now().Unix()
}
