package role

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"text/template"

	textdiff "github.com/aymanbagabas/go-udiff"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Each prompt opens with what never changes, then the document, then the
// commits, so that a provider can cache the longest prefix.
//
//go:embed prompts
var promptFiles embed.FS

// fill fills in one prompt, which may use the templates that prompts/parts defines.
func fill(out io.Writer, name string, data any) error {
	prompt, err := template.Must(promptParts().Clone()).ParseFS(promptFiles, "prompts/"+name+".md")
	if err != nil {
		return err
	}
	return prompt.ExecuteTemplate(out, name+".md", data)
}

var promptParts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"fence":     text.Fence,
		"line":      func(s string) string { return text.Line(s, 300) },
		"lines":     func(lines []string) string { return strings.Join(lines, "\n") },
		"quote":     text.Quote,
		"findings":  listFindings,
		"requests":  listRequests,
		"forEditor": forEditor,
		"lessons":   listLessons,
	}).ParseFS(promptFiles, "prompts/parts/*.md"))
})

// prompt is everything that a new session needs to know.
func (t *Turn) prompt() (string, error) {
	if t.steps != nil {
		if err := t.steps.restart(); err != nil {
			return "", err
		}
	}
	var prompt strings.Builder
	err := fill(&prompt, string(t.Role.Name), t)
	begun := t.Role.Steps && (t.Head != t.Base || len(t.Cleared)+len(t.Blocks) > 0)
	if begun || t.Role.Kind == job.Write && t.agent != nil && t.agent.Replaced {
		prompt.WriteString("\nAn earlier session began this work. " + t.position() + "\n")
	}
	if err == nil && t.InGit && t.Revision == nil && (begun || t.Attempt != nil && t.Role.Kind == job.Write) {
		err = t.tellOfNewText(&prompt)
	}
	return prompt.String(), err
}

// tellOfNewText shows how the document differs from the one that the first commit was made for.
func (t *Turn) tellOfNewText(prompt *strings.Builder) error {
	commits, err := t.Repo.Log(t.ctx, t.Base, t.Head)
	if err != nil || len(commits) == 0 || len(commits[0].Parents) == 0 || commits[0].Parents[0] == t.Base {
		return err
	}
	first, err := t.Repo.File(t.ctx, commits[0].Parents[0], t.Path)
	if was := text.Decode(first.Data); was != "" && was != t.Text {
		prompt.WriteString("\nThe document has changed since this work began. What is already built must agree with it as it is now.\n\n")
		prompt.WriteString(text.Fence("diff", textdiff.Unified("as it was", "as it is now", was, t.Text)) + "\n")
	}
	return err
}

// SignsOff reports whether the user wants a Signed-off-by line on every commit.
func (t *Turn) SignsOff() (bool, error) {
	if t.checkouts.SignOff {
		return true, nil
	}
	return t.Repo.SignsOff(t.ctx)
}

// Checks is the project's, one command to a line.
func (t *Turn) Checks() string {
	return strings.Join(t.checkouts.Plainly(t.PackageScope, project.Checks...), "\n")
}

// Formats reports whether a check looks at how code is laid out.
func (t *Turn) Formats() bool {
	return len(t.checkouts.Plainly(t.PackageScope, project.Format, project.Lint)) > 0
}

// StepList gives every step by its opening words.
func (t *Turn) StepList() string { return listSteps(t.Steps, 1, len(t.Steps), 80) }

// Cap is how many lines the attempt may change.
func (t *Turn) Cap() int { return t.checkouts.ReworkCap(t.Attempt.CitedLines()) }

func listFindings(findings []job.Finding) string {
	var out strings.Builder
	for i, f := range findings {
		fmt.Fprintf(&out, "%d. [%s] %s\n", i+1, text.Line(fmt.Sprint(f.Severity, " ", f.Source, " ", f.Region), 400), f.Summary)
		if f.Evidence != "" {
			out.WriteString(text.Indent(f.Evidence, "   ") + "\n")
		}
	}
	return out.String()
}

// listRequests leaves out the severity, which is the same for all that people ask.
func listRequests(requests []job.Finding) string {
	var out strings.Builder
	for i, r := range requests {
		fmt.Fprintf(&out, "%d. %s\n", i+1, text.Line(r.Summary+pick.If(r.Region != "", ", at "+r.Region, ""), 800))
		if r.Evidence != "" {
			out.WriteString(text.Indent(r.Evidence, "   ") + "\n")
		}
	}
	return out.String()
}

// The gates advise an author who commits. One that only edits says the same things in its report.
var (
	andCommit = text.Pattern(`,? and commit\b[^.\n]*`)
	trailer   = text.Pattern("say so in a commit message line: `Test-(Change|First)[^`]*`")
)

func forEditor(findings []job.Finding) []job.Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Region != "" { // a reviewer's words stay as they are
			continue
		}
		findings[i].Summary = trailer().ReplaceAllStringFunc(andCommit().ReplaceAllString(f.Summary, ""), func(advice string) string {
			return "say why as `" + pick.If(strings.Contains(advice, "Test-Change"), "testChange", "noNewBehaviour") + "` in your report"
		})
	}
	return findings
}

func listLessons(lessons []job.Lesson) string {
	var out strings.Builder
	for _, lesson := range lessons {
		fmt.Fprintf(&out, "%s (%s): %s\n", lesson.Class, lesson.ID, lesson.Summary)
	}
	return out.String()
}

func listSteps(steps []doc.Step, first, last, width int) string {
	var out strings.Builder
	for _, step := range steps {
		if step.ID >= first && step.ID <= last {
			fmt.Fprintf(&out, "%d: %s\n", step.ID, text.Line(step.Text, width))
		}
	}
	return out.String()
}
