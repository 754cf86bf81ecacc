package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

// runTests runs the test command once on the base, in a fresh checkout, as a gate would.
func runTests(ctx context.Context, j *job.Job, p *project.Project) []Check {
	checkouts := checkout.New(j, p)
	defer checkouts.Close(ctx)
	rev, err := j.Repo.Revision(ctx, j.Base)
	if err != nil {
		return []Check{failed("tests", err)}
	}
	result, err := checkouts.Rerun(ctx, rev, p.Command(project.Test))
	if setup, ok := errors.AsType[*checkout.SetupError](err); ok {
		return []Check{{"tests", Problem, "setup failed: " + lastLines(setup.Output), "mend that command, or set `setup` in makegood.toml"}}
	}
	if err != nil {
		return []Check{failed("tests", err)}
	}
	files, err := testFiles(ctx, p)
	if err != nil {
		return []Check{failed("tests", err)}
	}
	checks := []Check{outcome(p, result, files)}
	if unrun := filesNotRun(result.Report, files); len(unrun) > 0 && len(result.Report.Tests) > 0 {
		detail := "no test ran in " + text.Count(len(unrun), "file") + ": " + text.List(unrun)
		checks = append(checks, Check{"tests", Notice, detail, "if changes are to be tested there, set `test` to a command that reaches them"})
	}
	return checks
}

func outcome(p *project.Project, result checkout.Result, files []string) Check {
	report, took := result.Report, " in "+text.Duration(result.Seconds)
	passed, failures := len(report.With(lang.Passed)), result.Failures()
	counts := fmt.Sprintf("%d passed, %d failed and %d skipped", passed, len(report.With(lang.Failed)), len(report.With(lang.Skipped))) + took
	unknown := slices.DeleteFunc(slices.Clone(failures), func(name string) bool { return slices.Contains(p.KnownFailures, name) })
	switch {
	case result.TimedOut:
		return Check{"tests", Problem, "they did not finish" + took, "find what hangs, or raise gate-timeout"}
	case result.LacksTool():
		return failed("tests", result.MissingTool().Err())
	case len(unknown) > 0:
		return Check{"tests", Problem, counts + "; failing: " + text.List(unknown),
			"mend them, set `setup` or `copy` if a fresh checkout lacks something, or list them in `known-failures`"}
	case !result.Passed() && len(failures) == 0:
		return Check{"tests", Problem, fmt.Sprintf("the command exited %d%s: %s", result.Exit, took, lastLines(result.Output)),
			"make it pass in a fresh checkout; if that lacks something, set `setup` or `copy`"}
	case !result.Named():
		return Check{"tests", Notice, "they pass" + took + ", but no known runner named them, so the gates go by the exit status",
			"if the runner can write JUnit XML or TAP, name that file in `test-report`"}
	case passed+len(failures) == 0 && len(files) > 0:
		return Check{"tests", Problem, "the project has test files, and the command ran no test", "set `test` to a command that runs them"}
	}
	return Check{Name: "tests", Level: Fine, Detail: counts}
}

func lastLines(output string) string {
	lines := strings.Split(output, "\n")
	return strings.Join(lines[max(len(lines)-4, 0):], " ")
}

// testFiles lists the files that define tests, and not their helpers.
func testFiles(ctx context.Context, p *project.Project) ([]string, error) {
	tree, err := p.Repo.Tree(ctx, p.Trusted)
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(file string) bool {
		return p.Kind(file) != project.TestCode || project.IsRunnerSetting(file)
	})
	contents, err := p.Repo.Files(ctx, p.Trusted, files...)
	return slices.DeleteFunc(files, func(file string) bool { return len(lang.Cases(file, string(contents[file].Data))) == 0 }), err
}

// filesNotRun is empty if the report does not say where its tests are.
func filesNotRun(report lang.Report, files []string) []string {
	ran := map[string]bool{}
	for _, test := range report.Tests {
		ran[test.File] = ran[test.File] || test.Outcome != lang.Skipped
	}
	if _, unplaced := ran[""]; len(report.Runners) == 0 || unplaced && len(ran) == 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return ran[file] || slices.Contains(report.Unloaded, file) })
}
