package run

import (
	"cmp"
	"context"
	"slices"

	"makegood/internal/job"
	"makegood/internal/record"
)

// Finish accounts for every job that make did not bring to an end, and closes the run once report has written its account.
func Finish(ctx context.Context, r *record.Run, report func() error) error {
	entries, err := r.Entries()
	if err != nil {
		return err
	}
	r.Tally, r.State = record.Tally{Total: len(entries)}, record.Finished
	bySlug := map[string]*record.Entry{}
	for _, e := range entries {
		bySlug[e.Slug] = e
		if !e.Halted() && e.Status != record.Done {
			if err := cmp.Or(explain(ctx, r, e, bySlug[e.After]), r.Write(e)); err != nil {
				return err
			}
		}
		count(r, e)
	}
	if r.State == record.Finished && slices.ContainsFunc(entries, func(e *record.Entry) bool { return !e.Complete() }) {
		r.State = record.RunBlocked // a pull request is missing
	}
	if err := warnOfChanges(ctx, r); err != nil {
		return err
	}
	if err := record.Link(r.Repo); err != nil { // it may have been cleaned away meanwhile
		return err
	}
	if err := report(); err != nil {
		return err
	}
	r.Resumable = r.State != record.Finished
	return r.Save()
}

func explain(ctx context.Context, r *record.Run, e, below *record.Entry) error {
	switch {
	case below == nil || below.Status == record.Done:
		return r.Halt(ctx, e, e.Stage, r.NoVerdict(e))
	case below.Status == record.Paused || below.Status == record.Pending:
		e.Status = record.Pending
		return nil
	}
	return r.Halt(ctx, e, e.Stage, job.Say(job.Blocked, "it builds on %s, which halted", below.Slug).Because(job.UpstreamHalted))
}

// The state of a run is the worst of its jobs'.
var fromBestToWorst = []record.State{record.Finished, record.RunPaused, record.RunFailed, record.RunBlocked}

func count(r *record.Run, e *record.Entry) {
	state := record.Finished
	switch e.Status {
	case record.Done:
		r.Completed++
	case record.Failed:
		r.Failed++
		state = record.RunFailed
	case record.Paused:
		r.Paused++
		state = record.RunPaused
	case record.Blocked:
		r.Blocked++
		if e.Cause != job.UpstreamHalted {
			state = record.RunBlocked
		}
	default:
	}
	if slices.Index(fromBestToWorst, state) > slices.Index(fromBestToWorst, r.State) {
		r.State = state
	}
}
