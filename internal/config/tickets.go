package config

// Tickets tunes the recipe for ISSUE=, and says which work needs a person.
type Tickets struct {
	// Other names for the ticket labels, each as ours=yours.
	LabelNames []string `toml:"label-names"`
	// Reviews or revisions of a pull request before a person is needed.
	ReviewCycles int `toml:"review-cycles" default:"5" min:"1"`
	// Globs that an unattended agent cannot edit. Default: CLAUDE.md and .claude/**.
	SessionFiles []string `toml:"session-files" holds:"globs"`
}

// NeedSession is the globs of the files that only an operator's session can edit.
func (t Tickets) NeedSession() []string {
	if t.SessionFiles == nil {
		return []string{"CLAUDE.md", ".claude/**"}
	}
	return t.SessionFiles
}
