package role

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// CriteriaFile is the contract between a task's generator and its evaluator. The user owns it.
const CriteriaFile = ".agents/forge/evaluator-criteria.md"

// The sections that a report must have for the next role to work from it.
var required = map[job.Stage][]string{
	job.Criteria:    {"Tier 1"},
	job.Investigate: {"Goal"},
	job.Challenge:   {"Refined requirements"},
	job.Plan:        {"Task", "Approach", "Task-Specific Criteria"},
}

// The parts of the plan that each role gets. The planner's reasoning reaches neither.
var planSections = map[job.Stage][]string{
	job.Generate: {"Task", "Approach", "Files to Create", "Files to Modify", "Constraints", "Challenger-Sourced Requirements", "Dependencies", "Task-Specific Criteria"},
	job.Evaluate: {"Task-Specific Criteria", "Constraints", "Challenger-Sourced Requirements"},
}

func planFor(j *job.Job, role job.Stage) string {
	return doc.Sections(j.Reports[job.Plan], planSections[role]...)
}

type thinkFacts struct {
	*job.Job
	Criteria, Investigation, Challenge, Checks string
}

// think has a read-only agent write the report that the next role works from.
func (r Roles) think(ctx context.Context, checkouts *checkout.Checkouts, j *job.Job, role job.Stage) (verdict job.Verdict, err error) {
	if role == job.Criteria {
		if verdict, err = findCriteria(ctx, j); err != nil || verdict.Status != "" {
			return verdict, err
		}
	}
	at, err := checkouts.Take(ctx, checkout.ForReview, j.Head)
	if err != nil {
		return verdict, err
	}
	defer at.Release()
	chosen := map[job.Stage]string{job.Criteria: checkouts.InvestigatorModel, job.Investigate: checkouts.InvestigatorModel, job.Challenge: checkouts.ChallengerModel, job.Plan: checkouts.PlannerModel}
	facts := thinkFacts{j, j.Reports[job.Criteria], j.Reports[job.Investigate], j.Reports[job.Challenge], listChecks(checkouts)}
	c, err := r.converse(ctx, checkouts, agent.Brief{
		Job: j, Role: role, Model: chosen[role], Access: agent.Reads, Dir: at.Dir,
		Prompt: func() (string, error) { return renderPrompt(role, facts) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	report, err := readOrRestate(ctx, c, func(said string) error { return requireSections(said, required[role]...) })
	if err != nil {
		return verdict, err
	}
	report = c.Secrets.HideText(report)
	if j.Keep(role, report); role == job.Criteria {
		return job.Say(job.Pass, "wrote %s in your checkout, with %s in Tier 1 and %d in Tier 2; read it, edit it and commit it",
			CriteriaFile, text.Count(rulesIn(report, "Tier 1"), "rule"), rulesIn(report, "Tier 2")), disk.Write(filepath.Join(j.Repo.Dir, CriteriaFile), []byte(report+"\n"))
	}
	questions := reply.Said(report, "QUESTION")
	if role != job.Plan { // a planner only quotes the gaps, which are settled by now
		questions = append(reply.Said(report, "CRITICAL"), questions...)
	}
	j.Question = strings.Join(questions, "\n")
	return job.Say(job.Pass, "%s", cmp.Or(strings.Join(reply.Said(report, "CONTRIBUTION"), " "), text.Line(j.Question, 300), "nothing beyond the obvious")), nil
}

func requireSections(said string, sections ...string) error {
	for _, section := range sections {
		if doc.Sections(said, section) == "" {
			return fmt.Errorf("it has no section %q", section)
		}
	}
	return nil
}

var listItem = text.Pattern(`(?m)^(?:\d+[.)]|[-*]) `)

func rulesIn(criteria, tier string) int {
	return len(listItem().FindAllString(doc.Sections(criteria, tier), -1))
}

// findCriteria prefers the user's own copy. Its verdict has no status if the criteria are still to be written.
func findCriteria(ctx context.Context, j *job.Job) (job.Verdict, error) {
	criteria, err := os.ReadFile(filepath.Join(j.Repo.Dir, CriteriaFile))
	if os.IsNotExist(err) {
		committed, missing := j.Repo.File(ctx, j.Base, CriteriaFile)
		criteria, err = committed.Data, missing
	}
	switch {
	case len(criteria) > 0:
		j.Keep(job.Criteria, text.Decode(criteria))
		return job.Say(job.Skip, "%s exists", CriteriaFile), err
	case j.Route == job.Trivial:
		return job.Say(job.Skip, "a trivial task needs none"), err
	}
	return job.Verdict{}, err
}

func generatorNotes(report reply.Report, j *job.Job) string {
	notes := fmt.Sprintf("Round %d: %s\n", len(j.Commits)+1, text.Line(report.Summary, 1000))
	if read := reply.Something(report.Interpretation); read != "" {
		notes += "INTERPRETATION: " + read + "\n"
	}
	for _, reconciliation := range report.Reconciliations {
		notes += "RECONCILIATION: " + text.Line(reconciliation, 1000) + "\n"
	}
	return notes
}

// evaluate has another model hold the change to the criteria and the plan.
func (r Roles) evaluate(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	checks := j.Verdicts[job.Checks]
	green := checks != nil && checks.Status == job.Pass && len(checks.Notes) == 0
	if j.Route == job.Trivial && green && len(j.Exceptions())+len(j.Scores)+len(j.Answers) == 0 {
		return job.Say(job.Skip, "the task is trivial and every check is green"), nil
	}
	facts, err := gather(ctx, j)
	if err != nil {
		return job.Verdict{}, err
	}
	facts.Contract, facts.Criteria, facts.Round = planFor(j, job.Evaluate), j.Reports[job.Criteria], max(len(j.Commits), 1)
	facts.Interpretations = reply.Said(j.Reports[job.Generate], "INTERPRETATION")
	verdict, said, err := r.review(ctx, job.Evaluate, facts, settings)
	verdict.Scores, verdict.Learnt = reply.Scores(said), reply.Said(said, "LEARNING")
	for _, tool := range reply.Said(said, "UNAVAILABLE") {
		verdict.Notes = append(verdict.Notes, "not available to the evaluator: "+tool)
	}
	return verdict, err
}
