// Package suite runs a project's tests for the gates: all of them on a base and on a head, and elsewhere only some files.
// It tells a failure that counts from a flake, and from one that the base has too.
package suite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Suite is the tests of one job.
type Suite struct {
	*checkout.Checkouts
	Retries int // how often what failed is run again

	job       *job.Job
	knownBase *checkout.Result
}

// New runs the tests in the checkouts, which the caller closes.
func New(j *job.Job, checkouts *checkout.Checkouts) *Suite {
	return &Suite{Checkouts: checkouts, Retries: checkouts.Retries, job: j}
}

// Part is the command for the tests in these files and these single tests beside them. It has no Line if there is no way to run so little.
func (s *Suite) Part(files []string, tests []lang.TestResult) project.Command {
	if len(tests) == 0 {
		return s.TestsOf(files)
	}
	command := s.TestsNamed(tests)
	if len(files) == 0 || command.Line == "" {
		return command
	}
	all := slices.Clone(files)
	for _, test := range tests {
		all = append(all, test.File)
	}
	if whole := s.TestsOf(union(all, nil)); whole.Only == nil {
		return whole
	}
	command.Only = &lang.Selection{Files: files, Tests: tests}
	command.Line += fmt.Sprintf(" and %s (%s)", text.Count(len(files), "file"), text.Digest(files...)[:8]) // the line names it in the cache
	return command
}

// BaseRevision is where the checks of a base are run. In a stack the base is a flip, which changes
// only a status line, so the head below it serves, and that has been run already.
func (s *Suite) BaseRevision(ctx context.Context, base git.Hash) (git.Revision, error) {
	if base != s.job.Predecessor.Commit {
		return s.Repo.Revision(ctx, base)
	}
	return disk.Remembered(filepath.Join(s.job.Dir(), ".below-"+string(base)), func() (git.Revision, error) {
		below, err := s.belowFlip(ctx, base)
		if err != nil {
			return git.Revision{}, err
		}
		return s.Repo.Revision(ctx, cmp.Or(below, base))
	})
}

// belowFlip is the parent of a commit that only marks a document implemented, or "" for any other.
func (s *Suite) belowFlip(ctx context.Context, commit git.Hash) (git.Hash, error) {
	below, err := s.Repo.Parent(ctx, commit)
	if err != nil || below == "" {
		return "", err
	}
	changes, err := s.Repo.Diff(ctx, below, commit)
	if err != nil || len(changes) != 1 || changes[0].Lines > 4 || !changes[0].Old.IsRegular() || !changes[0].New.IsRegular() {
		return "", err
	}
	versions, err := s.Repo.Objects(ctx, string(changes[0].Old.Blob), string(changes[0].New.Blob))
	if err != nil {
		return "", err
	}
	flipped, _ := doc.Flip(changes[0].Path, versions[0].Data) // what is no document has no flip
	return pick.If(flipped != nil && bytes.Equal(flipped, versions[1].Data), below, ""), nil
}

// Base runs the whole suite on a base. What fails in the result failed twice, and hid no other test file.
func (s *Suite) Base(ctx context.Context, rev git.Revision) (checkout.Result, error) {
	result, err := s.Run(ctx, rev, s.Command(project.Test))
	// An old failure excuses, so it may come from the cache. One that stops a gate is seen now.
	if err != nil || result.Passed() || result.Repeated && len(result.Failures()) > 0 {
		return result, err
	}
	return s.lookAgain(ctx, rev, result, nil, func([]string) bool { return true })
}

// KnownBase is the whole suite on the job's base, as far as it is known without a run.
func (s *Suite) KnownBase(ctx context.Context) checkout.Result {
	if s.knownBase == nil {
		s.knownBase = &checkout.Result{}
		if rev, err := s.BaseRevision(ctx, s.Trusted); err == nil {
			*s.knownBase, _ = s.Cached(ctx, rev, s.Command(project.Test))
		}
	}
	return *s.knownBase
}

// Head is the whole suite on a head, with its failures sorted.
type Head struct {
	checkout.Result
	Failing []string // count against the change
	Old     []string // fail on the base too
}

