package job

import "makegood/internal/git"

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
	Stage   Stage    `json:"stage"`
	Commit  git.Hash `json:"commit"`
	Files   []string `json:"changed_files"`
	Summary string   `json:"summary,omitempty"` // in the agent's own words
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
