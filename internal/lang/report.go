package lang

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/text"
)

// Outcome is how one test ended. A test that is expected to fail, or is still to do, counts as skipped.
type Outcome string

// The outcomes. A test that never ended has none, and is absent from the report.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// TestResult is one test in one run.
type TestResult struct {
	// Name is unique in a report, and the same in every checkout and in whole and partial runs. It is a place, "::" and a title:
	// "tests/test_a.py::TestA::test_b", "test/a.js::group > case", "internal/a::TestB/case". Go's root package has no place.
	Name    string  `json:"name"`
	File    string  `json:"file,omitempty"` // relative to the checkout; empty if it is not known
	Outcome Outcome `json:"outcome"`
}

// Report is what one command said about its tests. It is empty if no known runner ran.
type Report struct {
	Tests []TestResult `json:"tests,omitempty"` // by name
	// Unloaded are the files that did not build or load, relative to the checkout. For a Go package they are all of its test files.
	Unloaded []string `json:"unloaded,omitempty"`
	// Runners names the known runners that started, even if they found no test.
	Runners []string `json:"runners,omitempty"`
}

// With lists the tests that ended in one way.
func (r Report) With(outcome Outcome) []TestResult {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(t TestResult) bool { return t.Outcome != outcome })
}

const placeMark = "::"

func testName(place, title string) string {
	if place == "" || place == "." {
		return title
	}
	return place + placeMark + title
}

// title is the runner's own name for the test, without the number that tells twins apart.
func (t TestResult) title() string {
	name := twinNumber().ReplaceAllString(t.Name, "")
	if _, title, placed := strings.Cut(name, placeMark); placed {
		return title
	}
	return name
}

var twinNumber = text.Pattern(` \(twin \d+\)$`)

// numberTwins tells apart the tests of one process that share a name, so that losing one of them shows.
func numberTwins(tests []TestResult) []TestResult {
	seen := map[string]int{}
	for i, t := range tests {
		seen[t.Name]++
		if n := seen[t.Name]; n > 1 {
			tests[i].Name += " (twin " + strconv.Itoa(n) + ")"
		}
	}
	return tests
}

// tidy sorts the report. Of a test that ran more than once, the most telling outcome stays.
func (r *Report) tidy() {
	weight := map[Outcome]int{Skipped: 1, Passed: 2, Failed: 3}
	byName := map[string]TestResult{}
	for _, t := range r.Tests {
		if weight[t.Outcome] > weight[byName[t.Name].Outcome] {
			byName[t.Name] = t
		}
	}
	r.Tests = slices.SortedFunc(maps.Values(byName), func(a, b TestResult) int { return cmp.Compare(a.Name, b.Name) })
	r.Unloaded = slices.Compact(slices.Sorted(slices.Values(r.Unloaded)))
	r.Runners = slices.Compact(slices.Sorted(slices.Values(r.Runners)))
}
