package render

import (
	"fmt"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Terminal shows a verdict: in a run one line, since the report has the rest; alone, the evidence too.
func Terminal(j *job.Job, stage job.Stage) string {
	v := j.Verdicts[stage]
	if j.Run != "" {
		return stageLine(j, stage, v)
	}
	var out strings.Builder
	reason, detail, _ := strings.Cut(v.Reason, "\n")
	fmt.Fprintf(&out, "%s: %s %s\n", strings.TrimSpace(j.Slug+" "+string(stage)), v.Status, reason)
	// The bar keeps a CI runner from taking test output for one of its own commands.
	quote := func(s string) {
		if s != "" {
			out.WriteString(text.Indent(s, "       | ") + "\n")
		}
	}
	quote(detail)
	for _, e := range v.Evidence {
		fmt.Fprintf(&out, "  %s  %s\n", pick.If(e.Holds, "ok ", "NOT"), text.Line(e.Claim, 300))
		if e.Command != "" {
			e.Command = text.Line(e.Command, 300)
			fmt.Fprintf(&out, "       $ %s\n", e.Run())
		}
		if !e.Holds {
			quote(e.Output)
			quote(e.Diff)
		}
	}
	for _, group := range testGroups(v.Proof) {
		fmt.Fprintf(&out, "  %s\n", group.describe(func(name string) string { return name }))
	}
	for _, spot := range v.Spots() {
		fmt.Fprintf(&out, "  at %s\n", text.Line(spot.Place()+": "+spot.What, 300))
		quote(strings.TrimSuffix(spot.Diff, "\n"))
	}
	for _, f := range v.Findings {
		fmt.Fprintf(&out, "  %s  %s\n", f.Severity, text.Line(f.Region+" "+f.Summary, 300))
	}
	for _, e := range v.Exceptions {
		fmt.Fprintf(&out, "  exception (%s) in %s: %s\n", e.Kind, e.Commit.Short(), text.Line(e.Why, 300))
		quote(e.Diff)
	}
	for _, note := range v.Notes {
		if !strings.Contains(reason, note) {
			fmt.Fprintf(&out, "  note: %s\n", text.Line(note, 1000))
		}
	}
	if v.Next != "" {
		fmt.Fprintf(&out, "next: %s\n", v.Next)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// stageLine is a verdict as a run shows it.
func stageLine(j *job.Job, stage job.Stage, v *job.Verdict) string {
	label := string(stage)
	cost := ""
	if j.Step != nil {
		label = doc.StepIDs(j.Step.First, j.Step.Last) + " " + strings.TrimPrefix(label, "step-")
	}
	if v.Spend.USD > 0 || v.Spend.Unpriced {
		cost = v.Spend.Dollars()
	}
	return fmt.Sprintf("%s  %-18s %-7s %6s %6s  %s", j.Slug, label, v.Status, text.Duration(v.Seconds), cost, text.Line(v.Reason, 240))
}
