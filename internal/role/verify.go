package role

import (
	"cmp"
	"context"
	"slices"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Verify has an agent run the built product and compare it with the verification plan.
func (r Roles) Verify(ctx context.Context, j *job.Job, settings *config.Settings) (verdict job.Verdict, err error) {
	checkouts, err := open(ctx, j, settings)
	if err != nil {
		return verdict, err
	}
	defer checkouts.Close(ctx)
	if !checkouts.RequireVerify {
		return job.Say(job.Skip, "turned off by %s", checkouts.Source("require-runtime-verify")), nil
	}
	at, err := checkouts.Take(ctx, checkout.ForVerifier, j.Head)
	if err != nil {
		return verdict, err
	}
	defer at.Release()
	c, err := r.converse(ctx, checkouts, agent.Brief{
		Job: j, Role: job.Verify, Model: checkouts.Verifier(j.IsMechanical()), Access: agent.Runs, Dir: at.Dir,
		Prompt: func() (string, error) { return renderPrompt(job.Verify, j) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	said, err := c.Begin(ctx, "")
	if err != nil {
		return verdict, err
	}
	said, word, reason, err := insist(ctx, c, said, reply.VerifyRuntime)
	if err != nil {
		return verdict, err
	}
	verdict = job.Say(job.Status(word), "%s", cmp.Or(reason, pick.If(word == reply.Pass, "every observation held", "no reason given")))
	report := text.Clip(text.Plain(c.Secrets.HideText(said)), 6000)
	verdict.Evidence = []job.Evidence{{Claim: "the verifier saw what the plan expects", Holds: word == reply.Pass, Output: report}}
	switch word {
	case reply.Blocked:
		verdict.Cause = job.VerifyUnobservable
	case reply.Skip:
		verdict.Evidence = nil
	case reply.Pass:
		edited, err := at.ChangedSince(ctx, j.Head)
		if edited = slices.DeleteFunc(edited, func(file string) bool { return checkouts.Kind(file) != project.Source }); len(edited) > 0 {
			return job.Say(job.Blocked, "the verifier edited %s, so what it saw is not this branch", text.List(edited)), err
		}
		return verdict, err
	}
	return verdict, nil
}
