package project

import (
	"slices"
	"strings"

	"makegood/internal/lang"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Listener hears by name the tests that one run of command makes in a checkout. Scratch is an empty folder elsewhere.
// A command from TestsOf or TestsNamed needs it: without its environment, the whole suite may run.
func (p *Project) Listener(command Command, checkout, scratch string) *lang.Listener {
	return &lang.Listener{Checkout: checkout, Scratch: scratch, Only: command.Only, ReportGlob: p.TestReport}
}

// TestsOf is the command that runs only these test files. It has no Line if there is none.
//
// Unless `test-only` is set, it is the test command itself, which its Listener narrows. If that reaches no known
// runner, the whole suite runs and the report has no Runners. Trust its names over its exit status, which a
// linter or a coverage threshold in the same command may decide.
func (p *Project) TestsOf(files []string) Command {
	if p.TestOnly != "" && len(files) > 0 {
		return Command{Purpose: Test, Line: withFiles(p.TestOnly, files), Source: p.Source("test-only")}
	}
	return p.narrowed(&lang.Selection{Files: files}, files)
}

// TestsNamed is the command that runs only these tests of an earlier report. It has no Line if there is none.
// With `test-only`, it runs their files.
func (p *Project) TestsNamed(tests []lang.TestResult) Command {
	var names, files []string
	for _, test := range tests {
		if test.File == "" {
			return Command{Purpose: Test}
		}
		names, files = append(names, test.Name), append(files, test.File)
	}
	if p.TestOnly != "" {
		return p.TestsOf(slices.Compact(slices.Sorted(slices.Values(files))))
	}
	return p.narrowed(&lang.Selection{Tests: tests}, names)
}

// narrowed says what was selected in a comment, so that different selections have different lines.
func (p *Project) narrowed(only *lang.Selection, names []string) Command {
	command := p.Command(Test)
	if command.Line == "" || p.TestReport != "" || !only.CanBeRun() {
		return Command{Purpose: Test}
	}
	comment := text.Line(text.List(names), 200)
	if comment != strings.Join(names, ", ") {
		comment += " (" + text.Digest(names...)[:8] + ")"
	}
	command.Line += pick.If(strings.Contains(command.Line, "\n"), "\n", " ") + "# only " + comment
	command.Only = only
	return command
}
