package job

import (
	"fmt"
	"slices"

	"makegood/internal/git"
)

// Place says where a job is built.
type Place struct {
	Options
	Repo        git.Repo  `json:"repo,omitzero"`
	Run         string    `json:"run,omitempty"` // the run's folder, if the job is part of one
	Mode        Mode      `json:"mode,omitempty"`
	Pace        Pace      `json:"pace,omitempty"`
	Integration git.Ref   `json:"integration,omitzero"`
	After       string    `json:"after,omitempty"`            // the slug of its predecessor in this queue
	Predecessor git.Ref   `json:"predecessor,omitzero"`       // its work, once that is ready to build on
	Onto        []git.Ref `json:"onto,omitempty"`             // unmerged builds of earlier runs to build on
	Tracked     bool      `json:"document_tracked,omitempty"` // the document was queued from the integration branch
	From        git.Ref   `json:"starts_from,omitzero"`       // the user's own work, if that is ahead of the integration branch
	Revision    *Revision `json:"revision,omitempty"`
	Slice       int       `json:"slice,omitempty"` // the one that is being built, counting from 1
	Branch      string    `json:"branch,omitempty"`
	Worktree    string    `json:"worktree,omitempty"`
	Base        git.Hash  `json:"base,omitempty"`
	Head        git.Hash  `json:"head,omitempty"`
	Flip        git.Hash  `json:"flip,omitempty"`
	PullRequest string    `json:"pr_url,omitempty"`
	Published   bool      `json:"published,omitempty"` // or found to have nowhere to go
	Shipped     bool      `json:"shipped,omitempty"`
	Ticket      *Ticket   `json:"ticket,omitempty"`
	UserChanges []string  `json:"users_changes,omitempty"` // files that the user had changed, in mode "here"
}

// Mode says how the jobs of a queue share branches.
type Mode string

// The modes.
const (
	Sequential Mode = "sequential"
	Combined   Mode = "combined"
	Parallel   Mode = "parallel"
	Here       Mode = "here"
)

// SharesBranch reports whether all jobs are built on one branch.
func (m Mode) SharesBranch() bool { return m == Combined || m == Here }

// Pace says whether a builder waits for its judges.
type Pace string

// The paces.
const (
	Lockstep Pace = "lockstep"
	Ahead    Pace = "ahead"
)

// Below is the branch that the job's own is stacked on, or "" if that is the integration branch.
func (p Place) Below() string {
	for _, ref := range append([]git.Ref{p.Predecessor}, p.Onto...) {
		if ref.Branch != "" && ref.Branch != p.Delivers() {
			return ref.Branch
		}
	}
	return ""
}

// Revision says that a job goes on from a built branch. It works on a branch of its own, which the built one follows at the flip.
type Revision struct {
	Of       git.Ref   `json:"of"`                 // the built branch, and its flip
	Requests []Finding `json:"requests,omitempty"` // what people want changed
	Earlier  []Finding `json:"earlier,omitempty"`  // what they wanted in earlier revisions, which still holds
	Asks     *Asks     `json:"asks,omitempty"`     // where they asked, if that was on its pull request
}

// AllRequests lists what has been asked for since the first build, oldest first.
func (r *Revision) AllRequests() []Finding {
	if r == nil {
		return nil
	}
	return slices.Concat(r.Earlier, r.Requests)
}

// Sliced gives a stage the number of the slice that it builds, from the second on.
func (p Place) Sliced(stage Stage) Stage {
	if p.Slice > 1 {
		return Stage(fmt.Sprint(stage, "-", p.Slice))
	}
	return stage
}

// Delivers is the branch that gets the job's flip.
func (p Place) Delivers() string {
	if p.Revision != nil {
		return p.Revision.Of.Branch
	}
	return p.Branch
}
