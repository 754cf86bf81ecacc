package config

// Commands are the project's own. Unset means detect; empty means none.
type Commands struct {
	// Runs the tests. Detected; empty for none.
	Test *string `toml:"test" env:"CI_CHECKS_TEST_CMD"`
	// Runs only the test files that replace {files}. Known runners need none.
	TestOnly string `toml:"test-only"`
	// Glob of the JUnit XML or TAP files that the test command writes.
	TestReport string `toml:"test-report"`
	// Checks types. Detected; empty for none.
	Typecheck *string `toml:"typecheck" env:"CI_CHECKS_TYPECHECK_CMD"`
	// Runs the linter. Detected; empty for none.
	Lint *string `toml:"lint" env:"CI_CHECKS_LINT_CMD"`
	// Builds the project.
	Build string `toml:"build"`
	// Fails when coverage is below your threshold.
	Coverage string `toml:"coverage"`
	// Formats; {files} is the changed ones. As a check, it fails if it changes one.
	Format string `toml:"format"`
	// Accept having no tests and no type check.
	AllowEmpty bool `toml:"allow-empty" env:"CI_CHECKS_ALLOW_EMPTY"`
	// Reruns of a failed check.
	Retries int `toml:"checks-retries" env:"THROUGHLINE_CI_CHECKS_RETRIES" default:"1" max:"10"`
	// Names of tests that fail on the base and need not stop a run.
	KnownFailures []string `toml:"known-failures"`
	// The project's commands may run in several checkouts at once.
	Overlap bool `toml:"tests-overlap"`
}

// Packages scopes a plan's gates in a monorepo. Each command holds {package}.
type Packages struct {
	// Folder that holds one folder for each package.
	PackagesDir string `toml:"packages-dir" default:"packages"`
	// Runs the tests of {package}. Setting it turns scoping on.
	PackageTest string `toml:"package-test"`
	// Checks the types of {package}.
	PackageTypecheck string `toml:"package-typecheck"`
	// Lints {package}.
	PackageLint string `toml:"package-lint"`
	// Builds {package}.
	PackageBuild string `toml:"package-build"`
	// Fails when the coverage of {package} is too low.
	PackageCoverage string `toml:"package-coverage"`
}
