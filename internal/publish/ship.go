package publish

import (
	"cmp"
	"context"
	"time"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/push"
)

// Why a pull request was not shipped.
const (
	ChecksPending job.Cause = "checks-pending"
	ChecksMissing job.Cause = "checks-missing"
	MergeRejected job.Cause = "merge-rejected"
)

// shipment is one flip on its way into the integration branch.
type shipment struct {
	config.Ship
	client *github.Client
	job    *job.Job
	flip   git.Hash
	pull   github.Pull
}

func rejected(format string, args ...any) job.Verdict {
	return job.Say(job.Blocked, format, args...).Because(MergeRejected)
}

// Ship merges the job's flip once that commit's checks are green, and deletes its branch. Only a merge is a PASS.
func (b Branches) Ship(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := b.once(j, func(group []*job.Job) (job.Verdict, error) {
		client, absent, err := github.Find(ctx, j.Repo)
		if j.Mode == job.Here {
			absent = "MODE=here opens no pull request"
		}
		if err != nil || absent != "" {
			return rejected("%s, so nothing was shipped", absent).Then("merge or push %s yourself", j.Branch), err
		}
		s := shipment{Ship: settings.Ship, client: client, job: group[0], flip: group[len(group)-1].Flip}
		return s.deliver(ctx)
	})
	j.Shipped = err == nil && verdict.Status == job.Pass
	return verdict, err
}

func (s *shipment) deliver(ctx context.Context) (verdict job.Verdict, err error) {
	if s.pull, err = s.client.PullOf(ctx, s.job.Branch); err != nil {
		return verdict, err
	}
	if !carries(ctx, s.job.Repo, s.pull, s.flip) {
		return rejected("no pull request holds %s", s.flip.Short()).Then("pipe the job through `tdd-github publish` first"), nil
	}
	s.job.PullRequest = s.pull.URL
	if verdict, err = s.await(ctx); err != nil || !verdict.Status.OK() {
		return verdict, err
	}
	if s.pull.State != github.Merged {
		if err := s.checkCurrent(ctx); err != nil {
			return verdict, err
		}
		if err := s.merge(ctx); err != nil {
			return verdict, err
		}
	}
	verdict = job.Say(job.Pass, "merged %s into %s; %s", s.pull.URL, s.pull.Base, verdict.Reason)
	if kept, err := s.deleteBranch(ctx); err != nil {
		verdict.Reason += "; the branch was not deleted: " + err.Error()
	} else if kept != "" {
		verdict.Reason += "; the branch is kept, because " + kept
	}
	return verdict, nil
}

func (s *shipment) merge(ctx context.Context) error {
	if err := push.CheckNotPurged(ctx, s.job, s.flip); err != nil {
		return err
	}
	refusal := s.client.Merge(ctx, s.pull.Number, s.ShipMergeMethod, s.flip)
	// gh also succeeds when it has only queued the merge, and may fail after making it.
	switch err := s.client.Refresh(ctx, &s.pull); {
	case err != nil:
		return cmp.Or(refusal, err)
	case s.pull.State == github.Merged:
		return nil
	case refusal != nil:
		return rejected("%v", refusal).Then("see what %s still needs, and ship again", s.pull.URL).Err()
	}
	return job.Say(job.Paused, "GitHub has queued the merge of %s", s.pull.URL).Because(ChecksPending).
		Then("ship again once it is merged").Err()
}

// await wants the same green twice in a row, since a quick check can end before a slow one is registered.
func (s *shipment) await(ctx context.Context) (job.Verdict, error) {
	deadline := time.Now().Add(s.ShipWait.Duration())
	for before := ""; ; {
		if err := s.client.Refresh(ctx, &s.pull); err != nil {
			return job.Verdict{}, err
		}
		if verdict, settled := s.standing(ctx); settled {
			return verdict, nil
		}
		verdict, late := Weigh(s.pull.Checks), !time.Now().Before(deadline)
		if s.pull.Commit != s.flip {
			verdict = job.Say(job.Paused, "GitHub does not show %s as the head yet", s.flip.Short())
		}
		switch {
		case verdict.Status == job.Fail:
			return verdict.Because(job.ChecksFailed).Then("read them at %s/checks", s.pull.URL), nil
		case verdict.Status == job.Blocked:
			return verdict.Because(ChecksMissing).Then("run them again at %s/checks, and ship again", s.pull.URL), nil
		case verdict.Status == job.Pass && (late || verdict.Reason == before), verdict.Status == job.Skip && late && s.ShipAllowNoCI:
			return verdict, nil
		case verdict.Status == job.Skip && late:
			return job.Say(job.Blocked, "no check ran on %s", s.flip.Short()).Because(ChecksMissing).
				Then("if the repository has no CI, set ship-allow-no-ci = true"), nil
		case late:
			return verdict.Because(ChecksPending).Then("ship again later, or raise ship-wait"), nil
		}
		select {
		case <-time.After(min(s.ShipPoll.Duration(), time.Until(deadline))):
			before = verdict.Reason
		case <-ctx.Done():
			return job.Verdict{}, ctx.Err()
		}
	}
}

// standing settles what no check can change.
func (s *shipment) standing(ctx context.Context) (verdict job.Verdict, settled bool) {
	p, target := s.pull, s.job.Integration.Branch
	flipOrEarlier, _ := s.job.Repo.Contains(ctx, s.flip, p.Commit) // not if the commit is unknown here
	switch {
	case p.Base != target:
		return rejected("%s targets %s, not %s", p.URL, p.Base, target).Then("merge that branch first, and restack"), true
	case p.State == github.Closed:
		return rejected("%s is closed", p.URL).Then("reopen it, and ship again"), true
	case p.State == github.Merged && p.Commit == s.flip:
		return job.Say(job.Pass, "that was done earlier"), true
	case p.State == github.Merged || !flipOrEarlier:
		return rejected("%s is at %s, but the gates judged %s", p.URL, p.Commit.Short(), s.flip.Short()).
			Then("review the difference; only a person merges that"), true
	}
	return verdict, false
}

// checkCurrent refuses a flip that lacks what the integration branch has gained: nobody has judged the two together.
func (s *shipment) checkCurrent(ctx context.Context) error {
	repo, target := s.job.Repo, s.job.Integration.Branch
	if s.job.InGit { // no recipe ships these, so the user has chosen to by hand
		return nil
	}
	if err := repo.Fetch(ctx, target+"*"); err != nil {
		return err
	}
	tip, err := repo.Resolve(ctx, "refs/remotes/origin/"+target)
	if err != nil {
		return err
	}
	if current, err := repo.Contains(ctx, s.flip, tip); err != nil || current {
		return err
	}
	return job.Say(job.Paused, "%s has moved since %s was judged", target, s.flip.Short()).
		Then("a resume merges it in, judges that and ships it").Err()
}
