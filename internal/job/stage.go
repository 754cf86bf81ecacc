package job

import "slices"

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

// Kind says what a stage does, and so what the record takes from it.
type Kind string

// The kinds. A verdict that names none is a gate's, as those of a project's own programs are.
const (
	Gate  Kind = ""      // judges a range of commits
	Write Kind = "write" // changes the code
	Think Kind = "think" // only reads, and may hand on a report
	Move  Kind = "move"  // takes the work to a branch, a commit or GitHub
)
