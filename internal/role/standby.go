package role

import (
	"context"

	"makegood/internal/agent"
	"makegood/internal/config"
	"makegood/internal/job"
)

// StandBy gets a reader's checkout and client ready for a job that tools earlier in the pipe are still judging.
// Nothing is sent until the job arrives, so it is free. What goes wrong here is left for Play to meet.
func (p *Player) StandBy(ctx context.Context, role Role, expected *job.Job, settings *config.Settings) (dismiss func()) {
	t, err := newTurn(ctx, role, expected, settings)
	if err != nil || role.Access != agent.Reads || t.isSkipped() {
		return func() {}
	}
	if p.seat(t) != nil {
		return func() { t.checkouts.Close(ctx) }
	}
	_ = t.agent.StartAhead(ctx)
	_, _ = t.Change()
	p.standby = t
	return func() {
		_ = t.agent.End()
		t.leave()
		t.checkouts.Close(ctx)
	}
}

func (t *Turn) isSkipped() bool {
	if t.Role.Skip == nil {
		return false
	}
	verdict, err := t.Role.Skip(t)
	return err != nil || verdict.Status != ""
}

// turnFor takes the turn that stands by, if this is the work that it was got ready for.
func (p Player) turnFor(ctx context.Context, role Role, j *job.Job, settings *config.Settings) (*Turn, error) {
	t := p.standby
	if t == nil || t.release == nil || t.Slug != j.Slug || t.Base != j.Base || t.Head != j.Head {
		return newTurn(ctx, role, j, settings)
	}
	t.Job, t.agent.Job = j, j
	return t, nil
}
