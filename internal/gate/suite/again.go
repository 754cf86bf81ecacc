package suite

import (
	"context"
	"maps"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// lookAgain runs again what failed in a whole run, with the files in beside. If what is left would be excused, it
// also runs the test files that the failure kept from running, since nothing else would show that they pass.
func (s *Suite) lookAgain(
	ctx context.Context, rev git.Revision, result checkout.Result, beside []string, excused func([]string) bool,
) (_ checkout.Result, err error) {
	retries := s.Retries
	if result.Cached { // a failure counts only if it is seen now
		retries = max(retries, 1)
	}
	repeated := retries > 0
	for ; !result.Passed() && retries > 0; retries-- {
		if result, err = s.retry(ctx, rev, result, beside); err != nil {
			return result, err
		}
	}
	result.Repeated = repeated
	partly := len(result.FlakyTests) > 0 || len(result.Failures()) > 0
	if partly && result.Ended() && excused(result.Failures()) {
		if result, err = s.runTheRest(ctx, rev, result); err != nil {
			return result, err
		}
	}
	return result, s.Remember(result)
}

func (s *Suite) retry(ctx context.Context, rev git.Revision, first checkout.Result, beside []string) (checkout.Result, error) {
	if command := s.failuresOf(first, beside); command.Line != "" {
		again, err := s.Rerun(ctx, rev, command)
		if err != nil {
			return first, err
		}
		merged := amended(first, again)
		// The tests may be only a part of the command. Once they pass, the rest of it must be seen to pass too.
		if len(merged.Failures()) > 0 && again.Ended() {
			return merged, nil
		}
		if again.Passed() && s.TestOnly == "" {
			merged.Exit = 0
			return merged, nil
		}
	}
	again, err := s.Rerun(ctx, rev, first.Command)
	if err != nil || !again.Passed() && len(again.Failures()) == 0 {
		return again, err
	}
	// Of two whole runs, a test fails only if it passed in neither.
	both := amended(first, again)
	if again.Passed() || len(both.Failures()) > 0 {
		again.Report, again.FlakyTests = both.Report, both.FlakyTests
	}
	again.Flaky = again.Passed() || len(again.FlakyTests) > 0
	return again, nil
}

// failuresOf is the command for just the tests that failed. It has no Line if there is none.
func (s *Suite) failuresOf(result checkout.Result, beside []string) project.Command {
	if !result.Ended() || len(result.Failures()) == 0 {
		return project.Command{}
	}
	return s.Part(union(beside, result.Report.Unloaded), result.Report.With(lang.Failed))
}

// amended is first with what a later run on the same commit adds: the tests that passed this time, and those that ran only now.
func amended(first, later checkout.Result) checkout.Result {
	tests := map[string]lang.TestResult{}
	for _, test := range first.Report.Tests {
		tests[test.Name] = test
	}
	for _, test := range later.Report.Tests {
		was := tests[test.Name].Outcome
		if was == "" || was == lang.Failed && test.Outcome == lang.Passed {
			tests[test.Name] = test
		}
		if was != test.Outcome && was != "" && was != lang.Skipped && test.Outcome != lang.Skipped {
			first.FlakyTests = append(slices.Clip(first.FlakyTests), test.Name)
		}
	}
	first.Flaky = first.Flaky || len(first.FlakyTests) > 0
	first.Report.Tests = nil
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		first.Report.Tests = append(first.Report.Tests, tests[name])
	}
	loaded := countByFile(later.Report)
	unloaded := slices.DeleteFunc(slices.Clone(first.Report.Unloaded), func(file string) bool { return loaded[file] > 0 })
	first.Report.Unloaded = union(unloaded, later.Report.Unloaded)
	first.Report.Runners = union(first.Report.Runners, later.Report.Runners)
	return first
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// runTheRest is for runners that stop at the first failure, and for a failure that ends its process.
func (s *Suite) runTheRest(ctx context.Context, rev git.Revision, result checkout.Result) (checkout.Result, error) {
	if s.TestOnly != "" && result.Passed() { // the whole suite has been run again
		return result, nil
	}
	files, err := s.TestFiles(ctx, rev.Commit, Set(Heard(result.Report)))
	for err == nil && len(files) > 0 {
		command := s.TestsOf(files)
		if command.Line == "" {
			break
		}
		var rest checkout.Result
		if rest, err = s.Run(ctx, rev, command); err != nil {
			break
		}
		if result.Passed() && !rest.Passed() && len(rest.Failures()) == 0 { // a crash, or a runner that dislikes finding no test
			return s.Rerun(ctx, rev, result.Command)
		}
		result = amended(result, rest)
		if len(rest.Failures()) == 0 {
			break
		}
		result.Exit, result.Output = rest.Exit, result.Output+"\n"+rest.Output
		heard, before := Set(Heard(rest.Report)), len(files)
		files = slices.DeleteFunc(files, func(file string) bool { return heard[file] })
		if len(files) == before {
			break
		}
	}
	return result, err
}
