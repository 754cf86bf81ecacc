package testfirst

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/git"
	"makegood/internal/job"
)

func TestATrailerCountsOnAnyLineOfItsOwn(t *testing.T) {
	kinds := map[string]job.ExceptionKind{
		"Test-Change: ": job.TestChanged, "  test-change:": job.TestChanged, "Test-First: skipped, ": job.TestSkipped,
		"TEST_FIRST: SKIPPED ": job.TestSkipped, "TEST_FIRST_SKIPPED:": job.TestSkipped, "Test-First: skipped — ": job.TestSkipped,
	}
	var openings []string
	for opening := range kinds {
		openings = append(openings, opening)
	}
	slices.Sort(openings)
	noise := rapid.SliceOf(rapid.SampledFrom([]string{
		"", "fix it", "Test-Change:", "Test-First: skipped", "Test-First: skipped,  ", "Test-First: done, really",
		"no Test-Change: here", "> Test-Change: quoted", "Test-Change: <why>", "Test-First: skippedness",
	}))
	rapid.Check(t, func(t *rapid.T) {
		opening, why := rapid.SampledFrom(openings).Draw(t, "opening"), rapid.StringMatching(`\w+( [\w%:]+){0,4}`).Draw(t, "why")
		lines := slices.Concat(noise.Draw(t, "before"), []string{opening + why}, noise.Draw(t, "after"))
		message := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		want := []job.Exception{{Kind: kinds[opening], Why: why}}
		if got := job.Declared(git.Commit{Message: message}, nil); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCyclesPartTheHistoryAtEachRedCommit(t *testing.T) {
	isRed := map[string]bool{"test(failing): a": true, "Test (failing)!: a": true}
	subjects := []string{
		"test(failing): a", "Test (failing)!: a", "step(1): a", "test: a", `Revert "test(failing): a"`, "a\n\ntest(failing): b",
	}
	rapid.Check(t, func(t *rapid.T) {
		var commits []git.Commit
		for i, message := range rapid.SliceOfN(rapid.SampledFrom(subjects), 1, 12).Draw(t, "messages") {
			commits = append(commits, git.Commit{Revision: git.Revision{Commit: git.Hash(fmt.Sprint(i))}, Message: message})
		}
		next := 0
		for _, c := range cyclesOf(commits, nil, false) {
			for i, commit := range c.commits {
				if commit.Commit != commits[next].Commit || isRed[commit.Message] != (i == 0 && c.red != nil) {
					t.Fatalf("commit %d is misplaced", next)
				}
				next++
			}
		}
		if whole := cyclesOf(commits, nil, true); next != len(commits) || len(whole) != 1 || whole[0].red != nil {
			t.Fatalf("%d of %d commits are placed, and any order gives %d cycles", next, len(commits), len(whole))
		}
	})
}
