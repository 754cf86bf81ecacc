// Package config declares every setting. A value comes from a flag, else the
// environment, else makegood.toml as committed on the base, else its default.
package config

import "time"

// Settings is every setting. Each field's tags give its key, which is also its flag, its variable if it has one,
// its default and its bounds. The comment above the field is its help, in --help and in docs/settings.md.
type Settings struct {
	Queue
	Runs
	Branches
	Commands
	Checkouts
	Files
	Mutants
	Scope
	Agents
	Timeout
	Patience
	Rework
	Ledgers
	PullRequests
	Ship
	Plans
	Packages
	Tasks
	Tickets

	sources map[string]string
}

// Queue says where documents are found and how large they may be.
type Queue struct {
	// Branch that documents are read from and built on. Default: origin's default, else main, master or the only branch.
	IntegrationBranch string `toml:"integration-branch" env:"THROUGHLINE_INTEGRATION_BRANCH"`
	// Fetch the integration branch from origin first.
	Fetch bool `toml:"fetch" default:"true"`
	// Longest document that lint accepts.
	MaxLines int `toml:"tdd-max-lines" env:"THROUGHLINE_TDD_MAX_LINES" default:"500" min:"1"`
	// Most touched files that lint accepts.
	MaxTouched int `toml:"tdd-max-touched" env:"THROUGHLINE_TDD_MAX_TOUCHED" default:"8" min:"1"`
	// Largest estimate for one file that lint accepts without an exception.
	MaxFileDiff int `toml:"tdd-max-file-diff" env:"THROUGHLINE_TDD_MAX_FILE_DIFF" default:"300" min:"1"`
}

// Agents says who does the work.
type Agents struct {
	// Model that writes the code. Any model setting takes a Claude model, codex, codex:MODEL or command:LINE.
	BuildModel string `toml:"build-model" env:"THROUGHLINE_BUILD_MODEL"`
	// Model that reviews it; never the one that wrote it.
	ReviewModel string `toml:"review-model" env:"THROUGHLINE_REVIEW_MODEL"`
	// Model for runtime verification. Default: a cheaper one for mechanical plans, else the build model.
	VerifyModel string `toml:"verify-model" env:"THROUGHLINE_RUNTIME_VERIFY_MODEL"`
	// Model that fixes findings. Default: the build model.
	ReworkModel string `toml:"rework-model" env:"THROUGHLINE_REWORK_MODEL"`
	// Run runtime verification.
	RequireVerify bool `toml:"require-runtime-verify" env:"THROUGHLINE_REQUIRE_RUNTIME_VERIFY" default:"true"`
	// Claude Code's permission mode for builders and verifiers. bypassPermissions also lifts Codex's sandbox for them.
	PermissionMode string `toml:"permission-mode" default:"auto" oneof:"auto,acceptEdits,dontAsk,bypassPermissions"`
	// Command prefixes that agents may always run, beyond git and the project's checks.
	AgentCommands []string `toml:"agent-commands"`
	// Times a reviewer is asked again for files it skipped.
	ReReviewMax int `toml:"re-review-max" env:"THROUGHLINE_RE_REVIEW_MAX" default:"2"`
	// Seconds between edit-time runs of a slow linter.
	LintDebounce Seconds `toml:"lint-debounce" env:"THROUGHLINE_LINT_DEBOUNCE" default:"30"`
	// Dollars after which the run pauses, counted across resumes; 0 for no cap. Only with Claude models.
	SpendCap float64 `toml:"spend-cap"`
}

// Timeout bounds one gate.
type Timeout struct {
	// Seconds for one project command, review or verification; 0 for no limit.
	GateTimeout Seconds `toml:"gate-timeout" env:"THROUGHLINE_GATE_TIMEOUT" default:"3600"`
}

// Patience bounds every other wait.
type Patience struct {
	// Seconds a builder may work, not counting its waits; 0 for no limit.
	BuildTimeout Seconds `toml:"build-timeout" env:"THROUGHLINE_BUILD_TIMEOUT" default:"7200"`
	// Seconds an agent may stay silent; 0 for no limit.
	IdleTimeout Seconds `toml:"idle-timeout" env:"THROUGHLINE_BUILD_INTER_EVENT_TIMEOUT" default:"600"`
	// Seconds for signing one of makegood's own commits, and for each hook on its message.
	CommitTimeout Seconds `toml:"commit-timeout" default:"30"`
	// Tries through transient agent failures before the run pauses.
	Tries int `toml:"tries" env:"THROUGHLINE_GATE_RETRIES" default:"3" min:"1" max:"10"`
	// Seconds before the second try; each further wait is four times longer.
	BackoffBase Seconds `toml:"backoff-base" env:"THROUGHLINE_GATE_BACKOFF_BASE" default:"30" max:"3600"`
	// Longest wait, in seconds, for a usage limit to reset; 0 pauses at once.
	LimitWait Seconds `toml:"usage-limit-wait" default:"21600"`
}

// Rework bounds the repair loop.
type Rework struct {
	// Rework attempts per document, and fixes per blocked step.
	ReworkMax int `toml:"rework-max" env:"THROUGHLINE_REWORK_MAX" default:"3"`
}

// Ledgers tunes what is learnt from a run.
type Ledgers struct {
	// Documents or steps in which a class of finding must recur to become a candidate.
	MinOccurrences int `toml:"learning-min-occurrences" env:"THROUGHLINE_LEARNING_MIN_OCCURRENCES" default:"2" min:"1"`
}

// Plans tunes the recipe for PLAN=.
type Plans struct {
	// Build plans and tasks in a worktree of their own. WORKTREE= overrides it.
	Worktree bool `toml:"worktree" default:"true"`
	// Merge a plan's pull request once its checks pass. SHIP= overrides it.
	ShipAfter bool `toml:"ship"`
	// Repairs for each verification of a plan.
	Repairs int `toml:"repairs" default:"2"`
}

// Tasks tunes the recipe for TASK=. Its generator uses the build model and its evaluator the review model.
type Tasks struct {
	// Most rounds of generating and evaluating.
	Rounds int `toml:"rounds" default:"3" min:"1"`
	// Model that explores the code and writes the criteria.
	InvestigatorModel string `toml:"investigator-model"`
	// Model that looks for gaps in the requirements.
	ChallengerModel string `toml:"challenger-model"`
	// Model that writes the plan.
	PlannerModel string `toml:"planner-model"`
}

// Seconds is a length of time.
type Seconds int

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(s) * time.Second }
