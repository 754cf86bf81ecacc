package role

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Each prompt opens with what never changes, then the document, then the
// commits, so that a provider can cache the longest prefix.
//
//go:embed prompts
var promptFiles embed.FS

var prompts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"fence":    text.Fence,
		"line":     func(s string) string { return text.Line(s, 300) },
		"lines":    func(lines []string) string { return strings.Join(lines, "\n") },
		"stage":    func(name string) job.Stage { return job.Stage(name) },
		"findings": listFindings,
		"lessons":  listLessons,
	}).ParseFS(promptFiles, "prompts/*.md"))
})

func renderPrompt[T any](role job.Stage, facts T) (string, error) {
	var prompt strings.Builder
	err := prompts().ExecuteTemplate(&prompt, string(role)+".md", facts)
	return prompt.String(), err
}

func listFindings(findings []job.Finding) string {
	var out strings.Builder
	for i, f := range findings {
		fmt.Fprintf(&out, "%d. [%s] %s\n", i+1, strings.Join(strings.Fields(fmt.Sprint(f.Severity, " ", f.Source, " ", f.Region)), " "), f.Summary)
		if f.Evidence != "" {
			out.WriteString(text.Indent(f.Evidence, "   ") + "\n")
		}
	}
	return out.String()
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

const (
	prdPath   = "docs/PRD.md"
	adrFolder = "docs/adr"
	// Past this, an agent reads what it needs for less than it costs to send it all.
	longestQuote = 32 << 10
)

// background quotes the requirements that the document cites and the accepted
// decisions: in full those that it names, the others by title.
func background(ctx context.Context, j *job.Job) (requirements, decisions string, err error) {
	tree, err := j.Repo.Tree(ctx, j.Trusted(), adrFolder)
	if err != nil {
		return "", "", err
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(file string) bool { return !strings.EqualFold(path.Ext(file), ".md") })
	files, err := j.Repo.Files(ctx, j.Trusted(), append(paths, prdPath, strings.ToLower(prdPath))...)
	for _, name := range []string{prdPath, strings.ToLower(prdPath)} {
		if prd, found := files[name]; found && len(j.PRDRefs) > 0 {
			excerpts, _ := doc.Excerpts(name, prd.Data, j.PRDRefs) // the builder can still open it
			requirements = "From " + name + ":\n\n" + text.Clip(strings.Join(excerpts, "\n\n"), longestQuote)
		}
	}
	return requirements, listDecisions(j, paths, files), err
}

func listDecisions(j *job.Job, paths []string, files map[string]git.Object) string {
	var titles, whole strings.Builder
	for _, name := range paths {
		adr, err := doc.Peek(name, files[name].Data)
		if err != nil || adr.Status != doc.Accepted {
			continue
		}
		fmt.Fprintf(&titles, "%s: %s\n", name, adr.Title)
		if content := text.Decode(files[name].Data); slices.Contains(j.ADRs, doc.Number(adr.Slug)) && whole.Len()+len(content) < longestQuote {
			whole.WriteString("\n" + content)
		}
	}
	return titles.String() + whole.String()
}
