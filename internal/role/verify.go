package role

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

func needsNoVerifier(t *Turn) (job.Verdict, error) {
	if !t.checkouts.RequireVerify {
		return job.Say(job.Skip, "turned off by %s", t.checkouts.Source("require-runtime-verify")), nil
	}
	last := t.LastVerification
	if last == nil || !last.Status.OK() || last.Observed != text.Digest(t.Text) || !t.onlyDocsChangedSince(last.Head) {
		return job.Verdict{}, nil
	}
	kept := last.Copy()
	kept.Spend = job.Spend{}
	kept.Notes = []string{"only docs have changed since " + last.Head.Short() + ", so what was seen there stands"}
	return kept, nil
}

// onlyDocsChangedSince is false where the docs are what is to be verified: the plan names them, or they are all that was built.
func (t *Turn) onlyDocsChangedSince(verified git.Hash) bool {
	since, gone := t.Repo.Diff(t.ctx, verified, t.Head)
	built, err := t.Repo.Diff(t.ctx, t.Base, t.Head)
	if gone != nil || err != nil {
		return false
	}
	isProduct := func(file string) bool {
		named := strings.Contains(t.Verification, strings.TrimSuffix(path.Base(file), ".md"))
		return file != "" && file != config.FileName && (named || !project.IsManual(t.checkouts.Files, file))
	}
	changesProduct := func(c git.Change) bool { return isProduct(c.Path) || isProduct(c.From) }
	return !slices.ContainsFunc(since, changesProduct) && slices.ContainsFunc(built, changesProduct)
}

func readVerification(t *Turn) (job.Verdict, error) {
	word, reason, err := t.verdictLine(reply.VerifyRuntime)
	if err != nil {
		return job.Verdict{}, err
	}
	verdict := t.observation(word, reason)
	switch {
	case word == reply.Skip && reply.SpeaksOfFailure(reason):
		return job.Verdict{}, &Correction{
			Message: "SKIP is only for a change that has no behaviour to see. If something kept you from running the product, " +
				"the line is VERIFY_RUNTIME: BLOCKED. End with the right line.",
			About: "skip", Most: 1, Otherwise: t.observation(reply.Blocked, reason),
		}
	case word == reply.Skip:
		verdict.Evidence = nil
	case word == reply.Pass:
		return verdict, t.checkUnedited()
	}
	return verdict, nil
}

// checkUnedited halts if a judge that can run things has changed the source in its checkout.
func (t *Turn) checkUnedited() error {
	edited, err := t.Repo.At(t.agent.Dir).ChangedSince(t.ctx, t.Head)
	edited = slices.DeleteFunc(edited, func(file string) bool { return t.checkouts.Kind(file) != project.Source })
	if len(edited) > 0 {
		return job.Say(job.Blocked, "the %s agent edited %s, so what it saw is not this branch", t.Role.Name, text.List(edited)).Err()
	}
	return err
}

func (t *Turn) observation(word reply.Word, reason string) job.Verdict {
	verdict := job.Say(job.Status(word), "%s", cmp.Or(reason, pick.If(word == reply.Pass, "every observation held", "no reason given")))
	report := text.Clip(t.agent.Secrets.HideText(text.Plain(strings.TrimSpace(t.all))), 6000)
	verdict.Evidence = []job.Evidence{{Claim: "the verifier saw what the plan expects", Holds: word == reply.Pass, Output: report}}
	verdict.Observed = text.Digest(t.Text)
	if word == reply.Blocked {
		verdict.Cause = job.VerifyUnobservable
	}
	return verdict
}
