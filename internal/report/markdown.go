package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/record"
	"makegood/internal/render"
	"makegood/internal/text"
)

// Markdown is the whole report: first what the person who merges needs, and then the evidence, folded.
func (r *Report) Markdown() string {
	var out, changes, folded, costs strings.Builder
	fmt.Fprintf(&out, "# Run %s: %s\n\n", r.Name(), r.headline())
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "**Warning:** %s\n\n", words(warning))
	}
	for i, e := range r.entries {
		r.writeChange(&changes, e, r.changes[i])
		folded.WriteString(render.Fold("Evidence for "+words(e.Slug), r.evidence(e, r.changes[i])))
	}
	if len(r.entries) == 1 {
		out.WriteString(changes.String() + r.toMerge())
	} else { // several changes would push the commands off the first screen
		out.WriteString(r.table() + r.toMerge() + changes.String())
	}
	if len(r.candidates) > 0 {
		fmt.Fprintf(&out, "## Candidate learnings\n\n%s\n\nAccept or discard them with:\n\n", text.Fence("text", learnings.List(r.candidates)))
		out.WriteString(shell(r.Command("implement-learnings")))
	}
	r.writeSpend(&costs)
	r.writeTimeline(&costs)
	folded.WriteString(render.Fold("Cost and time", costs.String()))
	if folded.Len() > 0 {
		out.WriteString("## Evidence\n\n" + folded.String())
	}
	return strings.TrimRight(out.String(), "\n") + "\n"
}

func (r *Report) table() string {
	rows := "| Document | Result | Where |\n|---|---|---|\n"
	for _, e := range r.entries {
		status := string(e.Status)
		if e.Halted() && e.Status != record.Done {
			status = strings.ToUpper(status)
		}
		rows += fmt.Sprintf("| %s | %s | %s |\n", words(e.Slug), status, r.where(e))
	}
	return rows + "\n"
}

func (r *Report) where(e *record.Entry) string {
	if r.gone[e.Branch] {
		return code(e.Branch) + " (no longer here)"
	}
	return cmp.Or(words(e.PullRequest), code(e.Branch))
}

func (r *Report) writeChange(out *strings.Builder, e *record.Entry, change render.Change) {
	if e.StartedAt == 0 && len(r.entries) > 1 && (!e.Halted() || e.Cause == job.UpstreamHalted) {
		return
	}
	fmt.Fprintf(out, "## %s: %s\n\n", words(e.Slug), words(e.Title))
	if len(r.entries) == 1 && e.Branch != "" {
		fmt.Fprintf(out, "It is on %s.\n\n", r.where(e))
	}
	if !e.Complete() || e.Halted() {
		fmt.Fprintf(out, "**%s**\n\n", words(result(e)))
	}
	if !e.Complete() || e.Halted() || e.InLabels || e.Shipped || e.Mode == job.Here {
		r.writeNext(out, e)
	}
	out.WriteString(strings.Join(change.Overview(), ""))
}

func (r *Report) writeNext(out *strings.Builder, e *record.Entry) {
	for _, action := range r.next(e) {
		if strings.HasPrefix(action, r.runs[e].Command("")) || strings.HasPrefix(action, "git ") {
			out.WriteString(shell(text.Plain(action)))
		} else {
			fmt.Fprintf(out, "Next: %s\n\n", words(action))
		}
	}
}

func (r *Report) evidence(e *record.Entry, change render.Change) string {
	if e.StartedAt == 0 {
		return ""
	}
	var out strings.Builder
	if e.Halted() {
		out.WriteString(render.Halt(e.StageName(), r.runs[e].HaltVerdict(e), change))
	}
	out.WriteString(strings.Join(change.Evidence(), ""))
	if !e.InGit && !e.InLabels {
		r.writeSteps(&out, e)
	}
	writeHistory(&out, e)
	fmt.Fprintf(&out, "Transcripts, commands and verdicts are in %s.\n\n", text.Code(e.Slug+"/"))
	return out.String()
}

// writeHistory says what was sent back on the way.
func writeHistory(out *strings.Builder, e *record.Entry) {
	var lines []string
	for _, block := range e.Blocks {
		lines = append(lines, fmt.Sprintf("Step %d was sent back: %s", block.Step, words(block.Reason)))
	}
	for _, w := range e.Reworks {
		outcome := strings.Replace(string(cmp.Or(w.Outcome, "open")), string(record.Kept), "kept", 1)
		about := strings.TrimPrefix(w.Gate+": "+text.Clip(w.Finding, 200), ": ")
		cost := job.Spend{USD: w.USD, Unpriced: w.USD == 0}
		spent := fmt.Sprintf("%s, %d tokens, %s", words(cmp.Or(w.Model, "no model named")), w.Tokens, cost.Dollars())
		lines = append(lines, fmt.Sprintf("Rework %d (%s; %s), for %s", w.Attempt, outcome, spent, words(about)))
	}
	for _, lesson := range e.Lessons {
		if slices.ContainsFunc(e.Findings, func(f record.Logged) bool { return slices.Contains(f.Tags, strings.ToLower(lesson.Class)) }) {
			lines = append(lines, fmt.Sprintf("The learning %s (%s) recurred, although the builder was told of it.", lesson.ID, words(lesson.Class)))
		}
	}
	if len(lines) > 0 {
		out.WriteString("**On the way**\n- " + strings.Join(lines, "\n- ") + "\n\n")
	}
}
