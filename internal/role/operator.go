package role

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// needsOperator reports whether the editing is of a kind that only a person's session can do.
func (t *Turn) needsOperator() bool {
	if t.InLabels { // the body was the signal, and a person may have deleted the marker there
		return t.Ticket.Operator
	}
	return t.NamesFiles && t.marker() != ""
}

func (t *Turn) marker() string {
	d := t.Document
	d.Touched = slices.Concat(d.Touched, t.sessionFiles())
	return ticket.MarkerFor(d, t.checkouts.Tickets)
}

// takeOperatorsWork takes what they have committed, or waits for it.
func (t *Turn) takeOperatorsWork() (job.Verdict, error) {
	lacking, err := takeHandedBack(t.ctx, t.Job)
	untouched := t.Head == t.Base
	if n := len(t.Commits); n > 0 && t.Attempt == nil && err == nil && lacking == "" { // earlier slices are no work of theirs
		untouched, err = t.onlyMergesSince(t.Commits[n-1].Commit)
		lacking = pick.If(untouched, "nothing is committed", "")
	}
	switch {
	case err != nil || lacking == "":
		return job.Say(job.Pass, "the operator's work, at %s", t.Head.Short()), err
	case t.Attempt != nil:
		lacking = "the gates sent it back: " + t.Attempt.Findings[0].Summary
	case t.NamesFiles && untouched:
		lacking = strings.TrimSpace(strings.TrimPrefix(t.marker(), doc.MarkerOpening))
	}
	verdict := job.Say(job.Paused, "SESSION REQUIRED: %s", lacking).Because(job.SessionRequired)
	if t.InLabels {
		return verdict.Then("mend that in %s, and commit", t.Worktree), nil
	}
	return verdict.Then("%s", t.Session()), nil
}

func (t *Turn) onlyMergesSince(commit git.Hash) (bool, error) {
	since, err := t.Repo.Log(t.ctx, commit, t.Head)
	if err != nil {
		return false, err
	}
	own, err := t.Repo.Log(t.ctx, t.Base, t.Head)
	return !slices.ContainsFunc(since, func(c git.Commit) bool {
		return len(c.Parents) == 1 && slices.ContainsFunc(own, func(o git.Commit) bool { return o.Commit == c.Commit })
	}), err
}

func takeHandedBack(ctx context.Context, j *job.Job) (lacking string, err error) {
	if j.Head, err = j.Repo.Tip(ctx, j.Branch); err != nil {
		return "", err
	}
	dirty, err := j.Repo.At(j.Worktree).Dirty(ctx)
	// What a ticket's worktree held when it was opened for the hand-back is the operator's own work.
	dirty = slices.DeleteFunc(dirty, func(file string) bool { return !j.InLabels && slices.Contains(j.UserChanges, file) })
	if err != nil || len(dirty) > 0 {
		return "there are uncommitted changes to " + text.List(dirty), err
	}
	lacking, err = unfinished(ctx, j)
	j.Built = j.Built || lacking == "" && err == nil
	return lacking, err
}

// Session is the command that starts an operator's session for the job.
func (t *Turn) Session() string {
	return ticket.SessionCommand(pick.If(t.InLabels, t.Path, t.Slug), t.Title)
}

// Instructions is what the unattended role would be told, under the few overrides that hold for an operator.
// Both are part of this program, so no edit to the repository changes them.
func Instructions(ctx context.Context, j *job.Job, settings *config.Settings, makeCommand string) (string, error) {
	if j.Built && j.Attempt == nil && !j.InLabels && j.Slice == 0 { // what is left is to mend it
		j.Attempt = &job.Attempt{From: j.Head, Findings: j.OpenFindings}
	}
	role, err := standIn(j)
	if err != nil {
		return "", err
	}
	t, err := newTurn(ctx, role, j, settings)
	if err != nil {
		return "", err
	}
	page := struct {
		*Turn
		Halt                   *job.Verdict
		HandBack, Instructions string
	}{Turn: t, Halt: j.Stopper(), HandBack: makeCommand + " implement-hand-back"}
	if j.InLabels {
		page.HandBack += fmt.Sprint(" ISSUE=", j.Ticket.Number)
	} else if j.Run != "" {
		page.HandBack += " RUN=" + filepath.Base(j.Run)
	}
	if page.Halt != nil && page.Halt.Cause == job.SessionRequired {
		page.Halt = nil
	}
	if page.Instructions, err = t.prompt(); err != nil {
		return "", err
	}
	var whole strings.Builder
	err = fill(&whole, "operator", page)
	return text.Plain(whole.String()), err
}
