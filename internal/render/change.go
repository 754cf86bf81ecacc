package render

import (
	"fmt"
	"reflect"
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
	for _, request := range c.Revision.AllRequests() {
		opening, _, _ := strings.Cut(request.Evidence, "\n\n")
		lines = append(lines, "Revised for "+prose(text.Line(request.Summary+": "+opening, 200)))
	}
	return lines
}

// speaksFirst is true of a verdict whose reason belongs on the first screen: how many planted faults were caught.
func speaksFirst(v *job.Verdict) bool { return v.Planted > 0 && v.Status != job.Skip }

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
