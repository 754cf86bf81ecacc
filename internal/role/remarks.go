package role

import (
	"slices"

	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/reply"
)

// Remarks is the minor findings of earlier reviews that the report would still list. A turn keeps one list, so that the numbers hold.
func (t *Turn) Remarks() []job.Finding {
	if t.remarks == nil {
		t.remarks = record.LeftOpen(t.Job)
	}
	return t.remarks
}

// settled is the remarks that the reviewer says are fixed, and has not raised again.
func (t *Turn) settled(raised []job.Finding) (fixed []job.Finding) {
	for i, remark := range t.Remarks() {
		if reply.SaysFixed(t.all, i+1) && !slices.ContainsFunc(raised, remark.SameAs) {
			fixed = append(fixed, remark)
		}
	}
	return fixed
}
