package render

import (
	"fmt"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

// spots shows the faults that survived and the answers that look hard-coded, each as a small diff.
func spots(faults job.Faults) string {
	const shown = 20
	var out strings.Builder
	for _, list := range [][]job.Spot{faults.Survivors, faults.Suspects} {
		for _, spot := range list[:min(len(list), shown)] {
			fmt.Fprintf(&out, "%s: %s\n\n", text.Code(spot.Place()), text.Inline(spot.What))
			block(&out, "diff", spot.Diff)
		}
		if len(list) > shown {
			fmt.Fprintf(&out, "The verdict lists %d more.\n\n", len(list)-shown)
		}
	}
	return out.String()
}
