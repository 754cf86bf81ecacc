package job

import "makegood/internal/doc"

// Recipe names the make file that a job goes through. A job that names none is a design document.
type Recipe string

// Route says which roles come before a task's generator.
type Route string

// The routes.
const (
	Trivial  Route = "TRIVIAL"
	ClearPRD Route = "CLEAR PRD"
	Standard Route = "STANDARD"
)

// Options is what the user asked of a plan or a task.
type Options struct {
	Making
	Route        Route        `json:"route,omitempty"`
	Context      []Attachment `json:"context,omitempty"`
	PackageScope []string     `json:"package_scope,omitempty"` // the gates' scope, which grows with the change
	ScopeSource  string       `json:"package_scope_source,omitempty"`
	Slices       []doc.Slice  `json:"slices,omitempty"` // of a plan that is too long for one agent
	SkipRefactor bool         `json:"skip_refactor,omitempty"`
	Ship         bool         `json:"ship,omitempty"`
}

// Attachment is a file that an agent gets as background.
type Attachment struct {
	Path string `json:"path"`
	Text string `json:"text"` // "" if it is too large to quote, or no text; then Path is where to read it
}
