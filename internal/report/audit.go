package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/render"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// auditPath is where a task's trail goes, in the user's checkout. A second run of the day gets the time as well.
func (r *Report) auditPath() string {
	day, clock, _ := strings.Cut(r.Name(), "-")
	path := filepath.Join(r.Repo.Dir, ".agents.tmp", "forge", "feedback-"+day+"-"+r.entries[0].Slug)
	if raw, err := os.ReadFile(path + ".md"); err == nil && !strings.Contains(string(raw), r.Name()) {
		path += "-" + clock
	}
	return path + ".md"
}

// contribution is what a role added to a task; it is "" if the task would have gone the same without it.
func contribution(e *record.Entry, role job.Stage) string {
	switch role {
	case job.Generate:
		return "wrote the change"
	case job.Evaluate:
		if n := len(slices.DeleteFunc(slices.Clone(e.Findings), func(f record.Logged) bool { return !f.Severity.Halts() })); n > 0 {
			return "caught " + text.Count(n, "blocker")
		}
		return ""
	default:
		return strings.Join(slices.Concat(reply.Said(e.Reports[role], "CRITICAL"), reply.Said(e.Reports[role], "CONTRIBUTION")), "; ")
	}
}

// spendOf counts repairs as the generator's work, and writing the criteria as the investigator's.
func spendOf(charges []job.Charge, role job.Stage) (usd float64, ran bool) {
	for _, charge := range charges {
		if cmp.Or(map[job.Stage]job.Stage{"repair": job.Generate, job.Criteria: job.Investigate}[charge.Role], charge.Role) == role {
			usd, ran = usd+charge.USD, ran || charge.Role == role
		}
	}
	return usd, ran
}

func (r *Report) saveAuditTrail() error {
	if r.Recipe != job.TaskRecipe || r.entries[0].StartedAt == 0 {
		return nil
	}
	e, j := r.entries[0], r.jobs[0]
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\nRun %s, branch %s.\n\n## Task\n\n%s\n\n", words(e.Title), r.Name(), code(e.Branch), text.Fence("text", text.Plain(j.Text)))
	for _, role := range job.Standard.Agents() {
		if report := e.Reports[role]; report != "" {
			fmt.Fprintf(&out, "## Output of %s\n\n%s\n\n", role, text.Fence("markdown", text.Plain(report)))
		}
	}
	for _, answer := range e.Answers {
		fmt.Fprintf(&out, "## The user's word\n\n%s\n\n", text.Fence("text", text.Plain(strings.TrimSpace(answer.Question+"\n\n"+answer.Answer))))
	}
	out.WriteString("## Findings\n\n")
	for _, f := range e.Findings {
		out.WriteString(render.Findings([]job.Finding{f.Finding}))
	}
	for _, lesson := range e.Shared {
		fmt.Fprintf(&out, "- Shared learning: %s\n", words(lesson))
	}
	out.WriteString("\n## Last round\n\n" + strings.Join(render.Gates(j), ""))
	r.writeMetrics(&out, e)
	return disk.Write(r.auditPath(), []byte(out.String()))
}

func (r *Report) writeMetrics(out *strings.Builder, e *record.Entry) {
	var used []string
	var value strings.Builder
	for _, role := range job.Standard.Agents() {
		if usd, ran := spendOf(r.charges, role); ran {
			added, skip := contribution(e, role), "no"
			if added == "" && role != job.Evaluate {
				skip = "yes: it reported nothing that was not obvious"
			}
			used = append(used, string(role))
			fmt.Fprintf(&value, "| %s | %s | %s | $%.2f |\n", role, words(cmp.Or(added, "nothing found")), skip, usd)
		}
	}
	verdict := pick.If(e.Status == record.Done, "PASS", "FAIL (escalated)")
	if e.Status == record.Paused {
		verdict = "none yet: paused"
	}
	fmt.Fprintf(out, "## Pipeline Metrics\n\n- **Route:** %s\n- **Agents used:** %s\n- **Iterations:** %d/%d\n- **Final verdict:** %s\n- **Quality dimensions (final):** %s\n",
		e.Route, strings.Join(used, ", "), iterations(e), r.Config.Rework.Max+1, verdict, finalScores(r.jobs[0]))
	for i := 0; i < len(e.Scores) && len(e.Reworks) > 0; i++ {
		fmt.Fprintf(out, "- **Evaluation %d:** %s\n", i+1, scores(e.Scores[i]))
	}
	if stagnant := e.Stagnant(); len(stagnant) > 0 {
		fmt.Fprintf(out, "- **Not improving:** %s\n", strings.Join(stagnant, ", "))
	}
	fmt.Fprintf(out, "\n### Per-Agent Value\n\n| Agent | Key contribution | Could skip? | Cost |\n|---|---|---|---|\n%s\n### Reconciliations\n\n", &value)
	reconciliations := reply.Said(e.Reports[job.Generate], "RECONCILIATION")
	for _, reconciliation := range reconciliations {
		fmt.Fprintf(out, "- %s\n", words(reconciliation))
	}
	if len(reconciliations) == 0 {
		out.WriteString("None.\n")
	}
}

