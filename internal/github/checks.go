package github

import (
	"cmp"
	"maps"
	"slices"

	"makegood/internal/job"
	"makegood/internal/text"
)

// check is a check run, which has a conclusion once it ends, or else a commit status, which has a state.
type check struct {
	Workflow   string `json:"workflowName"`
	Name       string `json:"name"`
	Context    string `json:"context"`
	Started    string `json:"startedAt"`
	Conclusion string `json:"conclusion"`
	State      string `json:"state"`
}

func (c check) status() job.Status {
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
func (c check) replaces(old check) bool {
	return old.Conclusion == "CANCELLED" && c.Workflow == old.Workflow && c.Name == old.Name && c.Started > old.Started && c.status() != job.Skip
}

// weigh is PASS only if some check succeeded and none is unfinished. It is SKIP if none ran.
func weigh(checks []check) job.Verdict {
	names := map[job.Status]map[string]bool{}
	for _, c := range checks {
		if slices.ContainsFunc(checks, func(later check) bool { return later.replaces(c) }) {
			continue
		}
		if names[c.status()] == nil {
			names[c.status()] = map[string]bool{}
		}
		names[c.status()][text.Line(cmp.Or(c.Name, c.Context), 80)] = true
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
