package config

// Ship says how a pull request is merged, for those who ask for that.
type Ship struct {
	ShipMergeMethod string  `toml:"ship-merge-method" default:"merge" oneof:"merge,squash,rebase" help:"Ship by merge, squash or rebase."`
	ShipWait        Seconds `toml:"ship-wait" default:"1800" help:"Seconds that shipping waits for the pull request's checks; 0 looks once."`
	ShipPoll        Seconds `toml:"ship-poll" default:"15" min:"1" help:"Seconds between looks at those checks."`
	ShipAllowNoCI   bool    `toml:"ship-allow-no-ci" help:"Ship a commit that still has no checks when ship-wait is over."`
}
