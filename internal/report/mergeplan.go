package report

import (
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
	planned, stacked, restack := map[string]bool{}, false, text.Code(r.Command("implement-restack"))
	for _, e := range r.entries {
		sharing := slices.DeleteFunc(slices.Clone(r.entries), func(other *record.Entry) bool { return other.Branch != e.Branch })
		unfinished := slices.ContainsFunc(sharing, func(other *record.Entry) bool { return other.Status != record.Done })
		if e.Mode == job.Here || e.InLabels || e.Branch == "" || planned[e.Branch] || unfinished {
			continue
		}
		target := text.Code(e.Integration.Branch)
		for _, member := range sharing {
			for _, earlier := range slices.Backward(member.Onto) {
				if !planned[earlier.Branch] { // it may be stacked itself
					steps = append(steps, fmt.Sprintf("Run %s. Merge %s, which an earlier run built, into %s.", restack, text.Code(earlier.Branch), target))
					planned[earlier.Branch], stacked = true, true
				}
			}
		}
		name := text.Code(e.Branch)
		if e.PullRequest != "" {
			name = words(e.PullRequest) + " (" + name + ")"
		}
		step := fmt.Sprintf("Merge %s into %s.", name, target)
		if below := e.Below(); below != "" {
			step, stacked = fmt.Sprintf("Run %s. %s Only now delete %s.", restack, step, text.Code(below)), true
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
		out.WriteString("\nKeep this order. Merging does not retarget the next pull request; the restack does. Without it that one would land on the old branch, " +
			"and deleting the old branch may close it. A merge commit keeps the stack intact. After a squash or rebase merge the restack adds a merge commit " +
			"to the next branch, so merge or squash that one, but do not rebase it.\n")
	}
}
