package mutants

import (
	"cmp"
	"fmt"
	"slices"

	"makegood/internal/job"
	"makegood/internal/mutate"
	"makegood/internal/pick"
	"makegood/internal/text"
)

func (t *trial) faults() job.Faults {
	missed := t.with(escaped, survived)
	f := job.Faults{
		Planted: len(missed) + len(t.with(caught)), Caught: len(t.with(caught)), Runs: t.runs,
		Unjudged: len(t.with(unjudged)), Runaways: len(t.with(ranAway)), Untried: len(t.with(untried)),
	}
	slices.SortStableFunc(missed, func(a, b *mutant) int { return byPlace(a.Place, b.Place) })
	for _, m := range capped(slices.CompactFunc(missed, func(a, b *mutant) bool { return a.Place == b.Place })) {
		what := pick.If(m.outcome == survived, "no test fails when ", "the nearest tests pass when ") + m.Kind.String()
		f.Survivors = append(f.Survivors, job.Spot{Path: m.Path, Line: m.Line, What: what, Diff: m.Diff()})
	}
	return f
}

func byPlace(a, b mutate.Place) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}

func placesOf(mutants []*mutant) (places []mutate.Place) {
	for _, m := range mutants {
		places = append(places, m.Place)
	}
	return places
}

func listed(places []mutate.Place) string {
	var names []string
	for _, place := range slices.Compact(slices.SortedFunc(slices.Values(places), byPlace)) {
		names = append(names, pick.If(place.Line == 0, place.Path, fmt.Sprintf("%s:%d", place.Path, place.Line)))
	}
	return text.List(names)
}

const blindness = "the test command names no tests and fails over layout alone, so its failing would show nothing"

func tally(f job.Faults) string {
	return fmt.Sprintf("%d of %s %s caught", f.Caught, text.Count(f.Planted, "planted fault"), pick.If(f.Planted == 1, "was", "were"))
}

// verdict fails only what was seen to the end: tests that catch none of the faults.
func (t *trial) verdict() job.Verdict {
	if t.blind {
		skip := job.Say(job.Skip, blindness)
		skip.Notes = []string{"`test-report` gives names to any runner"}
		return skip
	}
	faults := t.faults()
	verdict := job.Say(job.Pass, "%s", tally(faults))
	switch {
	case faults.Caught > 0:
	case faults.Planted == 0:
		verdict = job.Say(job.Skip, "no planted fault could be judged")
	case len(t.with(untried, escaped, ranAway)) > 0, !slices.ContainsFunc(t.with(survived), isEdit):
		verdict.Status = job.Skip
	default:
		verdict.Status = job.Fail
		verdict.Reason += ", so no test holds " + listed(placesOf(t.with(survived)))
		verdict = verdict.Then("Make a test call the new code itself, and assert on what it gives. " +
			"If no test can, say so in a commit message line: `Test-First: skipped, <why>`")
	}
	verdict.Faults, verdict.Notes = faults, t.notes()
	if faults.Untried > 0 {
		verdict.Reason += fmt.Sprintf("; there was no time for %d more", faults.Untried)
	}
	return verdict
}

// Whether any test needs the change at all is the test-first proof's question.
func isEdit(m *mutant) bool { return m.Kind != mutate.Reverted }

func (t *trial) notes() (notes []string) {
	note := func(o outcome, words string) {
		if mutants := t.with(o); len(mutants) > 0 {
			notes = append(notes, fmt.Sprintf("%s %s: %s", text.Count(len(mutants), "fault"), words, listed(placesOf(mutants))))
		}
	}
	within := "within " + text.Duration(t.budget.Seconds()) + " (mutants-time)"
	note(untried, "could not be tried "+within)
	note(escaped, "could not be given the whole suite "+within)
	note(ranAway, "made the tests run or grow until they were ended, and did not count")
	note(unjudged, "kept the code from building or the tests from starting, and did not count")
	if !t.isNamed() && t.runs > 0 {
		notes = append(notes, "no test was named, so any failure of the command counts as a catch")
	}
	return notes
}
