package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/render"
	"makegood/internal/reply"
	"makegood/internal/role"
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
func contribution(e *record.Entry, of role.Role) string {
	switch of.Kind {
	case job.Write:
		return "wrote the change"
	case job.Gate:
		blockers := slices.DeleteFunc(slices.Clone(e.Findings), func(f record.Logged) bool { return !f.Severity.Halts() })
		return pick.If(len(blockers) > 0, "caught "+text.Count(len(blockers), "blocker"), "")
	default:
		report := e.Reports[of.Name]
		return strings.Join(slices.Concat(reply.Said(report, "CRITICAL"), reply.Said(report, "CONTRIBUTION")), "; ")
	}
}

func spendOf(charges []job.Charge, of role.Role) (spend job.Spend, ran bool) {
	for _, charge := range charges {
		if paid, _ := role.Named(charge.Role); paid.CountsAs == of.Name { // a role that is unknown counts as none
			spend.Add(charge.Spend)
			ran = ran || paid.Name == of.Name
		}
	}
	return spend, ran
}

// evaluation is the verdict of the role that judged the task's last commit, or nil.
func evaluation(j *job.Job) *job.Verdict {
	roles := role.Audited(j.Route)
	return j.Verdicts[roles[len(roles)-1].Name]
}

func (r *Report) saveAuditTrail() error {
	if !r.Audited || r.entries[0].StartedAt == 0 {
		return nil
	}
	e, j := r.entries[0], r.changes[0].Job
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\nRun %s, branch %s.\n\n", words(e.Title), r.Name(), code(e.Branch))
	fmt.Fprintf(&out, "## Task\n\n%s\n\n", text.Fence("text", text.Plain(j.Text)))
	for _, of := range role.Audited(job.Standard) {
		if report := e.Reports[of.Name]; report != "" {
			fmt.Fprintf(&out, "## Output of %s\n\n%s\n\n", of.Name, text.Fence("markdown", text.Plain(report)))
		}
	}
	for _, answer := range e.Answers {
		exchange := strings.TrimSpace(answer.Question + "\n\n" + answer.Answer)
		fmt.Fprintf(&out, "## The user's word\n\n%s\n\n", text.Fence("text", text.Plain(exchange)))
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
	for _, of := range role.Audited(job.Standard) {
		if spend, ran := spendOf(r.charges, of); ran {
			added, skip := contribution(e, of), "no"
			if added == "" && of.Kind != job.Gate {
				skip = "yes: it reported nothing that was not obvious"
			}
			used = append(used, string(of.Name))
			fmt.Fprintf(&value, "| %s | %s | %s | %s |\n", of.Name, words(cmp.Or(added, "nothing found")), skip, spend.Dollars())
		}
	}
	verdict := pick.If(e.Status == record.Done, "PASS", "FAIL (escalated)")
	if e.Status == record.Paused {
		verdict = "none yet: paused"
	}
	fmt.Fprintf(out, "## Pipeline Metrics\n\n- **Route:** %s\n- **Agents used:** %s\n", e.Route, strings.Join(used, ", "))
	fmt.Fprintf(out, "- **Iterations:** %d/%d\n- **Final verdict:** %s\n", iterations(e), r.Config.Rework.Max+1, verdict)
	fmt.Fprintf(out, "- **Quality dimensions (final):** %s\n", finalScores(r.changes[0].Job))
	for i := 0; i < len(e.Scores) && len(e.Reworks) > 0; i++ {
		fmt.Fprintf(out, "- **Evaluation %d:** %s\n", i+1, scores(e.Scores[i]))
	}
	if stagnant := e.Stagnant(); len(stagnant) > 0 {
		fmt.Fprintf(out, "- **Not improving:** %s\n", strings.Join(stagnant, ", "))
	}
	out.WriteString("\n### Per-Agent Value\n\n| Agent | Key contribution | Could skip? | Cost |\n|---|---|---|---|\n")
	fmt.Fprintf(out, "%s\n### Reconciliations\n\n", &value)
	reconciliations := role.Reconciliations(e.Handoff)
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
	return len(slices.DeleteFunc(slices.Clone(e.Reworks), func(w record.Rework) bool { return w.Outcome == record.Asked })) + 1
}

// The marks of an earlier commit say nothing about the last.
func finalScores(j *job.Job) string {
	if evaluation := evaluation(j); evaluation != nil && evaluation.Scores != nil {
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
	e, j := r.entries[0], r.changes[0].Job
	var out strings.Builder
	if e.Question != text.Line(e.Question, 300) { // the line above had no room for it
		fmt.Fprintf(&out, "the question in full:\n%s\n", text.Indent(text.Plain(e.Question), "  "))
	}
	if evaluation := evaluation(j); evaluation != nil && evaluation.Status != job.Skip {
		blockers := evaluation.Halting()
		fmt.Fprintf(&out, "BLOCKERs: %d, WARNINGs: %d; %s\n", len(blockers), len(evaluation.Findings)-len(blockers), finalScores(j))
		for _, f := range blockers {
			fmt.Fprintf(&out, "  %s\n", text.Line(f.Region+" "+f.Summary, 300))
		}
	}
	for _, gate := range j.Gates() {
		verdict := j.Verdicts[gate]
		if verdict.Status == job.Pass && len(verdict.Evidence) > 0 {
			fmt.Fprintf(&out, "checked: %s\n", verdict.Reason)
		}
		for _, note := range verdict.Notes {
			fmt.Fprintf(&out, "note: %s\n", text.Line(note, 300))
		}
	}
	if offered := role.SuggestedCriteria(e.Handoff); offered != "" {
		fmt.Fprintf(&out, "the challenger suggests adding to the criteria, which is left to you:\n%s\n", text.Indent(offered, "  "))
	}
	if e.StartedAt > 0 {
		fmt.Fprintf(&out, "audit trail: %s\n", r.auditPath())
	}
	return out.String()
}
