package job

// Stage names a verdict. The make files say which stages there are.
type Stage string

// Kind says what a stage does, and so what the record takes from it.
type Kind string

// The kinds. A verdict that names none is a gate's, as those of a project's own programs are.
const (
	Gate  Kind = ""      // judges a range of commits
	Write Kind = "write" // changes the code
	Think Kind = "think" // only reads, and may hand on a report
	Move  Kind = "move"  // takes the work to a branch, a commit or GitHub
)
