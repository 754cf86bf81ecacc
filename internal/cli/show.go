package cli

import (
	"fmt"
	"os"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/proof"
	"makegood/internal/text"
)

// show tells people a verdict: in a run one line, since the report has the rest; alone, the evidence too.
func show(j *job.Job, stage job.Stage, v *job.Verdict) {
	if j.Run != "" {
		Say("%s", StageLine(j, stage, v))
		return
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
	Say("%s", strings.TrimSuffix(out.String(), "\n"))
}

// StageLine is a verdict as a run shows it.
func StageLine(j *job.Job, stage job.Stage, v *job.Verdict) string {
	label, cost := string(stage), ""
	if j.Step != nil {
		label = doc.StepIDs(j.Step.First, j.Step.Last) + " " + strings.TrimPrefix(label, "step-")
	}
	if v.Spend.USD > 0 || v.Spend.Unpriced {
		cost = v.Spend.Dollars()
	}
	return fmt.Sprintf("%s  %-18s %-7s %6s %6s  %s", j.Slug, label, v.Status, text.Duration(v.Seconds), cost, text.Line(v.Reason, 240))
}

// tellActions adds annotations and a step summary when a gate runs under GitHub Actions.
func tellActions(stage job.Stage, v *job.Verdict) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotate := func(level, file, words string) {
		if file != "" {
			file = "file=" + property.Replace(file) + ","
		}
		Say("::%s %stitle=makegood %s::%s", level, file, stage, message.Replace(words))
	}
	level := "warning"
	if !v.Status.OK() {
		level = "error"
		annotate(level, "", strings.TrimSpace(fmt.Sprintf("%s %s\n%s", v.Status, v.Reason, v.Next)))
	}
	for _, path := range v.Undeclared {
		annotate(level, path, "changed, but not declared")
	}
	for _, over := range v.Oversize {
		annotate(level, over.Path, fmt.Sprintf("%d lines changed, over the bound of %d", over.Lines, over.Bound))
	}
	for _, e := range v.Exceptions {
		annotate("notice", "", fmt.Sprintf("%s in %s: %s", e.Kind, e.Commit.Short(), e.Why))
	}
	for _, e := range v.Evidence {
		if e.Flaky {
			annotate("warning", "", "flaky: "+e.Run())
		}
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		summary, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err == nil {
			defer summary.Close()
			_, err = summary.WriteString(proof.Gate(stage, v))
		}
		if err != nil {
			Say("the step summary was not written: %v", err)
		}
	}
}
