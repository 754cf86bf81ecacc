package job

import (
	"slices"

	"makegood/internal/git"
)

// Recipe names the make file that a job goes through.
type Recipe string

// The recipes. A job that names none is a design document.
const (
	DocumentRecipe Recipe = ""
	PlanRecipe     Recipe = "plan"
	TaskRecipe     Recipe = "task"
)

// Route says which roles come before a task's generator.
type Route string

// The routes.
const (
	Trivial  Route = "TRIVIAL"
	ClearPRD Route = "CLEAR PRD"
	Standard Route = "STANDARD"
)

// Agents lists the roles of a route, in order.
func (r Route) Agents() []Stage {
	all := []Stage{Investigate, Challenge, Plan, Generate, Evaluate}
	return all[map[Route]int{ClearPRD: 1, Trivial: 3}[r]:]
}

// Options is what the user asked of a plan or a task.
type Options struct {
	Recipe       Recipe `json:"recipe,omitempty"`
	Traits       `json:"traits,omitzero"`
	Route        Route        `json:"route,omitempty"`
	Context      []Attachment `json:"context,omitempty"`
	PackageScope []string     `json:"package_scope,omitempty"` // the gates' scope, which grows with the change
	ScopeSource  string       `json:"package_scope_source,omitempty"`
	SkipRefactor bool         `json:"skip_refactor,omitempty"`
	Ship         bool         `json:"ship,omitempty"`
}

// Attachment is a file that an agent gets as background.
type Attachment struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// Handoff is the progress of a recipe in which the runner commits and agents hand each other reports.
type Handoff struct {
	Checkpoint Stage            `json:"checkpoint,omitempty"` // the last stage that wrote; each has its own gates and budget
	Approved   git.Hash         `json:"approved_tests,omitempty"`
	Commits    []Commit         `json:"commits,omitempty"`
	Released   []string         `json:"released,omitempty"` // of the user's changes, those that may be committed after all
	Reports    map[Stage]string `json:"reports,omitempty"`
	Question   string           `json:"question,omitempty"` // parks the job until the user answers
	Answers    []Answer         `json:"answers,omitempty"`
	Shared     []string         `json:"shared_learnings,omitempty"`
	Scores     []Scores         `json:"scores,omitempty"` // one for each evaluation
}

// Keep notes what an agent reported.
func (w *Handoff) Keep(stage Stage, report string) {
	if w.Reports == nil {
		w.Reports = map[Stage]string{}
	}
	w.Reports[stage] = report
}

// Commit is one that the runner made.
type Commit struct {
	Stage  Stage    `json:"stage"`
	Commit git.Hash `json:"commit"`
	Files  []string `json:"changed_files"`
}

// Answer is the user's word on a question.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Scores is an evaluator's marks from 0 to 3, in the order of Dimensions.
type Scores [4]int

// Dimensions names the scores.
var Dimensions = [4]string{"Convention", "Tests", "Patterns", "Completeness"}

// Stagnant names the dimensions that were short of 3 and did not rise in the last evaluation.
func (w Handoff) Stagnant() (names []string) {
	for i, name := range Dimensions {
		if n := len(w.Scores); n > 1 && w.Scores[n-1][i] < 3 && w.Scores[n-1][i] <= w.Scores[n-2][i] {
			names = append(names, name)
		}
	}
	return names
}

// Friction is something that slowed an agent down, or a guess that the plan left to it.
type Friction struct {
	Kind   string `json:"kind"`
	Area   string `json:"area"`
	Detail string `json:"detail"`
}

// Writes reports whether the stage leaves changes in the worktree for the runner to commit.
func (s Stage) Writes() bool {
	return slices.Contains([]Stage{Implement, WriteTests, Refactor, Format, Generate}, s)
}

// Thinks reports whether the stage only reads, and hands a report on.
func (s Stage) Thinks() bool {
	return slices.Contains([]Stage{Criteria, Investigate, Challenge, Plan}, s)
}
