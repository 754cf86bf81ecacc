package config

// Ship says how a pull request is merged, for those who ask for that.
type Ship struct {
	// Ship by merge, squash or rebase.
	ShipMergeMethod string `toml:"ship-merge-method" default:"merge" oneof:"merge,squash,rebase"`
	// Seconds that shipping waits for the pull request's checks; 0 looks once.
	ShipWait Seconds `toml:"ship-wait" default:"1800"`
	// Seconds between looks at those checks.
	ShipPoll Seconds `toml:"ship-poll" default:"15" min:"1"`
	// Ship a commit that still has no checks when ship-wait is over.
	ShipAllowNoCI bool `toml:"ship-allow-no-ci"`
}

// PullRequests says how a pull request is opened.
type PullRequests struct {
	// A new pull request's title. It may hold {title} and {slug} of the document.
	PullTitle string `toml:"pr-title" default:"{title}"`
	// Labels for each new pull request.
	PullLabels []string `toml:"pr-labels"`
	// Open pull requests as drafts, but for one that is to be shipped.
	PullDraft bool `toml:"pr-draft"`
}
