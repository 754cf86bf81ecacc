package doc

import (
	"fmt"
	"slices"
	"strings"

	"makegood/internal/config"
)

// Problem is something to mend in a document before it is built.
type Problem struct {
	Line    int
	Code    string
	Message string
}

// Lint checks a document's sections and size. One that cannot be read is an error.
func Lint(name string, raw []byte, limits config.Queue) (problems []Problem, err error) {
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
	need := func(title string, heading func(string) bool) (line int) {
		section, _ := p.section(heading)
		if p.text(section) == "" {
			report(max(section.start, 1), "missing-section", "the section %q is missing or empty", title)
		}
		return section.start
	}
	need("Sequencing / implementation plan", stepsHeading)
	need("Verification plan", verificationHeading)
	traceability := need("Requirement traceability", traceabilityHeading)
	touched, expected := need("Touched files", touchedHeading), need("Expected diff size", expectedHeading)

	for _, id := range d.PRDRefs {
		if traceability > 0 && requirementID().MatchString(id) && !slices.Contains(d.Requirements, id) {
			report(traceability, "untraced-requirement", "%s is in PRD refs but not in this section", id)
		}
	}
	// A document may argue for its size in a section of its own.
	if _, argued := p.section(named("scope override")); !argued {
		if lines := strings.Count(strings.TrimRight(d.Text, "\n"), "\n") + 1; lines > limits.MaxLines {
			report(1, "too-long", "%d lines, over the bound of %d; split it, or add a \"Scope override\" section", lines, limits.MaxLines)
		}
		if len(d.Touched) > limits.MaxTouched {
			report(touched, "too-many-files", "%d files, over the bound of %d; split it, or add a \"Scope override\" section", len(d.Touched), limits.MaxTouched)
		}
	}
	for _, e := range d.Expected {
		switch {
		case e.Lines == nil:
			report(expected, "no-estimate", "%s has no number of lines", e.Path)
		case *e.Lines > limits.MaxFileDiff && !e.Exception:
			report(expected, "estimate-too-large", "%s expects %d lines, over the bound of %d; split it, or add (exception: why)", e.Path, *e.Lines, limits.MaxFileDiff)
		}
	}
	for _, file := range d.Touched {
		if expected > 0 && !slices.ContainsFunc(d.Expected, func(e Estimate) bool { return Covers(e.Path, file) || Covers(file, e.Path) }) {
			report(expected, "no-estimate", "%s is touched but not listed here", file)
		}
	}
	return problems, nil
}
