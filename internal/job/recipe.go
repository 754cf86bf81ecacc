package job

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
	SkipRefactor bool         `json:"skip_refactor,omitempty"`
	Ship         bool         `json:"ship,omitempty"`
}

// Attachment is a file that an agent gets as background.
type Attachment struct {
	Path string `json:"path"`
	Text string `json:"text"`
}
