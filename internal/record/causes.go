package record

import (
	"cmp"

	"makegood/internal/job"
)

// Way is how a halted job can go on.
type Way string

// The ways. The three with words are marked so by `status --check-paused`.
const (
	Unoffered   Way = "" // RESUME=1 works, but a plain run may start afresh: little was paid for, or the work is wrong
	Unpause     Way = "paused"
	Resume      Way = "blocked"
	Orphaned    Way = "orphaned"
	RecoverOnly Way = "recoverable"
)

// Policy is what a cause means for the user.
type Policy struct {
	Status Status
	Way    Way
	Design bool   // it goes in BLOCKERS.md
	First  string // what to do before going on
}

const readFindings = "read the findings in the report; "

var policies = map[job.Cause]Policy{
	job.RateLimit:           {Paused, Unpause, false, "wait a little"},
	job.UsageLimit:          {Paused, Unpause, false, "wait for the limit to reset"},
	job.Transient:           {Paused, Unpause, false, ""},
	job.Stalled:             {Paused, Unpause, false, ""},
	job.TimedOut:            {Paused, Unpause, false, "read the transcript to see whether it was getting anywhere"},
	job.SpendCap:            {Paused, Unpause, false, "raise spend-cap in the settings"},
	job.Question:            {Paused, Unpause, false, ""},
	job.SessionRequired:     {Paused, Unpause, false, ""},
	job.BranchMissing:       {Paused, Unpause, false, ""},
	job.BranchDiverged:      {Paused, Unpause, false, ""},
	job.IntegrationConflict: {Paused, Unpause, false, ""},
	job.DocumentChanged:     {Paused, Unpause, false, ""},

	job.BudgetExhausted:    {Blocked, RecoverOnly, true, readFindings + "revise your request and use FRESH=1, or allow more attempts"},
	job.RedChecks:          {Failed, RecoverOnly, false, "read the failing checks in the report; if they are a flake, or mended, look again"},
	job.Stuck:              {Blocked, RecoverOnly, false, readFindings + "to try again, add any guidance with ANSWER='...'"},
	job.ScopeExceeded:      {Blocked, Resume, true, "raise rework-scope-floor, or let it try again"},
	job.Structural:         {Blocked, Resume, true, "revise the document and merge that into the integration branch"},
	job.VerifyUnobservable: {Blocked, Resume, true, "revise its verification plan and merge that"},
	job.GateUnobservable:   {Blocked, Resume, false, ""},
	job.AgentError:         {Blocked, Resume, false, "mend what the agent reported"},
	job.UnreadableVerdict:  {Failed, Resume, false, ""},
	job.ChecksFailed:       {Done, Resume, false, ""},
	job.PublishFailed:      {Done, Resume, false, ""},

	job.DesignBlocker:     {Blocked, Unoffered, true, "revise the document and merge that into the integration branch"},
	job.DocumentWithdrawn: {Blocked, Unoffered, false, ""},
	job.NeedsPerson:       {Blocked, Unoffered, false, ""},
	job.RedBase:           {Blocked, Unoffered, false, ""},
	job.UpstreamHalted:    {Blocked, Unoffered, false, "get the job below it done"},
	job.BuildFailed:       {Failed, Unoffered, false, "read the transcript"},
	job.NothingBuilt:      {Failed, Unoffered, false, "read the transcript; allow any refused tool with agent-commands or permission-mode"},
	job.UnclearedSteps:    {Failed, Unoffered, false, "read the transcript"},
	job.ProtocolError:     {Failed, Unoffered, false, "read the transcript"},
	job.SecretCommitted:   {Failed, Unoffered, false, "do not push that branch; have git ignore the file, or declare it if it is no secret"},
}

// PolicyOf treats a cause that it does not know as a stage that could not look.
func PolicyOf(cause job.Cause) Policy { return cmp.Or(policies[cause], policies[job.GateUnobservable]) }
