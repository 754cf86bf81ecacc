// Package config declares every setting. A value comes from a flag, else the
// environment, else makegood.toml as committed on the base, else its default.
package config

import "time"

// Settings is every setting. Each field's tags give its key, which is also its
// flag, its variable if it has one, its default, its bounds and its help.
type Settings struct {
	Queue
	Commands
	Checkouts
	Files
	Scope
	Agents
	Timeout
	Patience
	Rework
	Ledgers
	Ship
	Plans
	Packages
	Tasks
	Tickets

	sources map[string]string
}

// Queue says where documents are found and how large they may be.
type Queue struct {
	IntegrationBranch string `toml:"integration-branch" env:"THROUGHLINE_INTEGRATION_BRANCH" help:"Branch that documents are read from and built on. Default: origin's default, else main, master or the only branch."`
	Fetch             bool   `toml:"fetch" default:"true" help:"Fetch the integration branch from origin first."`
	MaxLines          int    `toml:"tdd-max-lines" env:"THROUGHLINE_TDD_MAX_LINES" default:"500" min:"1" help:"Longest document that lint accepts."`
	MaxTouched        int    `toml:"tdd-max-touched" env:"THROUGHLINE_TDD_MAX_TOUCHED" default:"8" min:"1" help:"Most touched files that lint accepts."`
	MaxFileDiff       int    `toml:"tdd-max-file-diff" env:"THROUGHLINE_TDD_MAX_FILE_DIFF" default:"300" min:"1" help:"Largest estimate for one file that lint accepts without an exception."`
}

// Commands are the project's own. Unset means detect; empty means none.
type Commands struct {
	Test       *string `toml:"test" env:"CI_CHECKS_TEST_CMD" help:"Runs the tests. Detected; empty for none."`
	TestOnly   string  `toml:"test-only" help:"Runs only the test files that replace {files}. Used for runs that are expected to fail."`
	Typecheck  *string `toml:"typecheck" env:"CI_CHECKS_TYPECHECK_CMD" help:"Checks types. Detected; empty for none."`
	Lint       *string `toml:"lint" env:"CI_CHECKS_LINT_CMD" help:"Runs the linter. Detected; empty for none."`
	Build      string  `toml:"build" help:"Builds the project."`
	Coverage   string  `toml:"coverage" help:"Fails when coverage is below your threshold."`
	Format     string  `toml:"format" help:"Runs the formatter, on the changed files if it holds {files}. As a check it fails if it changes a file."`
	AllowEmpty bool    `toml:"allow-empty" env:"CI_CHECKS_ALLOW_EMPTY" help:"Accept a project with neither tests nor a type check."`
	Retries    int     `toml:"checks-retries" env:"THROUGHLINE_CI_CHECKS_RETRIES" default:"1" max:"10" help:"Further runs of a failed check."`
	Overlap    bool    `toml:"tests-overlap" help:"The project's commands may run in several checkouts at once."`
}

// Checkouts says how a fresh checkout is made ready.
type Checkouts struct {
	Setup    *string  `toml:"setup" help:"Installs dependencies in a fresh checkout; runs again when a manifest or lockfile changes. Detected; empty for none."`
	SkipDeps bool     `toml:"skip-deps" env:"THROUGHLINE_SKIP_DEPS" help:"Do not run setup."`
	Copy     []string `toml:"copy" help:"Globs of ignored files, such as .env, to copy from your checkout."`
	Keep     []string `toml:"keep" help:"Folders of build cache that survive between commits. Cargo's target is kept anyway."`
}

// Files sorts paths for the test-first proof. These globs win over the built-in ones.
type Files struct {
	RequireTestFirst bool     `toml:"require-test-first" env:"THROUGHLINE_REQUIRE_TEST_FIRST" default:"true" help:"Run the test-first gate."`
	TestFiles        []string `toml:"test-files" help:"Globs of tests, fixtures and test-runner settings, beyond the built-in ones."`
	SourceFiles      []string `toml:"source-files" help:"Globs that are source even though they look like something else."`
	OtherFiles       []string `toml:"other-files" help:"Globs that are neither tests nor source."`
}

// Scope bounds what a change may touch.
type Scope struct {
	Tolerance   float64  `toml:"diff-tolerance" env:"THROUGHLINE_STRUCTURAL_DIFF_TOLERANCE" default:"1.6" min:"1" help:"A file may grow to this many times its estimate."`
	ScopeFloor  int      `toml:"rework-scope-floor" env:"THROUGHLINE_REWORK_SCOPE_FLOOR" default:"60" help:"Lines that any rework may change."`
	ScopeFactor int      `toml:"rework-scope-factor" env:"THROUGHLINE_REWORK_SCOPE_FACTOR" default:"3" help:"A rework may change this many times the lines that its findings cite."`
	Allowed     []string `toml:"always-allowed" help:"Globs that need no declaration, beyond lockfiles."`
	Protected   []string `toml:"protected" help:"Globs that no build may change, beyond its own document and makegood.toml."`
	Secret      []string `toml:"secret-files" help:"Globs that may be committed only if declared, beyond .env and private keys."`
}

