package role

import (
	"slices"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/fault"
	"makegood/internal/job"
)

// The roles whose reports others work from.
const (
	criteria    job.Stage = "criteria"
	investigate job.Stage = "investigate"
	challenge   job.Stage = "challenge"
	plan        job.Stage = "plan"
	generate    job.Stage = "generate"
	implement   job.Stage = "implement"
)

// Table is every role. A row and prompts/<Name>.md make one, and `agent-coproc role NAME` plays it.
var Table = []Role{
	// Design documents.
	{Name: "draft", Kind: job.Think, Model: planner, Read: readDraft},
	{Name: "build", Kind: job.Write, Access: agent.Writes, Model: builder, Steps: true, Operator: true, Skip: alreadyBuilt,
		Read: readBuild},
	{Name: "step-review", Kind: job.Gate, Model: reviewer, Skip: nothingToReviewEarly, Read: readReview},
	{Name: "verify", Kind: job.Gate, Access: agent.Runs, Model: verifier, Alone: true, Skip: needsNoVerifier, Read: readVerification},
	{Name: "review", Kind: job.Gate, Model: reviewer, Skip: alreadyReviewed, Read: readWholeReview},
	{Name: "rework", Kind: job.Write, Access: agent.Writes, Model: reworker, Operator: true, Skip: savedRework, Read: readRework},
	{Name: "test-review", Kind: job.Gate, Model: reviewer, Skip: nothingToRuleOn, Read: readRulings},

	// Plans.
	{Name: implement, Kind: job.Write, Access: agent.Edits, Model: builder, Operator: true, Read: readImplementation},
	{Name: "write-tests", Kind: job.Write, Access: agent.Edits, Model: builder, Parts: groupsToTest, Read: readEdit},
	{Name: "refactor", Kind: job.Write, Access: agent.Edits, Model: builder, Skip: nothingToTidy, Read: readRefactor},
	{Name: "repair", As: "rework", Kind: job.Write, Access: agent.Edits, Model: reworker, Operator: true, Skip: noFinding,
		Read: readEdit, CountsAs: generate},

	// Tasks.
	{Name: criteria, Kind: job.Think, Model: investigator, Skip: criteriaExist, Read: readCriteria, CountsAs: investigate},
	{Name: investigate, Kind: job.Think, Model: investigator, Read: readThoughts("Goal"), CountsAs: investigate},
	{Name: challenge, Kind: job.Think, Model: challenger, Read: readThoughts("Refined requirements"), CountsAs: challenge},
	{Name: plan, Kind: job.Think, Model: planner, Read: readThoughts("Task", "Approach", "Task-Specific Criteria"), CountsAs: plan},
	{Name: generate, Kind: job.Write, Access: agent.Edits, Model: builder, Read: readEdit, CountsAs: generate},
	{Name: "evaluate", Kind: job.Gate, Access: agent.Runs, Model: reviewer, Skip: trivialAndGreen, Read: readEvaluation,
		CountsAs: "evaluate"},

	// Tickets.
	{Name: "ticket-plan", As: plan, Kind: job.Think, Model: planner, Skip: unclaimed, Read: readTicketPlan},
	{Name: "ticket-build", As: "build", Kind: job.Write, Access: agent.Writes, Model: builder, Operator: true, Skip: unclaimed,
		Read: readTicketWork},
	{Name: "ticket-revise", As: "build", Kind: job.Write, Access: agent.Writes, Model: builder, Operator: true, Skip: unclaimed,
		Read: readTicketWork},
	{Name: "ticket-review", As: "review", Kind: job.Gate, Model: reviewer, Skip: unclaimed, Read: readTicketReview},
}

func builder(t *Turn) string      { return t.checkouts.Builder() }
func reworker(t *Turn) string     { return t.checkouts.Reworker() }
func reviewer(t *Turn) string     { return t.checkouts.Reviewer() }
func verifier(t *Turn) string     { return t.checkouts.Verifier(t.IsMechanical()) }
func investigator(t *Turn) string { return t.checkouts.InvestigatorModel }
func challenger(t *Turn) string   { return t.checkouts.ChallengerModel }
func planner(t *Turn) string      { return t.checkouts.PlannerModel }

// Named finds a row.
func Named(name job.Stage) (Role, error) {
	var names []string
	for _, role := range Table {
		if role.Name == name {
			return role, nil
		}
		names = append(names, string(role.Name))
	}
	return Role{}, fault.Input("the roles are "+strings.Join(names, ", "), "there is no role %q", name)
}

// standIn is the role whose place an operator takes on the job.
func standIn(j *job.Job) (Role, error) {
	switch {
	case j.InLabels && j.Ticket.Phase == job.Revising:
		return Named("ticket-revise")
	case j.InLabels:
		return Named("ticket-build")
	case j.Attempt != nil:
		return Named("rework")
	case j.RunnerCommits && !j.NamesFiles:
		return Named(generate)
	case j.RunnerCommits:
		return Named(implement)
	}
	return Named("build")
}

// Audited lists, in order, the roles that a task's audit trail accounts for, less those that the route leaves out.
func Audited(route job.Route) []Role {
	all := slices.DeleteFunc(slices.Clone(Table), func(role Role) bool { return role.CountsAs != role.Name })
	first := map[job.Route]job.Stage{job.ClearPRD: challenge, job.Trivial: generate}[route]
	return all[max(slices.IndexFunc(all, func(role Role) bool { return role.Name == first }), 0):]
}
