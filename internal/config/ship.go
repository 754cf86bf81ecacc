package config

// Ship says how a pull request is merged, for those who ask for that.
type Ship struct {
	ShipMergeMethod string  `toml:"ship-merge-method" default:"merge" oneof:"merge,squash,rebase" help:"Ship by merge, squash or rebase."`
	ShipWait        Seconds `toml:"ship-wait" default:"1800" help:"Seconds that shipping waits for the pull request's checks; 0 looks once."`
	ShipPoll        Seconds `toml:"ship-poll" default:"15" min:"1" help:"Seconds between looks at those checks."`
	ShipAllowNoCI   bool    `toml:"ship-allow-no-ci" help:"Ship a commit that still has no checks when ship-wait is over."`
}

// PullRequests says how a pull request is opened.
type PullRequests struct {
	PullTitle  string   `toml:"pr-title" default:"{title}" help:"A new pull request's title. It may hold {title} and {slug} of the document."`
	PullLabels []string `toml:"pr-labels" help:"Labels for each new pull request."`
	PullDraft  bool     `toml:"pr-draft" help:"Open pull requests as drafts, but for one that is to be shipped."`
}