// Agents says who does the work.
type Agents struct {
	BuildModel     string   `toml:"build-model" env:"THROUGHLINE_BUILD_MODEL" help:"Model that writes the code. Any model setting takes a Claude model, codex, codex:MODEL or command:LINE."`
	ReviewModel    string   `toml:"review-model" env:"THROUGHLINE_REVIEW_MODEL" help:"Model that reviews it; never the one that wrote it."`
	VerifyModel    string   `toml:"verify-model" env:"THROUGHLINE_RUNTIME_VERIFY_MODEL" help:"Model for runtime verification. Default: a cheaper one for mechanical plans, else the build model."`
	ReworkModel    string   `toml:"rework-model" env:"THROUGHLINE_REWORK_MODEL" help:"Model that fixes findings. Default: the build model."`
	RequireVerify  bool     `toml:"require-runtime-verify" env:"THROUGHLINE_REQUIRE_RUNTIME_VERIFY" default:"true" help:"Run runtime verification."`
	PermissionMode string   `toml:"permission-mode" default:"auto" oneof:"auto,acceptEdits,dontAsk,bypassPermissions" help:"Claude Code's permission mode for builders and verifiers. bypassPermissions also lifts Codex's sandbox for them."`
	AgentCommands  []string `toml:"agent-commands" help:"Command prefixes that agents may always run, beyond git and the project's checks."`
	ReReviewMax    int      `toml:"re-review-max" env:"THROUGHLINE_RE_REVIEW_MAX" default:"2" help:"Times a reviewer is asked again for files it skipped."`
	LintDebounce   Seconds  `toml:"lint-debounce" env:"THROUGHLINE_LINT_DEBOUNCE" default:"30" help:"Seconds between edit-time runs of a slow linter."`
	SpendCap       float64  `toml:"spend-cap" help:"Dollars after which the run pauses, counted across resumes; 0 for no cap. Only with Claude models."`
}

// Timeout bounds one gate.
type Timeout struct {
	GateTimeout Seconds `toml:"gate-timeout" env:"THROUGHLINE_GATE_TIMEOUT" default:"3600" help:"Seconds for one project command, review or verification; 0 for no limit."`
}

// Patience bounds every other wait.
type Patience struct {
	BuildTimeout  Seconds `toml:"build-timeout" env:"THROUGHLINE_BUILD_TIMEOUT" default:"7200" help:"Seconds a builder may work, not counting its waits; 0 for no limit."`
	IdleTimeout   Seconds `toml:"idle-timeout" env:"THROUGHLINE_BUILD_INTER_EVENT_TIMEOUT" default:"600" help:"Seconds an agent may stay silent; 0 for no limit."`
	CommitTimeout Seconds `toml:"commit-timeout" default:"30" help:"Seconds for signing one of makegood's own commits."`
	Tries         int     `toml:"tries" env:"THROUGHLINE_GATE_RETRIES" default:"3" min:"1" max:"10" help:"Tries through transient agent failures before the run pauses."`
	BackoffBase   Seconds `toml:"backoff-base" env:"THROUGHLINE_GATE_BACKOFF_BASE" default:"30" max:"3600" help:"Seconds before the second try; each further wait is four times longer."`
	LimitWait     Seconds `toml:"usage-limit-wait" default:"21600" help:"Longest wait, in seconds, for a usage limit to reset; 0 pauses at once."`
}

// Rework bounds the repair loop.
type Rework struct {
	ReworkMax int `toml:"rework-max" env:"THROUGHLINE_REWORK_MAX" default:"3" help:"Rework attempts per document, and fixes per blocked step."`
}

// Ledgers tunes what is learnt from a run.
type Ledgers struct {
	MinOccurrences int `toml:"learning-min-occurrences" env:"THROUGHLINE_LEARNING_MIN_OCCURRENCES" default:"2" min:"1" help:"Documents or steps in which a class of finding must recur to become a candidate."`
}

// Plans tunes the recipe for PLAN=.
type Plans struct {
	Worktree  bool `toml:"worktree" default:"true" help:"Build plans and tasks in a worktree of their own. WORKTREE= overrides it."`
	ShipAfter bool `toml:"ship" help:"Merge a plan's pull request once its checks pass. SHIP= overrides it."`
	Repairs   int  `toml:"repairs" default:"2" help:"Repairs for each verification of a plan."`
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

// Tasks tunes the recipe for TASK=. Its generator uses the build model and its evaluator the review model.
type Tasks struct {
	Rounds            int    `toml:"rounds" default:"3" min:"1" help:"Most rounds of generating and evaluating."`
	InvestigatorModel string `toml:"investigator-model" help:"Model that explores the code and writes the criteria."`
	ChallengerModel   string `toml:"challenger-model" help:"Model that looks for gaps in the requirements."`
	PlannerModel      string `toml:"planner-model" help:"Model that writes the plan."`
}

// Seconds is a length of time.
type Seconds int

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(s) * time.Second }
