package record

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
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

// policy is what a cause means for the user.
type policy struct {
	status Status
	way    Way
	design bool   // it goes in BLOCKERS.md
	first  string // what to do before going on
}

var policies = map[job.Cause]policy{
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

	job.BudgetExhausted:    {Blocked, RecoverOnly, true, "read the findings in the report; revise what you asked for and use FRESH=1, or allow more attempts"},
	job.RedChecks:          {Failed, RecoverOnly, false, "read the failing checks in the report; if they are a flake, or you have mended them, look again"},
	job.Stuck:              {Blocked, RecoverOnly, false, "read the findings in the report; to try again, add any guidance with ANSWER='...'"},
	job.ScopeExceeded:      {Blocked, Resume, true, "raise rework-scope-floor, or let it try again"},
	job.Structural:         {Blocked, Resume, true, "revise the document and merge that into the integration branch"},
	job.VerifyUnobservable: {Blocked, Resume, true, "revise its verification plan and merge that"},
	job.GateUnobservable:   {Blocked, Resume, false, ""},
	job.AgentError:         {Blocked, Resume, false, "mend what the agent reported"},
	job.UnreadableVerdict:  {Failed, Resume, false, ""},
	job.PublishFailed:      {Done, Resume, false, ""},

	job.DesignBlocker:   {Blocked, Unoffered, true, "revise the document and merge that into the integration branch"},
	job.NeedsPerson:     {Blocked, Unoffered, false, ""},
	job.RedBase:         {Blocked, Unoffered, false, ""},
	job.UpstreamHalted:  {Blocked, Unoffered, false, "get the job below it done"},
	job.BuildFailed:     {Failed, Unoffered, false, "read the transcript"},
	job.NothingBuilt:    {Failed, Unoffered, false, "read the transcript; if a tool was refused, allow it with agent-commands or permission-mode"},
	job.UnclearedSteps:  {Failed, Unoffered, false, "read the transcript"},
	job.ProtocolError:   {Failed, Unoffered, false, "read the transcript"},
	job.SecretCommitted: {Failed, Unoffered, false, ""},
}

func policyOf(cause job.Cause) policy { return cmp.Or(policies[cause], policies[job.GateUnobservable]) }

// halt stops a job. Of two halts at once, one that needs a person wins over a pause, and a fault in the design over all.
func (r *Run) halt(ctx context.Context, e *Entry, stage job.Stage, verdict job.Verdict) error {
	switch {
	case stage == job.Publish || stage == job.Ship:
		verdict.Cause = job.PublishFailed
	case verdict.Cause == job.Structural && e.Ticket != nil: // it has no document in git to revise
		verdict.Cause = job.ScopeExceeded
	case verdict.Cause != "":
	case verdict.Status == job.Paused:
		verdict.Cause = job.Transient
	case stage == job.Baseline:
		verdict.Cause = job.RedBase
	default:
		verdict.Cause = job.GateUnobservable
	}
	p := policyOf(verdict.Cause)
	if e.Halted() && (e.Status != Paused || p.status == Paused) && verdict.Cause != job.Structural {
		return nil
	}
	e.Status, e.Stage, e.Halt = p.status, stage, Halt{Cause: verdict.Cause, Detail: verdict.Reason}
	if p.status == Paused {
		e.PausedCause = verdict.Cause
	}
	if first := cmp.Or(verdict.Next, p.first); first != "" {
		e.Next = []string{first}
	}
	switch {
	case e.Ticket != nil && e.Ticket.Operator:
		e.Next = append(e.Next, r.Command(fmt.Sprint("implement-hand-back ISSUE=", e.Ticket.Number)))
	case verdict.Cause == job.SessionRequired:
		e.Next = append(e.Next, r.Command("implement-take"), r.Command("implement-hand-back"))
	case verdict.Cause == job.NeedsPerson:
	case verdict.Cause == job.DesignBlocker && e.Ticket != nil:
		e.Next = []string{"settle that in a comment on the ticket, and have it planned again"}
	case verdict.Cause == job.Question:
		e.Next = append(e.Next, r.Command("implement ANSWER='your answer'"))
	case verdict.Cause == job.DesignBlocker && e.Recipe != job.DocumentRecipe:
		e.Next = []string{"revise the " + string(e.Recipe) + " and run it again, or settle it", r.Command("implement ANSWER='your answer'")}
	case verdict.Cause == job.SecretCommitted: // a resume would insist on the commits that hold it
		e.Next = []string{"do not push that branch; have git ignore the file or, if it holds no secret, declare it", r.Command("implement FRESH=1")}
	case verdict.Cause == job.VerifyUnobservable:
		e.Next = append(e.Next, r.Command("implement RESUME=1")+"  # or, if only this machine was at fault: "+r.Command("implement RECOVER=1"))
	case p.way == RecoverOnly:
		e.Next = append(e.Next, r.Command("implement RECOVER=1"))
	default:
		e.Next = append(e.Next, r.Command("implement RESUME=1"))
	}
	err := disk.WriteJSON(r.Path(e.Slug, "halt.json"), &verdict)
	if p.design && e.Recipe == job.DocumentRecipe {
		err = errors.Join(err, r.noteBlocker(ctx, e))
	}
	if p.status == Failed || p.status == Blocked {
		err = errors.Join(err, r.stopSuccessors(e))
	}
	return err
}

// Ahead, jobs are being built on work that will not pass.
func (r *Run) stopSuccessors(halted *Entry) error {
	if r.Pace != job.Ahead {
		return nil
	}
	entries, err := r.Entries()
	below := halted.Slug
	for _, e := range entries {
		if e.After == below {
			below, err = e.Slug, errors.Join(err, disk.Write(e.Job().StopFile(), nil))
		}
	}
	return err
}

// BlockersFile lists what only a change of design can resolve. It is left uncommitted in the user's checkout.
const BlockersFile = doc.Folder + "/BLOCKERS.md"

func (r *Run) noteBlocker(ctx context.Context, e *Entry) error {
	lock, err := disk.Lock(ctx, r.Repo.Private("ledgers.lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	file := filepath.Join(r.Repo.Dir, BlockersFile)
	ledger, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		ledger, err = []byte("# Implementation blockers\n\n"), nil
	}
	words := strings.ReplaceAll(text.Line(e.Detail, 1000), "<", "&lt;")
	if e.Cause != job.DesignBlocker {
		words = fmt.Sprintf("%s %s — %s", pick.If(e.Cause == job.VerifyUnobservable, "verify", budgetKey), e.Cause, words)
	}
	opening := "- [ ] **" + path.Base(e.Path) + "**"
	for line := range strings.Lines(text.Decode(ledger)) {
		if strings.HasPrefix(line, opening) && strings.HasSuffix(strings.TrimSpace(line), words) {
			return nil // it is still open from an earlier halt
		}
	}
	if err != nil {
		return err
	}
	if len(ledger) > 0 && !bytes.HasSuffix(ledger, []byte("\n")) {
		opening = "\n" + opening
	}
	return disk.Write(file, append(ledger, text.EndLinesLike(ledger, fmt.Sprintf("%s (%s): %s\n", opening, time.Now().Format(time.DateOnly), words))...))
}
