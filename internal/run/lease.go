package run

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/guard"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// Alive reports whether the run's processes exist. Its guard holds its lease, from just after the run was made.
func Alive(r *record.Run) bool {
	justMade := r.IsLatest() && guard.Leased(r.Repo.Private("")) // asked first, since the lease is taken before that ends
	return r.State == record.Running && (justMade || guard.Leased(r.Dir))
}

// Standing is the run's state as an outsider sees it.
func Standing(r *record.Run) record.State {
	if r.State == record.Running && !Alive(r) {
		return record.Interrupted
	}
	return r.State
}

// Live names the repository's runs that are going, from whichever checkout.
func Live(repo git.Repo) (names []string) {
	for _, dir := range record.All(repo) {
		if guard.Leased(dir) {
			names = append(names, filepath.Base(dir))
		}
	}
	return names
}

// Wait returns the run that the flag names, once no process of it is left.
func Wait(ctx context.Context, repo git.Repo, which record.Flag) (*record.Run, error) {
	if err := guard.Wait(ctx, repo.Private("")); err != nil { // a run may be about to begin
		return nil, err
	}
	r, err := which.Open(ctx)
	if err == nil {
		err = guard.Wait(ctx, r.Dir)
	}
	if err != nil {
		return nil, err
	}
	return record.Open(r.Dir)
}

// Stop ends a run so that it can be resumed, and returns once all of it is gone. Without a name, it is the one that is going.
func Stop(ctx context.Context, repo git.Repo, name string) (*record.Run, error) {
	if err := guard.Wait(ctx, repo.Private("")); err != nil {
		return nil, err
	}
	switch live := Live(repo); {
	case name == "" && len(live) > 1:
		return nil, fault.Input("name one: RUN="+strings.Join(live, " or RUN="), "%d runs are going", len(live))
	case name == "" && len(live) == 0:
		return nil, nil
	case name == "":
		name = live[0]
	}
	r, err := record.Named(repo, name)
	if err != nil {
		return nil, err
	}
	if pid := guard.Holder(r.Dir); pid != 0 {
		_ = syscall.Kill(pid, syscall.SIGTERM) // it may have just ended
	}
	return r, cmp.Or(guard.Wait(ctx, r.Dir), guard.SweepUp(ctx, r.Dir))
}

// sharesWork reports whether two runs would get in each other's way. Tickets are read off one board, so their runs take turns.
func sharesWork(a, b *record.Run) bool {
	sameCheckout := a.Mode == job.Here && b.Mode == job.Here && a.Repo.Top() == b.Repo.Top()
	sameJob := a.Recipe == b.Recipe && slices.ContainsFunc(a.Slugs, func(slug string) bool { return slices.Contains(b.Slugs, slug) })
	return sameCheckout || sameJob || a.InLabels && b.InLabels
}

// checkFree refuses work that a live run has. The caller holds the repository's lock, so no other run is starting.
func checkFree(r *record.Run) error {
	for _, other := range record.Resumable(r.Repo) {
		if guard.Leased(other.Dir) && sharesWork(r, other) {
			return job.Say(job.Paused, "another run is going on the same work: %s, with %s", other.Name(), text.List(other.Slugs)).
				Then("watch it with %s, or stop it with %s", other.Command("implement-status"), other.Command("implement-stop RUN="+other.Name())).Err()
		}
	}
	return nil
}

// setAside keeps the logs and branches of runs, and offers them no more. RUN= can still name them.
func setAside(runs []*record.Run) (err error) {
	for _, r := range runs {
		r.Resumable = false
		err = cmp.Or(err, r.Save())
	}
	return err
}

// stopped lists the runs that could go on and are not going, newest first.
func stopped(repo git.Repo) []*record.Run {
	return slices.DeleteFunc(record.Resumable(repo), func(r *record.Run) bool { return guard.Leased(r.Dir) })
}
