package role

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// CriteriaFile is the contract between a task's generator and its evaluator. The user owns it.
const CriteriaFile = ".agents/forge/evaluator-criteria.md"

// Report is what an earlier role wrote or, if sections are named, those parts of it.
func (t *Turn) Report(role job.Stage, sections ...string) string {
	if len(sections) == 0 {
		return t.Reports[role]
	}
	return doc.Sections(t.Reports[role], sections...)
}

// readThoughts reads a report that must have these sections for the next role to work from it.
func readThoughts(sections ...string) func(*Turn) (job.Verdict, error) {
	return func(t *Turn) (job.Verdict, error) {
		if err := t.sections(sections...); err != nil {
			return job.Verdict{}, err
		}
		report := t.agent.Secrets.HideText(t.said)
		t.Keep(t.Role.Name, report)
		questions, unclear := reply.Flagged(report, "QUESTION")
		if t.Role.Name != plan { // a planner only quotes the gaps, which are settled by now
			gaps, unclearGaps := reply.Flagged(report, "CRITICAL")
			questions, unclear = append(gaps, questions...), append(unclear, unclearGaps...)
		}
		if len(unclear) > 0 && t.rejected == 0 {
			return job.Verdict{}, t.restate(fmt.Errorf("it is unclear whether this is for the user to decide: %q", unclear[0]))
		}
		questions = append(questions, unclear...) // what is still unclear is put to them
		t.Question = strings.Join(questions, "\n")
		contribution := strings.Join(reply.Said(report, "CONTRIBUTION"), " ")
		return job.Say(job.Pass, "%s", cmp.Or(contribution, text.Line(t.Question, 300), "nothing beyond the obvious")), nil
	}
}

// criteriaExist prefers the user's own copy.
func criteriaExist(t *Turn) (job.Verdict, error) {
	written, err := os.ReadFile(filepath.Join(t.Repo.Dir, CriteriaFile))
	if os.IsNotExist(err) {
		committed, missing := t.Repo.File(t.ctx, t.Base, CriteriaFile)
		written, err = committed.Data, missing
	}
	switch {
	case len(written) > 0:
		t.Keep(t.Role.Name, text.Decode(written))
		return job.Say(job.Skip, "%s exists", CriteriaFile), err
	case t.Route == job.Trivial:
		return job.Say(job.Skip, "a trivial task needs none"), err
	}
	return job.Verdict{}, err
}

var listItem = text.Pattern(`(?m)^(?:\d+[.)]|[-*]) `)

func readCriteria(t *Turn) (job.Verdict, error) {
	if err := t.sections("Tier 1"); err != nil {
		return job.Verdict{}, err
	}
	written := t.agent.Secrets.HideText(t.said)
	t.Keep(t.Role.Name, written)
	rules := func(tier string) int { return len(listItem().FindAllString(doc.Sections(written, tier), -1)) }
	verdict := job.Say(job.Pass, "wrote %s in your checkout, with %s in Tier 1 and %d in Tier 2; read it, edit it and commit it",
		CriteriaFile, text.Count(rules("Tier 1"), "rule"), rules("Tier 2"))
	return verdict, disk.Write(filepath.Join(t.Repo.Dir, CriteriaFile), []byte(written+"\n"))
}

func (t *Turn) generatorNotes(report reply.Report) string {
	notes := fmt.Sprintf("Round %d: %s\n", len(t.Commits)+1, text.Line(report.Summary, 1000))
	if read := reply.Something(report.Interpretation); read != "" {
		notes += "INTERPRETATION: " + read + "\n"
	}
	for _, reconciliation := range report.Reconciliations {
		notes += "RECONCILIATION: " + text.Line(reconciliation, 1000) + "\n"
	}
	return notes
}

// Interpretations is how the generator read what could be read in two ways.
func (t *Turn) Interpretations() []string { return reply.Said(t.Reports[generate], "INTERPRETATION") }

// Reconciliations is where the generator found that the code contradicted the plan.
func Reconciliations(h job.Handoff) []string {
	return reply.Said(h.Reports[generate], "RECONCILIATION")
}

// SuggestedCriteria is what the challenger would add to the project's criteria, or "".
func SuggestedCriteria(h job.Handoff) string {
	_, offered, _ := strings.Cut(doc.Sections(h.Reports[challenge], "Criteria suggestions"), "\n")
	return pick.If(reply.Something(strings.Trim(offered, "-() \n")) != "", strings.TrimSpace(offered), "")
}

// Round counts from 1.
func (t *Turn) Round() int { return max(len(t.Commits), 1) }

func trivialAndGreen(t *Turn) (job.Verdict, error) {
	ran, remarks := false, len(t.Exceptions())+len(t.Scores)+len(t.Answers)
	for _, verdict := range t.Verdicts {
		ran = ran || verdict.Status == job.Pass && len(verdict.Evidence) > 0
		remarks += len(verdict.Notes)
	}
	if t.Route != job.Trivial || !ran || remarks > 0 || t.Revision != nil {
		return job.Verdict{}, nil
	}
	if harmless, err := t.changesOnlyWords(); err != nil || !harmless {
		return job.Verdict{}, err
	}
	return job.Say(job.Skip, "only words changed, and every check is green"), nil
}

var prose = []string{"*.{md,markdown,rst,adoc}", "{LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,README,CHANGELOG}{,.txt}", "doc{,s}/**/*.txt"}

// changesOnlyWords lets the diff decide what the task's words could only guess.
func (t *Turn) changesOnlyWords() (bool, error) {
	change, err := t.Change()
	if err != nil {
		return false, err
	}
	sameCode := slices.ContainsFunc(t.Stages(), func(stage job.Stage) bool {
		return t.Verdicts[stage].SameCode && t.Verdicts[stage].Head == t.Head
	})
	for _, file := range change.Files {
		kind := t.checkouts.Kind(file.Path)
		isProse := kind == project.Other && project.Matches(prose, file.Path)
		if onlyComments := kind == project.Source && sameCode; !isProse && !onlyComments {
			return false, nil
		}
	}
	return true, nil
}

func readEvaluation(t *Turn) (job.Verdict, error) {
	verdict, err := readReview(t)
	if err == nil && verdict.Status == job.Pass {
		err = t.checkUnedited()
	}
	verdict.Scores, verdict.Learnt = reply.Scores(t.all), reply.Said(t.all, "LEARNING")
	for _, tool := range reply.Said(t.all, "UNAVAILABLE") {
		verdict.Notes = append(verdict.Notes, "not available to the evaluator: "+tool)
	}
	return verdict, err
}
