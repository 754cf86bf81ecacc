package job

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/git"
)

// Stage names a verdict. Gates of your own may add names.
type Stage string

// The stages that makegood brings.
const (
	Open        Stage = "open"
	Baseline    Stage = "baseline"
	Build       Stage = "build"
	Sync        Stage = "sync"
	Rework      Stage = "rework"
	ReworkScope Stage = "rework-scope"
	Discard     Stage = "discard"
	Scope       Stage = "scope"
	Checks      Stage = "checks"
	TestFirst   Stage = "test-first"
	StepReview  Stage = "step-review"
	Verify      Stage = "verify"
	Review      Stage = "review"
	Flip        Stage = "flip"
	Restack     Stage = "restack"
	Publish     Stage = "publish"
)

// The stages of the recipes for plans and tasks.
const (
	Criteria    Stage = "criteria"
	Investigate Stage = "investigate"
	Challenge   Stage = "challenge"
	Plan        Stage = "plan"
	Generate    Stage = "generate"
	Implement   Stage = "implement"
	WriteTests  Stage = "write-tests"
	Refactor    Stage = "refactor"
	Format      Stage = "format"
	Committed   Stage = "commit"
	TestsKept   Stage = "tests-kept"
	TestReview  Stage = "test-review"
	Evaluate    Stage = "evaluate"
	Ship        Stage = "ship"
)

// The stages that begin and end a phase of a ticket.
const (
	Claim Stage = "claim"
	Post  Stage = "post"
)

// This order is for display. What runs when is in the make files.
var shownOrder = []Stage{
	Claim, Open, Baseline, Criteria, Investigate, Challenge, Plan, Generate, Implement, WriteTests, Refactor, Format, Build, Sync, Rework, Committed, ReworkScope, Discard,
	Scope, Checks, "", TestsKept, TestFirst, StepReview, TestReview, Verify, Review, Evaluate,
	Flip, Restack, Publish, Ship, Post,
}

func (s Stage) rank() int {
	if !slices.Contains(shownOrder, s) {
		s = ""
	}
	return slices.Index(shownOrder, s)
}

// IsGate reports whether the stage judges a range of commits, rather than moving the job along.
func (s Stage) IsGate() bool { return s.rank() >= Scope.rank() && s.rank() < Flip.rank() }

// Status is the word of a verdict.
type Status string

// The statuses. Any other word counts as Invalid.
const (
	Pass    Status = "PASS"
	Skip    Status = "SKIP"    // nothing to observe
	Paused  Status = "PAUSED"  // try later
	Blocked Status = "BLOCKED" // could not observe
	Fail    Status = "FAIL"    // observed, and wrong
	Invalid Status = "INVALID" // bad usage or input
)

// OK reports whether the job may go on.
func (s Status) OK() bool { return s == Pass || s == Skip }

// Exit is the exit status of a tool.
func (s Status) Exit() int {
	if code, known := map[Status]int{Pass: 0, Skip: 0, Fail: 1, Blocked: 3, Paused: 75}[s]; known {
		return code
	}
	return 2
}

// Worst picks the status that wins when a pipe carries both.
func Worst(a, b Status) Status {
	order := []int{0, 75, 3, 1, 2}
	if slices.Index(order, b.Exit()) > slices.Index(order, a.Exit()) {
		return b
	}
	return a
}

