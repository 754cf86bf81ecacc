package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/git"
)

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
	Kind    Kind     `json:"kind,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	Next    string   `json:"next,omitempty"`          // how to put it right
	Cause   Cause    `json:"cause,omitempty"`         // set when no rework can help
	Lasting Cause    `json:"lasting_cause,omitempty"` // the cause of the halt, if every rework leaves this FAIL standing
	Routine bool     `json:"routine,omitempty"`       // a SKIP that leaves nothing unchecked
	Base    git.Hash `json:"base,omitempty"`
	Head    git.Hash `json:"head,omitempty"`
	Started float64  `json:"started_at,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	Spend   Spend    `json:"spend,omitzero"`

	Proof
	Findings   []Finding   `json:"findings,omitempty"`
	Settled    []Finding   `json:"settled,omitempty"` // earlier minor findings that a reviewer saw fixed
	Exceptions []Exception `json:"exceptions,omitempty"`
	Coverage   []Coverage  `json:"coverage,omitempty"`
	Notes      []string    `json:"notes,omitempty"`
	NotRun     []string    `json:"not_run,omitempty"`  // the notes that tell of a check whose program is missing
	Subject    string      `json:"subject,omitempty"`  // names what a reviewer saw, so that it is not paid for twice
	Observed   string      `json:"observed,omitempty"` // names the document that a verifier held the product to, for the same reason
	Rulings    Rulings     `json:"rulings,omitempty"`
	Friction   []Friction  `json:"friction,omitempty"`
	Scores     *Scores     `json:"scores,omitempty"`
	Learnt     []string    `json:"shared_learnings,omitempty"`
	Strays
	Faults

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
