// Package render writes verdicts for a person to check: at a terminal, in the
// report, a pull request or a CI summary. Words from agents and tests stay inert.
package render

import (
	"fmt"
	"strings"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Gate shows one verdict with its evidence.
func Gate(stage job.Stage, v *job.Verdict) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s: %s\n\n%s\n\n", text.Inline(string(stage)), text.Inline(string(v.Status)), text.Inline(v.Reason))
	if v.Next != "" && !v.Status.OK() {
		fmt.Fprintf(&out, "Next: %s\n\n", text.Inline(v.Next))
	}
	if len(v.Evidence) > 0 {
		out.WriteString("| Claim | Holds | Run |\n|---|---|---|\n")
		for _, e := range v.Evidence {
			run := ""
			if e.Command != "" {
				e.Command = text.Line(e.Command, 160) // so that the exit status is never cut off
				run = text.Code(e.Run())
			}
			fmt.Fprintf(&out, "| %s | %s | %s |\n", text.Inline(e.Claim), pick.If(e.Holds, "yes", "**no**"), run)
		}
		out.WriteString("\n")
	}
	for _, group := range testGroups(v.Proof) {
		fmt.Fprintf(&out, "%s\n\n", group.describe(text.Code))
	}
	for _, e := range v.Evidence {
		if !e.Holds || e.Command == "" {
			block(&out, "text", e.Output)
			block(&out, "diff", e.Diff)
		}
	}
	out.WriteString(spots(v.Faults))
	for _, e := range v.Exceptions {
		fmt.Fprintf(&out, "**Exception** (%s) in %s: %s\n\n", e.Kind, text.Code(e.Commit.Short()), text.Inline(e.Why))
		block(&out, "diff", e.Diff)
	}
	out.WriteString(Findings(v.Findings))
	for _, note := range v.Notes {
		fmt.Fprintf(&out, "- %s\n", text.Inline(note))
	}
	return strings.TrimRight(out.String(), "\n") + "\n\n"
}

func block(out *strings.Builder, language, content string) {
	if content != "" {
		out.WriteString(text.Fence(language, text.Plain(content)) + "\n\n")
	}
}

// Findings lists findings, one bullet each.
func Findings(findings []job.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		where := ""
		if f.Region != "" {
			where = " " + text.Code(f.Region)
		}
		fmt.Fprintf(&out, "- **%s**%s: %s\n", text.Inline(string(f.Severity)), where, text.Inline(f.Summary))
	}
	return out.String()
}

// Gates shows every gate's verdict on the job.
func Gates(j *job.Job) (sections []string) {
	for _, stage := range j.Gates() {
		sections = append(sections, Gate(stage, j.Verdicts[stage]))
	}
	return sections
}

// Coverage shows how the reviewer found each requirement to be tested; it is "" without a map.
func Coverage(j *job.Job) string {
	var rows []job.Coverage
	for _, gate := range j.Gates() {
		if verdict := j.Verdicts[gate]; verdict.Status.OK() {
			rows = append(rows, verdict.Coverage...)
		}
	}
	if len(rows) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("| Requirement | Status | Evidence |\n|---|---|---|\n")
	for _, c := range rows {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", prose(c.Requirement), c.Status, prose(c.Evidence))
	}
	return out.String() + "\n"
}

func cost(s job.Spend) string {
	words := pick.If(s.Unpriced && s.USD == 0, "The agents reported no cost", "Agents cost "+s.Dollars())
	if s.Input+s.Output == 0 {
		return words
	}
	return fmt.Sprintf("%s (%d tokens in, %d out)", words, s.Input, s.Output)
}
