package job

import "makegood/internal/git"

// Phase is what a ticket's labels call for.
type Phase string

// The phases.
const (
	Planning     Phase = "plan"
	Implementing Phase = "implement"
	Reviewing    Phase = "review"
	Revising     Phase = "revise"
	Refreshing   Phase = "refresh"
)

// Edits reports whether somebody changes files in the phase.
func (p Phase) Edits() bool { return p == Implementing || p == Revising }

// Ticket is what a job knows from GitHub. Its document is the issue while it is planned, and the plan from then on.
type Ticket struct {
	Issue    int   `json:"issue"`
	Number   int   `json:"number"` // of the issue or pull request whose labels move
	Phase    Phase `json:"phase"`
	Operator bool  `json:"operator,omitempty"` // a person does the editing
	Follow   bool  `json:"follow,omitempty"`   // the run has yet to look for its next phase

	Claimed     bool     `json:"claimed,omitempty"`
	Marker      string   `json:"marker,omitempty"`
	EarlierPlan string   `json:"earlier_plan,omitempty"`
	Feedback    []string `json:"feedback,omitempty"` // collaborators' comments
	Pushed      git.Hash `json:"pushed,omitempty"`   // the pull request's head
	Cycle       int      `json:"cycle,omitempty"`    // of the review that is being made, or answered
	Threads     []Thread `json:"threads,omitempty"`  // those that are open
}

// Thread is an open finding on a pull request.
type Thread struct {
	Name  string `json:"name"`           // such as R1-M1
	Node  string `json:"node,omitempty"` // none if it stands in a review's body
	Where string `json:"where,omitempty"`
	Text  string `json:"text"`
}

// Asks is what a tick found on a pull request, and has to answer once the revision has ended.
type Asks struct {
	Pull    int      `json:"pull"`
	Pushed  git.Hash `json:"pushed"` // its head
	Cycle   int      `json:"cycle"`
	Threads []Thread `json:"threads"`
	Keys    []string `json:"keys"` // of the comments and failures, so that none is paid for again
}
