package config

// Commands are the project's own. Unset means detect; empty means none.
type Commands struct {
	Test          *string  `toml:"test" env:"CI_CHECKS_TEST_CMD" help:"Runs the tests. Detected; empty for none."`
	TestOnly      string   `toml:"test-only" help:"Runs only the test files that replace {files}. Known runners need none."`
	TestReport    string   `toml:"test-report" help:"Glob of the JUnit XML or TAP files that the test command writes."`
	Typecheck     *string  `toml:"typecheck" env:"CI_CHECKS_TYPECHECK_CMD" help:"Checks types. Detected; empty for none."`
	Lint          *string  `toml:"lint" env:"CI_CHECKS_LINT_CMD" help:"Runs the linter. Detected; empty for none."`
	Build         string   `toml:"build" help:"Builds the project."`
	Coverage      string   `toml:"coverage" help:"Fails when coverage is below your threshold."`
	Format        string   `toml:"format" help:"Formats; {files} is the changed ones. As a check, it fails if it changes one."`
	AllowEmpty    bool     `toml:"allow-empty" env:"CI_CHECKS_ALLOW_EMPTY" help:"Accept having no tests and no type check."`
	Retries       int      `toml:"checks-retries" env:"THROUGHLINE_CI_CHECKS_RETRIES" default:"1" max:"10" help:"Reruns of a failed check."`
	KnownFailures []string `toml:"known-failures" help:"Names of tests that fail on the base and need not stop a run."`
	Overlap       bool     `toml:"tests-overlap" help:"The project's commands may run in several checkouts at once."`
}

// Packages scopes a plan's gates in a monorepo. Each command holds {package}.
type Packages struct {
	PackagesDir      string `toml:"packages-dir" default:"packages" help:"Folder that holds one folder for each package."`
	PackageTest      string `toml:"package-test" help:"Runs the tests of {package}. Setting it turns scoping on."`
	PackageTypecheck string `toml:"package-typecheck" help:"Checks the types of {package}."`
	PackageLint      string `toml:"package-lint" help:"Lints {package}."`
	PackageBuild     string `toml:"package-build" help:"Builds {package}."`
	PackageCoverage  string `toml:"package-coverage" help:"Fails when the coverage of {package} is too low."`
}
