package render

import (
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Evidence is what the gates saw, but for what the overview says, in sections that can each be left out.
func (c Change) Evidence() []string {
	if len(c.Gates()) == 0 {
		return nil
	}
	sections := []string{c.judged()}
	for _, gate := range c.Gates() {
		sections = append(sections, seen(gate, c.Verdicts[gate]))
	}
	if coverage := Coverage(c.Job); coverage != "" {
		label := pick.If(c.InGit, "How each requirement is tested", "Where each task was built")
		sections = append(sections, "**"+label+"**, as the reviewer found it\n\n"+coverage)
	}
	return sections
}

func (c Change) judged() string {
	sentence := "The gates judged " + text.Code(c.Base.Short()+".."+c.Head.Short())
	if c.Flip != "" && c.Flip != c.Head {
		sentence += fmt.Sprintf("; the commit after that, %s, only marks it as done", text.Code(c.Flip.Short()))
	}
	return fmt.Sprintf("%s. %s.\n\n", sentence, cost(c.Spend))
}

// seen is one gate's part. Of a claim that holds it gives only the words, and it names each command once.
func seen(gate job.Stage, v *job.Verdict) string {
	var out, quoted strings.Builder
	fmt.Fprintf(&out, "**%s: %s**", text.Inline(string(gate)), text.Inline(string(v.Status)))
	if v.Status != job.Skip && !speaksFirst(v) && len(v.Describe()) == 0 {
		out.WriteString(" " + prose(v.Reason))
	}
	var lines, commands []string
	for _, e := range v.Evidence {
		if !e.Holds {
			lines = append(lines, strings.TrimSpace("**Not so:** "+prose(e.Claim)+" "+runOf(e)))
		} else {
			lines = appendNew(lines, prose(e.Claim))
		}
		if e.Holds && e.Command != "" {
			commands = appendNew(commands, text.Code(text.Line(e.Command, 160)))
			continue
		}
		block(&quoted, "text", e.Output)
		block(&quoted, "diff", e.Diff)
	}
	if len(commands) > 0 {
		lines = append(lines, "Ran "+text.List(commands))
	}
	for _, group := range testGroups(job.Proof{Failing: v.Failing, TurnedGreen: v.TurnedGreen, StayedGreen: v.StayedGreen}) {
		lines = append(lines, group.describe(text.Code))
	}
	for _, note := range v.Notes {
		if !slices.Contains(v.Describe(), note) && !strings.Contains(v.Reason, note) {
			lines = append(lines, prose(note))
		}
	}
	for _, e := range v.Exceptions {
		if e.Diff != "" {
			fmt.Fprintf(&quoted, "The exception in %s:\n\n", text.Code(e.Commit.Short()))
			block(&quoted, "diff", e.Diff)
		}
	}
	for _, line := range lines {
		out.WriteString("\n- " + line)
	}
	return out.String() + "\n\n" + quoted.String() + spots(v.Faults)
}

func runOf(e job.Evidence) string {
	if e.Command == "" {
		return ""
	}
	e.Command = text.Line(e.Command, 160) // so that the exit status is never cut off
	return text.Code(e.Run())
}

func appendNew(lines []string, line string) []string {
	if slices.Contains(lines, line) {
		return lines
	}
	return append(lines, line)
}

// Halt is the evidence of the verdict that stopped a change, unless that is one of its gates'.
func Halt(stage job.Stage, v job.Verdict, c Change) string {
	if gate := c.Verdicts[stage]; gate != nil && gate.Reason == v.Reason {
		return ""
	}
	return "It halted at " + seen(stage, &v) + paragraph(slices.Collect(strings.Lines(Findings(v.Findings))))
}
