package config

// Tickets tunes the recipe for ISSUE=, and says which work needs a person.
type Tickets struct {
	LabelNames   []string `toml:"label-names" help:"Other names for the ticket labels, each as ours=yours."`
	ReviewCycles int      `toml:"review-cycles" default:"5" min:"1" help:"Reviews or revisions of a pull request before a person is needed."`
	SessionFiles []string `toml:"session-files" help:"Globs that an unattended agent cannot edit. Default: CLAUDE.md and .claude/**."`
}

// NeedSession is the globs of the files that only an operator's session can edit.
func (t Tickets) NeedSession() []string {
	if t.SessionFiles == nil {
		return []string{"CLAUDE.md", ".claude/**"}
	}
	return t.SessionFiles
}
