package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

func (c Change) toLookAt() string {
	switch lines := c.Concerns(); {
	case len(lines) > 0:
		return "### What to look at\n\n- " + strings.Join(lines, "\n- ") + "\n\n"
	case c.Flip != "" && len(c.Gates()) > 0:
		return "Every gate passed, with no exception and no open finding.\n\n"
	}
	return ""
}

// Concerns is what the person who merges should look at, a line of Markdown each.
func (c Change) Concerns() (lines []string) {
	var skipped []string
	for _, gate := range c.Gates() {
		verdict := c.Verdicts[gate]
		lines = append(lines, concerns(verdict)...)
		for _, check := range verdict.NotRun {
			skipped = append(skipped, prose(check))
		}
		if verdict.Status == job.Skip && !verdict.Routine {
			skipped = append(skipped, fmt.Sprintf("%s (%s)", text.Inline(string(gate)), prose(verdict.Reason)))
		}
	}
	for _, finding := range c.openFindings() {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(Findings([]job.Finding{finding}), "- ")))
	}
	if len(skipped) > 0 {
		lines = append(lines, "**Skipped:** "+strings.Join(skipped, "; "))
	}
	return lines
}

// openFindings has the gravest first, and each once however many reviews raised it.
func (c Change) openFindings() (open []job.Finding) {
	all := slices.Clone(c.OpenFindings)
	for _, gate := range c.Gates() {
		all = append(all, c.Verdicts[gate].Findings...)
	}
	raised := map[[2]string]bool{}
	for i, f := range slices.Concat(all, c.LeftOpen) {
		key := [2]string{f.Region, f.Summary}
		if raised[key] {
			continue
		}
		raised[key] = true
		if i >= len(all) {
			f.Summary += " (from an earlier review)"
		}
		open = append(open, f)
	}
	gravity := func(f job.Finding) int {
		if f.Severity.Rank() < 0 {
			return job.Major.Rank()
		}
		return f.Severity.Rank()
	}
	slices.SortStableFunc(open, func(a, b job.Finding) int { return cmp.Compare(gravity(b), gravity(a)) })
	return open
}

// concerns is what a gate let through, and a person may not.
func concerns(v *job.Verdict) (lines []string) {
	for _, e := range v.Exceptions {
		lines = append(lines, fmt.Sprintf("**Exception** (%s) in %s: %s", e.Kind, text.Code(e.Commit.Short()), prose(e.Why)))
	}
	for _, stray := range v.Describe() {
		lines = append(lines, "**Stray:** "+text.Inline(stray))
	}
	if len(v.Survivors) > 0 {
		lines = append(lines, "**Planted faults that got through:** "+describe(v.Survivors))
	}
	if len(v.Suspects) > 0 {
		lines = append(lines, "**May be hard-coded:** "+describe(v.Suspects))
	}
	var untested []string
	for _, row := range v.Coverage {
		if row.Status == job.Gap || row.Status == job.Proposed {
			untested = append(untested, text.Line(row.Requirement, 60))
		}
	}
	if len(untested) > 0 && v.Status.OK() {
		lines = append(lines, "**Not shown to be met:** "+prose(text.List(untested)))
	}
	for _, group := range testGroups(job.Proof{OldFailures: v.OldFailures, FlakyTests: v.FlakyTests}) {
		lines = append(lines, group.describe(text.Code))
	}
	return lines
}

// describe says what the first few were, and only where the others are.
func describe(spots []job.Spot) string {
	const described = 3
	var all []string
	for _, spot := range spots[:min(len(spots), described)] {
		all = append(all, "at "+text.Code(spot.Place())+" "+text.Inline(spot.What))
	}
	if len(spots) > described {
		all = append(all, "others are at "+places(spots[described:]))
	}
	return strings.Join(all, "; ")
}

func places(spots []job.Spot) string {
	var all []string
	for _, spot := range spots {
		all = appendNew(all, text.Code(spot.Place()))
	}
	return text.List(all)
}
