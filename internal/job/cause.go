package job

// Cause says why a job halted. The run record knows what each one allows next.
type Cause string

// Causes of a pause.
const (
	RateLimit           Cause = "ratelimit"
	UsageLimit          Cause = "usage-limit"
	Transient           Cause = "transient"
	Stalled             Cause = "stalled"
	TimedOut            Cause = "timeout"
	SpendCap            Cause = "spend-cap"
	Question            Cause = "question"
	DocumentChanged     Cause = "document-changed"
	SessionRequired     Cause = "session-required"
	BranchMissing       Cause = "resume-blocked-branch-missing"
	BranchDiverged      Cause = "resume-blocked-branch-divergence"
	IntegrationConflict Cause = "resume-blocked-integration-conflict"
)

// Causes that need a person.
const (
	BudgetExhausted    Cause = "rework-budget-exhausted"
	RedChecks          Cause = "ci-checks"
	Stuck              Cause = "stuck"
	ScopeExceeded      Cause = "rework-scope-exceeded"
	Structural         Cause = "structural-finding"
	VerifyUnobservable Cause = "verify-unobservable"
	GateUnobservable   Cause = "gate-unobservable"
	DesignBlocker      Cause = "design-escalation"
	DocumentWithdrawn  Cause = "document-withdrawn"
	NeedsPerson        Cause = "needs-person"
	AgentError         Cause = "agent-error"
	UnreadableVerdict  Cause = "unreadable-verdict"
	RedBase            Cause = "base-red"
	BuildFailed        Cause = "build-failed"
	NothingBuilt       Cause = "nothing-built"
	UnclearedSteps     Cause = "uncleared-steps"
	ProtocolError      Cause = "protocol-error"
	SecretCommitted    Cause = "secret-committed"
	UpstreamHalted     Cause = "upstream-halted"
	ChecksFailed       Cause = "checks-failed"
	PublishFailed      Cause = "publish-failed"
	UncleanExit        Cause = "unclean-exit"
)
