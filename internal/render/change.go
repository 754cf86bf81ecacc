package render

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

// Change is one job as the person who merges it reads it, in the report and in the pull request.
type Change struct {
	*job.Job
	Stat     string        // git's diffstat
	LeftOpen []job.Finding // by reviews of its steps and of earlier commits
	Spend    job.Spend
}

// Redacted returns a copy in which hide has seen every piece of text.
func (c Change) Redacted(hide func(string) string) Change {
	verdicts := c.Verdicts
	redact(reflect.ValueOf(&c).Elem(), hide)
	c.Verdicts = nil
	for stage, verdict := range verdicts {
		c.Add(stage, Redact(*verdict, hide))
	}
	return c
}

// Overview says what changed and what to look at, in sections that can each be left out.
func (c Change) Overview() []string {
	var words []string
	for _, line := range c.inWords() {
		words = append(words, "- "+line+"\n")
	}
	var stat strings.Builder
	if c.Stat != "" {
		block(&stat, "text", " "+strings.TrimLeft(c.Stat, " "))
	}
	for _, gate := range c.Gates() {
		if verdict := c.Verdicts[gate]; speaksFirst(verdict) {
			stat.WriteString(prose(verdict.Reason) + ".\n\n")
		}
	}
	return []string{paragraph(words), stat.String(), c.toLookAt()}
}

// mostWords is how many steps, or summaries, the overview has room for.
const mostWords = 6

// inWords is what the authors say that they did, or else the steps of the document, once they are built.
func (c Change) inWords() (lines []string) {
	for _, commit := range c.Commits {
		if commit.Summary != "" {
			lines = append(lines, fmt.Sprintf("%s, in the agent's words: %s", text.Inline(string(commit.Stage)), prose(commit.Summary)))
		}
	}
	if len(lines) == 0 && c.Built {
		for _, step := range c.Steps[:min(len(c.Steps), mostWords)] {
			lines = append(lines, prose(text.Line(step.Text, 160)))
		}
		if more := len(c.Steps) - mostWords; more > 0 {
			lines = append(lines, "and "+text.Count(more, "more step"))
		}
	}
	if c.Revision != nil {
		for _, request := range c.Revision.Requests {
			opening, _, _ := strings.Cut(request.Evidence, "\n\n")
			lines = append(lines, "Revised. "+prose(text.Line(request.Summary+" "+opening, 200)))
		}
	}
	return lines
}

func (c Change) toLookAt() string {
	var lines, skipped []string
	for _, gate := range c.Gates() {
		verdict := c.Verdicts[gate]
		lines = append(lines, concerns(verdict)...)
		for _, check := range verdict.NotRun {
			skipped = append(skipped, prose(check))
		}
		if verdict.Status == job.Skip && !verdict.Routine {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", text.Inline(string(gate)), prose(verdict.Reason)))
		}
	}
	for _, finding := range c.openFindings() {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(Findings([]job.Finding{finding}), "- ")))
	}
	if len(skipped) > 0 {
		lines = append(lines, "**Skipped:** "+strings.Join(skipped, "; "))
	}
	switch {
	case len(lines) > 0:
		return "### What to look at\n\n- " + strings.Join(lines, "\n- ") + "\n\n"
	case c.Flip != "" && len(c.Gates()) > 0:
		return "Every gate passed, with no exception and no open finding.\n\n"
	}
	return ""
}

// openFindings has the gravest first, and each once however many reviews raised it.
func (c Change) openFindings() (open []job.Finding) {
	all := slices.Clone(c.OpenFindings)
	for _, gate := range c.Gates() {
		all = append(all, c.Verdicts[gate].Findings...)
	}
	for _, f := range append(all, c.LeftOpen...) {
		if !slices.ContainsFunc(open, func(seen job.Finding) bool { return seen.Summary == f.Summary && seen.Region == f.Region }) {
			open = append(open, f)
		}
	}
	gravity := func(f job.Finding) int {
		if f.Severity.Rank() < 0 {
			return job.Major.Rank()
		}
		return f.Severity.Rank()
	}
	slices.SortStableFunc(open, func(a, b job.Finding) int { return cmp.Compare(gravity(b), gravity(a)) })
	return open
}

// concerns is what a gate let through, and a person may not.
func concerns(v *job.Verdict) (lines []string) {
	for _, e := range v.Exceptions {
		lines = append(lines, fmt.Sprintf("**Exception** (%s) in %s: %s", e.Kind, text.Code(e.Commit.Short()), prose(e.Why)))
	}
	for _, stray := range v.Describe() {
		lines = append(lines, "**Stray:** "+text.Inline(stray))
	}
	if len(v.Survivors) > 0 {
		lines = append(lines, "**No test holds** "+places(v.Survivors))
	}
	if len(v.Suspects) > 0 {
		lines = append(lines, "**May be hard-coded:** "+places(v.Suspects))
	}
	var untested []string
	for _, row := range v.Coverage {
		if row.Status == job.Gap || row.Status == job.Proposed {
			untested = append(untested, text.Line(row.Requirement, 60))
		}
	}
	if len(untested) > 0 && v.Status.OK() {
		lines = append(lines, "**Not shown to be met:** "+prose(text.List(untested)))
	}
	for _, group := range testGroups(job.Proof{OldFailures: v.OldFailures, FlakyTests: v.FlakyTests}) {
		lines = append(lines, group.describe(text.Code))
	}
	return lines
}

// speaksFirst is true of a verdict whose reason belongs on the first screen: how many planted faults were caught.
func speaksFirst(v *job.Verdict) bool { return v.Planted > 0 && v.Status != job.Skip }

func places(spots []job.Spot) string {
	var all []string
	for _, spot := range spots {
		all = appendNew(all, text.Code(spot.Place()))
	}
	return text.List(all)
}

var codeSpan = text.Pattern("`[^`\\s][^`]*`")

// prose is text.Inline, but keeps the code spans in which people and agents name things.
func prose(words string) string {
	words = text.Line(words, 600)
	between := codeSpan().Split(words, -1)
	if strings.Contains(strings.Join(between, ""), "`") || strings.Contains(words, "``") {
		return text.Inline(words)
	}
	spans := codeSpan().FindAllString(words, -1)
	var out strings.Builder
	for i, plain := range between {
		inert := text.Inline("(" + plain + ")") // so that its outer spaces stay
		out.WriteString(strings.TrimSuffix(strings.TrimPrefix(inert, "("), ")"))
		if i < len(spans) {
			out.WriteString(text.Code(strings.Trim(spans[i], "`")))
		}
	}
	return out.String()
}

func paragraph(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "") + "\n"
}

// Fold hides Markdown behind a label of our own until the reader asks for it.
func Fold(label, markdown string) string {
	if markdown == "" {
		return ""
	}
	return "<details><summary>" + label + "</summary>\n\n" + markdown + "</details>\n\n"
}
