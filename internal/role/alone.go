package role

import (
	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/run"
)

// converseAloneIfNeeded gives a judge that runs the product a second try, alone, if it failed while other work went on.
// That may have held its port or its files.
func (p Player) converseAloneIfNeeded(t *Turn) (job.Verdict, error) {
	judges := t.Repo.Private("verifiers.lock")
	among, err := disk.Share(t.ctx, judges)
	if err != nil {
		return job.Verdict{}, err
	}
	crowded := t.crowded()
	first, err := p.converse(t)
	among.Close()
	failed := first.Status == job.Fail && first.Cause == "" || first.Cause == job.VerifyUnobservable
	if err != nil || !failed || !crowded && !t.crowded() {
		return first, err
	}
	p.Tell("%s  %s: it failed while other work went on, so it is tried again alone", t.Slug, t.Role.Name)
	for _, lock := range []string{judges, t.Repo.Private("commands.lock")} {
		alone, err := disk.Lock(t.ctx, lock)
		if err != nil {
			return first, err
		}
		defer alone.Close()
	}
	second, err := p.converse(t)
	second.Spend.Add(first.Spend)
	if second.Status.OK() {
		second.Notes = append(second.Notes, "it passed alone, after failing beside other work: "+first.Reason)
	}
	return second, err
}

func (t *Turn) crowded() bool {
	return t.Run != "" && (t.Mode == job.Parallel || len(run.Live(t.Repo)) > 1)
}
