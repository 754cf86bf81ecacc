package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// writeMergePlan orders the branches bottom-up. GitHub retargets nothing when a
// pull request is merged, and may close the next one when its base is deleted.
func (r *Report) writeMergePlan(out *strings.Builder) {
	var steps []string
	planned, stacked := map[string]bool{}, false
	for _, e := range r.entries {
		unfinished := func(other *record.Entry) bool { return other.Branch == e.Branch && other.Status != record.Done }
		if e.Mode == job.Here || e.Branch == "" || planned[e.Branch] || slices.ContainsFunc(r.entries, unfinished) {
			continue
		}
		for _, earlier := range slices.Backward(e.Onto) {
			if !planned[earlier.Branch] {
				steps, planned[earlier.Branch] = append(steps, fmt.Sprintf("Merge %s, which an earlier run built.", text.Code(earlier.Branch))), true
			}
		}
		name, target := words(cmp.Or(e.PullRequest, "the branch"))+" ("+text.Code(e.Branch)+")", text.Code(e.Integration.Branch)
		step := fmt.Sprintf("Merge %s into %s.", name, target)
		if below := e.Below(); below != "" {
			stacked = true
			step = fmt.Sprintf("Run %s, which retargets %s from %s to %s. Merge it. Only now delete %[3]s.", text.Code(r.Command("implement-restack")), name, text.Code(below), target)
		}
		steps, planned[e.Branch] = append(steps, step), true
	}
	if len(steps) == 0 {
		return
	}
	out.WriteString("## Merge plan\n\n")
	for i, step := range steps {
		fmt.Fprintf(out, "%d. %s\n", i+1, step)
	}
	if stacked {
		out.WriteString("\nKeep this order. Merging does not retarget the next pull request, which would otherwise land on the old branch, and deleting " +
			"that branch first may close it. A merge commit keeps the stack intact; after a squash or rebase merge, the restack also repairs the next branch.\n")
	}
}