// Verdict is what one stage found about one range of commits.
type Verdict struct {
	Status  Status   `json:"status"`
	Reason  string   `json:"reason,omitempty"`
	Next    string   `json:"next,omitempty"`  // how to put it right
	Cause   Cause    `json:"cause,omitempty"` // set when no rework can help
	Base    git.Hash `json:"base,omitempty"`
	Head    git.Hash `json:"head,omitempty"`
	Started float64  `json:"started_at,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	Spend   Spend    `json:"spend,omitzero"`

	Evidence   []Evidence  `json:"evidence,omitempty"`
	Findings   []Finding   `json:"findings,omitempty"`
	Exceptions []Exception `json:"exceptions,omitempty"`
	Coverage   []Coverage  `json:"coverage,omitempty"`
	Notes      []string    `json:"notes,omitempty"`
	Subject    string      `json:"subject,omitempty"` // names what a reviewer saw, so that it is not paid for twice
	Friction   []Friction  `json:"friction,omitempty"`
	Scores     *Scores     `json:"scores,omitempty"`
	Learnt     []string    `json:"shared_learnings,omitempty"`
	Strays

	raw json.RawMessage
}

// Say makes a verdict.
func Say(status Status, format string, args ...any) Verdict {
	return Verdict{Status: status, Reason: fmt.Sprintf(format, args...)}
}

// Because marks a verdict that no rework can help.
func (v Verdict) Because(cause Cause) Verdict {
	v.Cause = cause
	return v
}

// Then adds advice.
func (v Verdict) Then(format string, args ...any) Verdict {
	v.Next = fmt.Sprintf(format, args...)
	return v
}

// Halt is a verdict that travels as an error.
type Halt struct{ Verdict }

func (h *Halt) Error() string { return h.Reason }

// Err turns a verdict into an error.
func (v Verdict) Err() error { return &Halt{v} }

// VerdictOf is the verdict that an error carries, or else that of a stage which it kept from looking.
func VerdictOf(err error) Verdict {
	if halt, ok := errors.AsType[*Halt](err); ok {
		return halt.Verdict
	}
	verdict := Verdict{Status: Blocked, Reason: err.Error(), Next: fault.Next(err)}
	if fault.IsInput(err) {
		verdict.Status = Invalid
	}
	return verdict
}

// Reworkable reports whether a change to the code could turn the verdict.
func (v *Verdict) Reworkable() bool { return v.Status == Fail && v.Cause == "" }

// Halting lists what must be fixed. For a gate that names no finding, each claim that does not hold is one.
func (v *Verdict) Halting() []Finding {
	halting := slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool { return !f.Severity.Halts() })
	if len(halting) > 0 || v.Status != Fail {
		return halting
	}
	whole := Finding{Severity: Major, Summary: strings.TrimSuffix(v.Reason+". "+v.Next, ". ")}
	for _, e := range v.Evidence {
		if !e.Holds {
			halting = append(halting, Finding{Severity: Major, Summary: whole.Summary, Evidence: e.String()})
		}
	}
	if len(halting) == 0 {
		return []Finding{whole}
	}
	return halting
}

// Evidence is one claim and the run that bears it out or refutes it.
type Evidence struct {
	Claim   string   `json:"claim"`
	Holds   bool     `json:"holds"`
	Commit  git.Hash `json:"commit,omitempty"`
	Command string   `json:"command,omitempty"`
	Source  string   `json:"source,omitempty"` // where the command came from
	Exit    int      `json:"exit"`
	Seconds float64  `json:"seconds,omitempty"`
	Cached  bool     `json:"cached,omitempty"`
	Flaky   bool     `json:"flaky,omitempty"`
	Output  string   `json:"output,omitempty"`
	Diff    string   `json:"diff,omitempty"`
}

// Run describes the command behind the claim.
func (e Evidence) Run() string {
	if e.Command == "" {
		return ""
	}
	remarks := cmp.Or(e.Source, "default")
	if e.Cached {
		remarks += ", cached"
	}
	if e.Flaky {
		remarks += ", flaky"
	}
	return fmt.Sprintf("%s: exit %d on %s (%s)", e.Command, e.Exit, e.Commit.Short(), remarks)
}

func (e Evidence) String() string {
	parts := []string{"Not so: " + e.Claim, e.Run(), e.Output, e.Diff}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// Exception is a departure from test-first that a person or a reviewer must rule on.
type Exception struct {
	Kind   ExceptionKind `json:"kind"`
	Commit git.Hash      `json:"commit"`
	Why    string        `json:"why"`
	Diff   string        `json:"diff,omitempty"`
}

// ExceptionKind says what was departed from.
type ExceptionKind string

// The kinds of exception.
const (
	TestChanged    ExceptionKind = "test-change"
	TestSkipped    ExceptionKind = "test-first-skipped"
	TestSuperseded ExceptionKind = "superseded"
	BuildChanged   ExceptionKind = "build-file-changed"
)

// Strays is where a change left its declarations. Only the scope gate fills it.
type Strays struct {
	Undeclared []string   `json:"undeclared,omitzero"`
	Untouched  []string   `json:"untouched,omitzero"`
	Oversize   []Oversize `json:"oversize,omitzero"`
}

// Oversize is a path that outgrew its estimate.
type Oversize struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
	Bound int    `json:"bound"`
}

// Describe gives one sentence for each kind of stray.
func (s Strays) Describe() (sentences []string) {
	if len(s.Undeclared) > 0 {
		sentences = append(sentences, "changed but not declared: "+strings.Join(s.Undeclared, ", "))
	}
	if len(s.Untouched) > 0 {
		sentences = append(sentences, "declared but not changed: "+strings.Join(s.Untouched, ", "))
	}
	for _, over := range s.Oversize {
		sentences = append(sentences, fmt.Sprintf("%s changed %d lines, over its bound of %d", over.Path, over.Lines, over.Bound))
	}
	return sentences
}
