package role

import (
	"context"
	"errors"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/reply"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Work is what a role does to one job.
type Work = func(context.Context, *job.Job, *config.Settings) (job.Verdict, error)

// The roles of a ticket.
const (
	ticketPlan   job.Stage = "ticket-plan"
	ticketBuild  job.Stage = "ticket-build"
	ticketReview job.Stage = "ticket-review"
	ticketRevise job.Stage = "ticket-revise"
)

// ForTicket gives the work of the role that a ticket's phase has at "plan", "build" or "review".
func (r Roles) ForTicket(stage job.Stage) Work {
	work := map[job.Stage]Work{job.Plan: r.planTicket, job.Build: r.buildTicket, job.Review: r.reviewTicket}[stage]
	return func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		if j.Ticket == nil || !j.Ticket.Claimed {
			return job.Verdict{}, fault.Input("pipe it through `tdd-github claim` first", "the job is not a claimed ticket")
		}
		return work(ctx, j, settings)
	}
}

func (r Roles) planTicket(ctx context.Context, j *job.Job, settings *config.Settings) (verdict job.Verdict, err error) {
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, err
	}
	defer checkouts.Close(ctx)
	at, err := checkouts.Take(ctx, checkout.ForReview, j.Head)
	if err != nil {
		return verdict, err
	}
	defer at.Release()
	c, err := r.converse(ctx, checkouts, agent.Brief{
		Job: j, Role: ticketPlan, Model: checkouts.PlannerModel, Access: agent.Reads, Dir: at.Dir,
		Prompt: func() (string, error) { return renderPrompt(ticketPlan, j) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	var plan doc.Document
	said, err := readOrRestate(ctx, c, func(said string) (err error) {
		if word, _ := reply.Verdict(said, reply.BatchResult); word == reply.Blocked {
			return nil
		}
		plan, err = readPlan(said)
		return err
	})
	if err != nil {
		return verdict, err
	}
	if word, reason := reply.Verdict(said, reply.BatchResult); word == reply.Blocked {
		return gaveUp(word, reason), nil
	}
	j.Keep(job.Plan, c.Secrets.HideText(plan.Text))
	return job.Say(job.Pass, "a plan for %s", text.List(plan.Touched)), nil
}

// readPlan keeps a reply's marker and the sections of a plan, and drops what was said around them.
func readPlan(said string) (doc.Document, error) {
	if err := requireSections(said, "Overview", "Changes", "Implementation", "Testing plan"); err != nil {
		return doc.Document{}, err
	}
	marker, rest := doc.Marker(said)
	plan, err := doc.ParsePlan("the plan", []byte(strings.TrimSpace(marker+"\n\n"+doc.Sections(rest, "Overview", "Changes", "Implementation", "Testing plan", "Risks"))))
	if err == nil && len(plan.Touched) == 0 {
		err = errors.New("its Changes section names no file")
	}
	return plan, err
}

type ticketFacts struct {
	*job.Job
	Checks string
}

func editorOf(j *job.Job) job.Stage {
	return pick.If(j.Ticket.Phase == job.Revising, ticketRevise, ticketBuild)
}

func ticketPrompt(j *job.Job, checkouts *checkout.Checkouts) (string, error) {
	return renderPrompt(editorOf(j), ticketFacts{j, listChecks(checkouts)})
}

func (r Roles) buildTicket(ctx context.Context, j *job.Job, settings *config.Settings) (verdict job.Verdict, err error) {
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, err
	}
	c, err := r.author(ctx, checkouts, agent.Brief{
		Job: j, Role: editorOf(j), Model: checkouts.Builder(), Memory: string(editorOf(j)),
		Prompt: func() (string, error) { return ticketPrompt(j, checkouts) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	floor := j.Head
	said, err := c.Begin(ctx, "The run was interrupted and has been resumed. Look at `git log` and `git status`, keep the work that is there, and finish.")
	for corrections := 0; err == nil; corrections++ {
		var word reply.Word
		var reason, lacking string
		_, word, reason, err = insist(ctx, c, said, reply.BatchResult)
		if noteAuthor(j, c); err != nil {
			break
		}
		if word != reply.OK {
			return gaveUp(word, reason), nil
		}
		if err = moveHead(ctx, j, floor); err == nil {
			lacking, err = unfinished(ctx, j)
		}
		if err != nil || lacking == "" {
			j.Built = err == nil
			return job.Say(job.Pass, "%s is at %s", j.Branch, j.Head.Short()), err
		}
		if corrections == maxCorrections {
			if len(c.Denied) > 0 {
				lacking += "; it was refused the use of " + text.List(c.Denied)
			}
			return job.Say(job.Fail, "the agent was corrected twice, and still %s", lacking).Because(job.BuildFailed), nil
		}
		said, err = c.Ask(ctx, "That is not finished: "+lacking+". Put that right, and end with BATCH_RESULT again.")
	}
	return verdict, err
}

// unfinished says what keeps the work of an agent or an operator from the gates, or "".
func unfinished(ctx context.Context, j *job.Job) (lacking string, err error) {
	from := j.Base
	if j.Attempt != nil {
		from = j.Attempt.From
	}
	if changes, err := j.Repo.Diff(ctx, from, j.Head); err != nil || len(changes) == 0 {
		return "no change is committed", err
	}
	if j.Unmerged {
		if merged, err := j.Repo.Contains(ctx, j.Head, j.Base); err != nil || !merged {
			return "the base is not merged in: run `git merge " + string(j.Base) + "`, resolve the conflicts and commit", err
		}
		j.Unmerged, j.OpenFindings = false, nil
	}
	if j.Ticket == nil {
		return "", nil
	}
	_, missing, err := ticket.Answers(ctx, j)
	if len(missing) > 0 {
		lacking = "no commit message has a `Fixed:` or `Skipped:` line for " + strings.Join(missing, ", ")
	}
	return lacking, err
}

func (r Roles) reviewTicket(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	facts, err := gather(ctx, j)
	if err != nil {
		return job.Verdict{}, err
	}
	if scope := j.Verdicts[job.Scope]; scope != nil {
		facts.Strays = scope.Describe()
	}
	verdict, _, err := r.review(ctx, ticketReview, facts, settings)
	return verdict, err
}
