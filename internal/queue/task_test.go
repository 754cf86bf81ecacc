package queue

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/git"
	"makegood/internal/job"
)

var smallTask = rapid.SampledFrom([]string{
	"Fix the typo in README.md", "Correct the spelling of receive", "Update the comment in src/a.go", "Bump the copyright year",
})

func TestOnlyOneSmallEditIsTrivial(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := smallTask.Draw(t, "task")
		if got := routeOf(small + rapid.StringMatching(`[ \n]*`).Draw(t, "space")); got != job.Trivial {
			t.Fatalf("%q is %s", small, got)
		}
		endings := []string{" and add a flag", " everywhere", " in a.go, b.go", "\nAdd a flag.", strings.Repeat(" so", 70)}
		more := rapid.SampledFrom(endings).Draw(t, "more")
		if got := routeOf(small + more); got != job.Standard {
			t.Fatalf("%q is %s", small+more, got)
		}
	})
}

func TestAFeatureThatNamesASmallEditIsNotTrivial(t *testing.T) {
	for _, task := range []string{
		"Add a spelling checker", "Let users delete a comment", "Implement whitespace trimming in the parser",
		"Add a bump command", "Fix the crash when a comment is empty", "Fix XSS in comment rendering", "Fix comment parsing",
		"Change the comment API to require authentication",
	} {
		if got := routeOf(task); got != job.Standard {
			t.Errorf("%q is %s", task, got)
		}
	}
}

func TestAClearPRDHasRequirementsAndAcceptanceCriteria(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prose := rapid.StringMatching(`[a-q \n]{0,60}`) // too few letters to spell either heading
		mark := rapid.SampledFrom([]string{"\n", "\n## ", "\n**"}).Draw(t, "mark")
		parts := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"Requirements", "Acceptance criteria"}), rapid.ID).Draw(t, "headings")
		task := prose.Draw(t, "opening")
		for _, part := range parts {
			task += mark + part + "\n" + prose.Draw(t, "body")
		}
		if got := routeOf(task); (got == job.ClearPRD) != (len(parts) == 2) {
			t.Fatalf("%q is %s", task, got)
		}
	})
}

func TestAnyTaskKeepsItsTextAndGetsASafeName(t *testing.T) {
	safe := regexp.MustCompile(`^[\pL\p{Nd}][\pL\p{Nd}-]*$`)
	rapid.Check(t, func(t *rapid.T) {
		task := rapid.String().Draw(t, "before") + " do " + rapid.String().Draw(t, "after")
		j, err := taskJob(git.Repo{}, task, "")
		if err != nil || j.Text != task || !safe.MatchString(j.Slug) || len(j.Slug) > 200 {
			t.Fatalf("%q gave %+v, %v", task, j, err)
		}
	})
}
