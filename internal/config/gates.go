package config

// Checkouts says how a fresh checkout is made ready.
type Checkouts struct {
	// Gets a fresh checkout of each commit ready. Detected; empty for none.
	Setup *string `toml:"setup"`
	// Do not run setup.
	SkipDeps bool `toml:"skip-deps" env:"THROUGHLINE_SKIP_DEPS"`
	// Globs of ignored files, such as .env, to copy from your checkout.
	Copy []string `toml:"copy" holds:"globs"`
	// Folders of build cache that survive between commits. Cargo's target is kept anyway.
	Keep []string `toml:"keep"`
}

// Files sorts paths for the test-first proof. These globs win over the built-in ones.
type Files struct {
	// Run the test-first gate.
	RequireTestFirst bool `toml:"require-test-first" env:"THROUGHLINE_REQUIRE_TEST_FIRST" default:"true"`

	// Globs of tests, fixtures and test-runner settings, beyond the built-in ones.
	TestFiles []string `toml:"test-files" holds:"globs"`
	// Globs that are source even though they look like something else.
	SourceFiles []string `toml:"source-files" holds:"globs"`
	// Globs that are neither tests nor source.
	OtherFiles []string `toml:"other-files" holds:"globs"`
}

// Scope bounds what a change may touch.
type Scope struct {
	// Times the estimate.
	Tolerance float64 `toml:"diff-tolerance" env:"THROUGHLINE_STRUCTURAL_DIFF_TOLERANCE" default:"1.6" min:"1"`

	// Lines that any rework may change.
	ScopeFloor int `toml:"rework-scope-floor" env:"THROUGHLINE_REWORK_SCOPE_FLOOR" default:"60"`
	// Rework lines per line cited.
	ScopeFactor int `toml:"rework-scope-factor" env:"THROUGHLINE_REWORK_SCOPE_FACTOR" default:"3"`

	// Globs that need no declaration, beyond lockfiles.
	Allowed []string `toml:"always-allowed" holds:"globs"`
	// Globs that no build may change, beyond its own document, makegood.toml and .makegood/.
	Protected []string `toml:"protected" holds:"globs"`
	// Globs that may be committed only if declared, beyond .env and private keys.
	Secret []string `toml:"secret-files" holds:"globs"`
}

// ReworkCap is how many lines a rework may change, if its findings cite this many.
func (s Scope) ReworkCap(cited int) int { return max(s.ScopeFloor, s.ScopeFactor*cited) }