func iterations(e *record.Entry) int {
	if !e.Built {
		return 0
	}
	return len(slices.DeleteFunc(slices.Clone(e.Reworks), record.Rework.Asked)) + 1
}

// The marks of an earlier commit say nothing about the last.
func finalScores(j *job.Job) string {
	if evaluation := j.Verdicts[job.Evaluate]; evaluation != nil && evaluation.Scores != nil {
		return scores(*evaluation.Scores)
	}
	return "not scored"
}

func scores(given job.Scores) string {
	var marks []string
	for i, name := range job.Dimensions {
		marks = append(marks, fmt.Sprintf("%s %d/3", name, given[i]))
	}
	return strings.Join(marks, ", ")
}

// taskSummary adds what only a task has to the closing words.
func (r *Report) taskSummary() string {
	e, j := r.entries[0], r.jobs[0]
	var out strings.Builder
	if e.Question != text.Line(e.Question, 300) { // the line above had no room for it
		fmt.Fprintf(&out, "the question in full:\n%s\n", text.Indent(text.Plain(e.Question), "  "))
	}
	if evaluation := j.Verdicts[job.Evaluate]; evaluation != nil && evaluation.Status != job.Skip {
		blockers := evaluation.Halting()
		fmt.Fprintf(&out, "BLOCKERs: %d, WARNINGs: %d; %s\n", len(blockers), len(evaluation.Findings)-len(blockers), finalScores(j))
		for _, f := range blockers {
			fmt.Fprintf(&out, "  %s\n", text.Line(f.Region+" "+f.Summary, 300))
		}
	}
	for _, gate := range []job.Stage{job.Checks, job.Evaluate} {
		if verdict := j.Verdicts[gate]; verdict != nil {
			if gate == job.Checks && verdict.Status == job.Pass {
				fmt.Fprintf(&out, "checked: %s\n", verdict.Reason)
			}
			for _, note := range verdict.Notes {
				fmt.Fprintf(&out, "note: %s\n", text.Line(note, 300))
			}
		}
	}
	if _, offered, _ := strings.Cut(doc.Sections(e.Reports[job.Challenge], "Criteria suggestions"), "\n"); reply.Something(strings.Trim(offered, "-() \n")) != "" {
		fmt.Fprintf(&out, "the challenger suggests adding to the criteria, which is left to you:\n%s\n", text.Indent(strings.TrimSpace(offered), "  "))
	}
	if e.StartedAt > 0 {
		fmt.Fprintf(&out, "audit trail: %s\n", r.auditPath())
	}
	return out.String()
}

// Roles shows, over every task of the checkout, how often each role added something and what it cost.
func Roles(repo git.Repo) (string, error) {
	type tally struct {
		runs, useful int
		usd          float64
	}
	tallies := map[job.Stage]tally{}
	for _, dir := range record.All(repo) {
		run, err := record.Open(dir)
		if err != nil || run.Recipe != job.TaskRecipe {
			continue // a run that died before its record was whole has nothing to add
		}
		e, err := run.Entry(run.Slugs[0])
		charges, unread := job.Charges(dir)
		if err = cmp.Or(err, unread); err != nil {
			return "", err
		}
		for _, role := range job.Standard.Agents() {
			if usd, ran := spendOf(charges, role); ran {
				t := tallies[role]
				tallies[role] = tally{t.runs + 1, t.useful + min(len(contribution(e, role)), 1), t.usd + usd}
			}
		}
	}
	if len(tallies) == 0 {
		return "no task has been run in this checkout\n", nil
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "role\ttasks\tadded something\tcost\t")
	for _, role := range job.Standard.Agents() {
		if t := tallies[role]; t.runs > 0 {
			fmt.Fprintf(table, "%s\t%d\t%d\t$%.2f\t%s\n", role, t.runs, t.useful, t.usd, pick.If(t.useful == 0, "has not earned its cost yet", ""))
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return out.String() + "The first three roles report their own contribution; the evaluator's is the blockers that it caught.\n", nil
}
