package config

// Checkouts says how a fresh checkout is made ready.
type Checkouts struct {
	Setup    *string  `toml:"setup" help:"Gets a fresh checkout of each commit ready. Detected; empty for none."`
	SkipDeps bool     `toml:"skip-deps" env:"THROUGHLINE_SKIP_DEPS" help:"Do not run setup."`
	Copy     []string `toml:"copy" help:"Globs of ignored files, such as .env, to copy from your checkout."`
	Keep     []string `toml:"keep" help:"Folders of build cache that survive between commits. Cargo's target is kept anyway."`
}

// Files sorts paths for the test-first proof. These globs win over the built-in ones.
type Files struct {
	RequireTestFirst bool `toml:"require-test-first" env:"THROUGHLINE_REQUIRE_TEST_FIRST" default:"true" help:"Run the test-first gate."`

	TestFiles   []string `toml:"test-files" help:"Globs of tests, fixtures and test-runner settings, beyond the built-in ones."`
	SourceFiles []string `toml:"source-files" help:"Globs that are source even though they look like something else."`
	OtherFiles  []string `toml:"other-files" help:"Globs that are neither tests nor source."`
}

// Scope bounds what a change may touch.
type Scope struct {
	Tolerance float64 `toml:"diff-tolerance" env:"THROUGHLINE_STRUCTURAL_DIFF_TOLERANCE" default:"1.6" min:"1" help:"Times the estimate."`

	ScopeFloor  int `toml:"rework-scope-floor" env:"THROUGHLINE_REWORK_SCOPE_FLOOR" default:"60" help:"Lines that any rework may change."`
	ScopeFactor int `toml:"rework-scope-factor" env:"THROUGHLINE_REWORK_SCOPE_FACTOR" default:"3" help:"Rework lines per line cited."`

	Allowed   []string `toml:"always-allowed" help:"Globs that need no declaration, beyond lockfiles."`
	Protected []string `toml:"protected" help:"Globs that no build may change, beyond its own document and makegood.toml."`
	Secret    []string `toml:"secret-files" help:"Globs that may be committed only if declared, beyond .env and private keys."`
}

// ReworkCap is how many lines a rework may change, if its findings cite this many.
func (s Scope) ReworkCap(cited int) int { return max(s.ScopeFloor, s.ScopeFactor*cited) }
