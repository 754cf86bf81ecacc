package record

import (
	"context"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/job"
)

// Diffstat sums up a job's change. A run keeps it, since its record may outlive the commits or travel without them.
func Diffstat(ctx context.Context, j *job.Job) (stat string) {
	if j.Head == j.Base || j.Head == "" {
		return ""
	}
	kept := (&Run{Dir: j.Run}).Path(j.Slug, "diffstat-"+job.Range(j.Base, j.Head))
	if j.Run != "" && disk.ReadJSON(kept, &stat) == nil {
		return stat
	}
	stat, err := j.Repo.Stat(ctx, j.Base, j.Head)
	if err == nil && j.Run != "" {
		_ = disk.WriteLightly(kept, stat) // it can be worked out again
	}
	return stat
}

// LeftOpen lists the findings that were too small to stop the job and that nobody saw fixed, from every review of it
// and of the builds that it revises.
func LeftOpen(j *job.Job) (open []job.Finding) {
	if j.Revision != nil {
		if earlier := BuildOf(j.Repo, j.Revision.Of.Commit); earlier != nil && earlier.Run != j.Run {
			open = LeftOpen(earlier)
		}
	}
	if j.Run == "" {
		return open
	}
	e := &Entry{}
	_ = disk.ReadJSON((&Run{Dir: j.Run}).statePath(j.Slug), e) // a job that has left its run has only its own verdicts
	for _, logged := range e.Findings {
		if !logged.Severity.Halts() && logged.AddressedBy == "" && !slices.ContainsFunc(open, logged.SameAs) {
			open = append(open, logged.Finding)
		}
	}
	return slices.DeleteFunc(open, func(f job.Finding) bool { return slices.ContainsFunc(e.Settled, f.SameAs) })
}
