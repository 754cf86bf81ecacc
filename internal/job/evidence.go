package job

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"makegood/internal/git"
)

// Proof is what a gate saw. Its lists of tests are cut off at MostTests, so that a verdict stays small.
type Proof struct {
	Evidence []Evidence `json:"evidence,omitempty"`

	Named       bool     `json:"named,omitempty"`        // the runner named its tests; without that, the lists below are empty
	Failing     []string `json:"failing,omitempty"`      // the tests that fail, and count against the change
	OldFailures []string `json:"old_failures,omitempty"` // those that fail on the base too
	FlakyTests  []string `json:"flaky_tests,omitempty"`  // those that failed, and then passed
	Passed      []Test   `json:"passed,omitempty"`       // the tests in the changed test files that passed on the head
	TurnedGreen []Test   `json:"turned_green,omitempty"` // those that were seen to fail without the change, and pass with it
	StayedGreen int      `json:"stayed_green,omitempty"` // how many passed on both the base and the head

	SameCode bool `json:"same_code,omitempty"` // in source and tests, only comments or layout changed
}

// MostTests is how many tests a verdict lists for one purpose.
const MostTests = 1000

// Test is one test, as its runner names it.
type Test struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
}

// Capped cuts a list of tests down to what a verdict holds.
func Capped[T any](tests []T) []T { return tests[:min(len(tests), MostTests)] }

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
	parts := []string{"This should hold, and does not: " + e.Claim, e.Run(), e.Output, e.Diff}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// Exception is a departure from test-first that a person or a reviewer must rule on.
type Exception struct {
	Kind    ExceptionKind `json:"kind"`
	Commit  git.Hash      `json:"commit"`
	Through git.Hash      `json:"through,omitempty"` // the last commit that a waiver covers
	Why     string        `json:"why"`
	Diff    string        `json:"diff,omitempty"`
}

// Rulings says of each exception that has been ruled on, by a digest of all that the ruling rested on, whether it was accepted.
type Rulings map[string]bool

// Take lets later rulings replace earlier ones.
func (r *Rulings) Take(later Rulings) {
	all := Rulings{} // copies of a job share the old map
	maps.Copy(all, *r)
	maps.Copy(all, later)
	*r = all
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