// OK reports whether nothing fails but what the base fails too. Where nothing passes either, nothing has been shown.
func (h Head) OK() bool {
	return h.Passed() || h.Ended() && len(h.Failing) == 0 && len(h.Old) > 0 && len(h.Report.With(lang.Passed)) > 0
}

// Head runs the whole suite on a head. The base is run only if a named test fails.
func (s *Suite) Head(ctx context.Context, rev git.Revision, base git.Hash) (Head, error) {
	result, err := s.Run(ctx, rev, s.Command(project.Test))
	if err != nil || result.Passed() {
		return Head{Result: result}, err
	}
	var before checkout.Result
	var changed []string
	if len(result.Failures()) > 0 {
		if before, changed, err = s.before(ctx, base, rev.Commit); err != nil {
			return Head{}, err
		}
		if head := sorted(result, before, changed); head.OK() && result.Repeated {
			return head, nil
		}
	}
	old := Set(before.Failures())
	onlyOld := func(failures []string) bool {
		return !slices.ContainsFunc(failures, func(name string) bool { return !old[name] })
	}
	// A test that fails only beside the change's own tests is no flake, so those run with it.
	result, err = s.lookAgain(ctx, rev, result, filesWithTests(result.Report, changed), onlyOld)
	return sorted(result, before, changed), err
}

// before gives the base's result, and the files that the head has changed since.
func (s *Suite) before(ctx context.Context, base, head git.Hash) (result checkout.Result, changed []string, err error) {
	changes, err := s.Repo.DiffEach(ctx, base, []git.Hash{head})
	if err != nil {
		return result, nil, err
	}
	for _, change := range changes[head] {
		changed = append(changed, change.Path)
	}
	rev, err := s.BaseRevision(ctx, base)
	if err == nil {
		result, err = s.Base(ctx, rev)
	}
	return result, changed, err
}

func sorted(result, base checkout.Result, changed []string) Head {
	head := Head{Result: result}
	old, edited := Set(base.Failures()), Set(changed)
	for _, name := range result.Failures() {
		if old[name] && !edited[name] { // a file that does not load may hold anything by now
			head.Old = append(head.Old, name)
		} else {
			head.Failing = append(head.Failing, name)
		}
	}
	if len(head.Failing) > 0 || len(head.Old) == 0 {
		return head
	}
	// The exit status is spent on the old failures, so a new crash shows only in the tests that it kept from ending.
	outcomes := result.Outcomes()
	reported := countByFile(result.Report)
	expected := countByFile(base.Report)
	for _, test := range base.Report.With(lang.Passed) {
		if outcomes[test.Name] == "" && !edited[test.File] && reported[test.File] < expected[test.File] {
			head.Failing = append(head.Failing, test.Name)
		}
	}
	return head
}

func countByFile(report lang.Report) map[string]int {
	counts := map[string]int{}
	for _, test := range report.Tests {
		counts[test.File]++
	}
	return counts
}

func filesWithTests(report lang.Report, files []string) []string {
	counts := countByFile(report)
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return counts[file] == 0 })
}

// Set is for looking names up among many thousands.
func Set(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// Proof gives the head's tests as a verdict lists them. Changed are the files that the range changes.
// If more of their tests pass than a verdict holds, those that did not pass on the base come first.
func (h Head) Proof(changed []string, base checkout.Result) job.Proof {
	edited := Set(changed)
	// A report that names no files leaves every test a candidate.
	passed := slices.DeleteFunc(h.Report.With(lang.Passed), func(test lang.TestResult) bool { return test.File != "" && !edited[test.File] })
	if len(passed) > job.MostTests {
		before := base.Outcomes()
		age := func(test lang.TestResult) int { return pick.If(before[test.Name] == lang.Passed, 1, 0) }
		slices.SortStableFunc(passed, func(a, b lang.TestResult) int { return age(a) - age(b) })
	}
	return job.Proof{
		Named: h.Named(), Passed: Listed(passed),
		Failing: clipped(h.Failing), OldFailures: clipped(h.Old), FlakyTests: clipped(h.FlakyTests),
	}
}
