package role

import (
	"fmt"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

// WeakSpots shows each planted fault that survived, and each answer that looks hard-coded, as a small diff.
func (t *Turn) WeakSpots() string {
	var spots []job.Spot
	for _, gate := range t.Gates() {
		spots = append(spots, t.Verdicts[gate].Suspects...)
		spots = append(spots, t.Verdicts[gate].Survivors...)
	}
	const longest = 12_000
	var out strings.Builder
	for i, spot := range spots {
		if out.Len() > longest {
			fmt.Fprintf(&out, "… and %d more\n", len(spots)-i)
			break
		}
		fmt.Fprintf(&out, "@@ %s\n%s", text.Line(spot.Place()+": "+spot.What, 400), spot.Diff)
	}
	return out.String()
}
