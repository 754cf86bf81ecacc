package publish

import (
	"cmp"
	"maps"
	"slices"

	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/text"
)

func statusOf(c github.Check) job.Status {
	switch cmp.Or(c.Conclusion, c.State) {
	case "SUCCESS":
		return job.Pass
	case "SKIPPED", "NEUTRAL":
		return job.Skip
	case "", "PENDING", "EXPECTED":
		return job.Paused
	case "FAILURE", "ERROR", "TIMED_OUT":
		return job.Fail
	}
	return job.Blocked // cancelled, stale, awaiting approval, or a word that is new
}

// replaces reports whether c is a later try of a cancelled check. A failure is never replaced: two jobs can share a name.
func replaces(c, old github.Check) bool {
	same := c.Workflow == old.Workflow && c.Name == old.Name
	return same && old.Conclusion == "CANCELLED" && c.Started > old.Started && statusOf(c) != job.Skip
}

// Weigh is PASS only if some check succeeded and none is unfinished. It is SKIP if none ran.
func Weigh(checks []github.Check) job.Verdict {
	names := map[job.Status]map[string]bool{}
	for _, c := range checks {
		if slices.ContainsFunc(checks, func(later github.Check) bool { return replaces(later, c) }) {
			continue
		}
		if names[statusOf(c)] == nil {
			names[statusOf(c)] = map[string]bool{}
		}
		names[statusOf(c)][text.Line(cmp.Or(c.Name, c.Context), 80)] = true
	}
	for _, outcome := range []struct {
		status job.Status
		words  string
	}{{job.Fail, "failed"}, {job.Paused, "are still pending"}, {job.Blocked, "ended without a result"}, {job.Pass, "passed"}} {
		if found := names[outcome.status]; found != nil {
			return job.Say(outcome.status, "checks %s: %s", outcome.words, text.List(slices.Sorted(maps.Keys(found))))
		}
	}
	return job.Say(job.Skip, "no check ran")
}

// Failed keeps the checks that have failed.
func Failed(checks []github.Check) []github.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c github.Check) bool { return statusOf(c) != job.Fail })
}
