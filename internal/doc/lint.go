package doc

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/disk"
)

// PRDPaths are where a project keeps its requirements.
var PRDPaths = []string{"docs/PRD.md", "docs/prd.md"}

// HasPRD reports whether the project in dir has written its requirements down.
func HasPRD(dir string) bool {
	return slices.ContainsFunc(PRDPaths, func(path string) bool { return disk.Exists(filepath.Join(dir, path)) })
}

// Problem is something to mend in a document before it is built.
type Problem struct {
	Line    int
	Code    string
	Message string
}

// Lint checks a document's sections and size. One that cannot be read is an error.
// Requirements must be traced only if the project has a PRD.
func Lint(name string, raw []byte, limits config.Queue, hasPRD bool) (problems []Problem, err error) {
	p, err := readPage(name, raw)
	if err != nil {
		return nil, err
	}
	d, err := p.document()
	if err != nil {
		return nil, err
	}
	report := func(line int, code, format string, args ...any) {
		problems = append(problems, Problem{line, code, fmt.Sprintf(format, args...)})
	}
	need := func(title string, names topic) (line int) {
		section, _ := p.section(names...)
		if p.text(section) == "" {
			report(max(section.start, 1), "missing-section", "the section %q is missing or empty", title)
		}
		return section.start
	}
	need("Sequencing / implementation plan", stepsTopic)
	need("Verification plan", verificationTopic)
	traceability := 0
	if stated, _ := p.section(traceabilityTopic...); hasPRD || p.text(stated) != "" {
		traceability = need("Requirement traceability", traceabilityTopic)
	}
	touched := need("Touched files", touchedTopic)
	expected := need("Expected diff size", expectedTopic)

	if stated := p.value(dependsKey); d.DependsOn == nil && !saysNone().MatchString(stated) {
		report(p.dependsLine(), "unread-dependency", "this names no document by its number, so it does not order the queue")
	}
	for _, id := range d.PRDRefs {
		if traceability > 0 && requirementID().MatchString(id) && !slices.Contains(d.Requirements, id) {
			report(traceability, "untraced-requirement", "%s is in PRD refs but not in this section", id)
		}
	}
	// A document may argue for its size in a section of its own.
	if _, argued := p.section(named("scope override")); !argued {
		const advice = `split it, or add a "Scope override" section`
		if lines := strings.Count(strings.TrimRight(d.Text, "\n"), "\n") + 1; lines > limits.MaxLines {
			report(1, "too-long", "%d lines, over the bound of %d; %s", lines, limits.MaxLines, advice)
		}
		if len(d.Touched) > limits.MaxTouched {
			report(touched, "too-many-files", "%d files, over the bound of %d; %s", len(d.Touched), limits.MaxTouched, advice)
		}
	}
	for _, e := range d.Expected {
		switch {
		case e.Lines == nil:
			report(expected, "no-estimate", "%s has no number of lines", e.Path)
		case *e.Lines > limits.MaxFileDiff && !e.Exception:
			const advice = "split it, or add (exception: why)"
			report(expected, "estimate-too-large", "%s expects %d lines, over the bound of %d; %s", e.Path, *e.Lines, limits.MaxFileDiff, advice)
		}
	}
	if expected > 0 {
		for _, file := range d.unestimated() {
			report(expected, "no-estimate", "%s is touched but not listed here", file)
		}
	}
	return problems, nil
}

func (d Document) unestimated() []string {
	listed := map[string]bool{}
	for _, e := range d.Expected {
		listed[e.Path] = true
	}
	wide := slices.DeleteFunc(slices.Clone(d.Expected), func(e Estimate) bool { return !MayCoverOthers(e.Path) })
	return slices.DeleteFunc(slices.Clone(d.Touched), func(file string) bool {
		return listed[file] || slices.ContainsFunc(wide, func(e Estimate) bool { return Covers(e.Path, file) }) ||
			MayCoverOthers(file) && slices.ContainsFunc(d.Expected, func(e Estimate) bool { return Covers(file, e.Path) })
	})
}
