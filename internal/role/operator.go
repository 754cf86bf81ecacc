package role

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// OrOperator does a stage's work, unless it is editing that only an operator's
// session can do. Then it takes what they have committed, or waits for it.
func OrOperator(stage job.Stage, work Work) Work {
	if stage != job.Build && stage != job.Implement && stage != job.Rework {
		return work
	}
	return func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		// For a ticket the body was the signal, and a person may have deleted the marker there.
		marker := ticket.MarkerFor(j.Document, settings.Tickets)
		theirs := j.Ticket == nil && j.Recipe != job.TaskRecipe && marker != "" || j.Ticket != nil && j.Ticket.Operator
		if !theirs || j.Worktree == "" || stage == job.Rework && j.Attempt == nil {
			return work(ctx, j, settings)
		}
		lacking, err := takeHandedBack(ctx, j)
		switch {
		case err != nil || lacking == "":
			return job.Say(job.Pass, "the operator's work, at %s", j.Head.Short()), err
		case j.Attempt != nil:
			lacking = "the gates sent it back: " + j.Attempt.Findings[0].Summary
		case j.Ticket == nil && j.Head == j.Base:
			lacking = strings.TrimSpace(strings.TrimPrefix(marker, doc.MarkerOpening))
		}
		verdict := job.Say(job.Paused, "SESSION REQUIRED: %s", lacking).Because(job.SessionRequired)
		if j.Ticket != nil {
			return verdict.Then("mend that in %s, and commit", j.Worktree), nil
		}
		return verdict.Then("%s", sessionOf(j)), branch.KeepForOperator(j)
	}
}

func takeHandedBack(ctx context.Context, j *job.Job) (lacking string, err error) {
	if j.Head, err = j.Repo.Tip(ctx, j.Branch); err != nil {
		return "", err
	}
	dirty, err := j.Repo.At(j.Worktree).Dirty(ctx)
	// What a ticket's worktree held when it was opened for the hand-back is the operator's own work.
	dirty = slices.DeleteFunc(dirty, func(file string) bool { return j.Ticket == nil && slices.Contains(j.UserChanges, file) })
	if err != nil || len(dirty) > 0 {
		return "there are uncommitted changes to " + text.List(dirty), err
	}
	lacking, err = unfinished(ctx, j)
	j.Built = j.Built || lacking == "" && err == nil
	return lacking, err
}

func sessionOf(j *job.Job) string {
	if j.Ticket != nil {
		return ticket.SessionCommand(fmt.Sprint("#", j.Ticket.Issue), j.Title)
	}
	return ticket.SessionCommand(j.Slug, j.Title)
}

type operatorFacts struct {
	*job.Job
	Session, Folder, Checkout, HandBack, Instructions string
}

// Instructions is what the unattended role would be told, under the few overrides that hold for an operator.
// Both are part of this program, so no edit to the repository changes them.
func Instructions(ctx context.Context, j *job.Job, settings *config.Settings, makeCommand string) (string, error) {
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return "", err
	}
	facts := operatorFacts{Job: j, Session: sessionOf(j), Folder: text.Quote(j.Worktree), Checkout: text.Quote(j.Repo.Dir), HandBack: makeCommand + " implement-hand-back"}
	switch checks := listChecks(checkouts); {
	case j.Ticket != nil:
		facts.HandBack += fmt.Sprint(" ISSUE=", j.Ticket.Number)
		facts.Instructions, err = ticketPrompt(j, checkouts)
	case j.Attempt != nil:
		facts.Instructions, err = renderPrompt(job.Rework, reworkFacts{j, checkouts.ReworkCap(j.Attempt.CitedLines()), checks})
	case j.Recipe == job.PlanRecipe:
		facts.Instructions, err = renderPrompt(job.Implement, editFacts{Job: j, Checks: checks, StepList: listOpenSteps(j)})
	default:
		facts.Instructions, err = buildPrompt(ctx, j, checkouts)
	}
	whole, err2 := renderPrompt("operator", facts)
	return text.Plain(whole), cmp.Or(err, err2)
}
