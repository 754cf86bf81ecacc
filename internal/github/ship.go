package github

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strconv"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Why a pull request was not shipped.
const (
	ChecksFailed  job.Cause = "checks-failed"
	ChecksPending job.Cause = "checks-pending"
	ChecksMissing job.Cause = "checks-missing"
	MergeRejected job.Cause = "merge-rejected"
)

// shipment is one flip on its way into the integration branch.
type shipment struct {
	forge
	config.Ship
	job  *job.Job
	flip git.Hash
	pull pull
}

// Ship merges the job's flip once that commit's checks are green, and deletes its branch. Only a merge is a PASS.
func (b Branches) Ship(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := b.once(j, func(group []*job.Job) (job.Verdict, error) {
		f, absent, err := findForge(ctx, j.Repo)
		if j.Mode == job.Here {
			absent = "MODE=here opens no pull request"
		}
		if err != nil || absent != "" {
			return job.Say(job.Blocked, "%s, so nothing was shipped", absent).Because(MergeRejected).Then("merge or push %s yourself", j.Branch), err
		}
		s := shipment{forge: f, Ship: settings.Ship, job: group[0], flip: group[len(group)-1].Flip}
		return s.deliver(ctx)
	})
	j.Shipped = err == nil && verdict.Status == job.Pass
	return verdict, err
}

func (s *shipment) deliver(ctx context.Context) (verdict job.Verdict, err error) {
	if s.pull, err = s.pullOf(ctx, s.job.Branch); err != nil {
		return verdict, err
	}
	if !s.pull.carries(ctx, s.job.Repo, s.flip) {
		return job.Say(job.Blocked, "no pull request holds %s", s.flip.Short()).Because(MergeRejected).Then("pipe the job through `tdd-github publish` first"), nil
	}
	s.job.PullRequest = s.pull.URL
	if verdict, err = s.await(ctx); err != nil || !verdict.Status.OK() {
		return verdict, err
	}
	if s.pull.State != merged {
		_, refusal := s.gh(ctx, nil, "pr", "merge", strconv.Itoa(s.pull.Number), s.repoFlag(), "--"+s.ShipMergeMethod, "--match-head-commit="+string(s.flip))
		// gh also succeeds when it has only queued the merge, and may fail after making it.
		if _, err := s.look(ctx); err != nil {
			return verdict, cmp.Or(refusal, err)
		}
		if s.pull.State != merged && refusal != nil {
			return job.Say(job.Blocked, "%v", refusal).Because(MergeRejected).Then("see what %s still needs, and ship again", s.pull.URL), nil
		}
		if s.pull.State != merged {
			return job.Say(job.Paused, "GitHub has queued the merge of %s", s.pull.URL).Because(ChecksPending).Then("ship again once it is merged"), nil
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

// look gets the head and its checks in one answer, so that they belong together.
func (s *shipment) look(ctx context.Context) ([]check, error) {
	now := struct {
		*pull
		Checks []check `json:"statusCheckRollup"`
	}{pull: &s.pull}
	err := s.read(ctx, &now, "pr", "view", strconv.Itoa(s.pull.Number), "--json=state,baseRefName,headRefOid,statusCheckRollup")
	return now.Checks, err
}

// await wants the same green twice in a row, since a quick check can end before a slow one is registered.
func (s *shipment) await(ctx context.Context) (job.Verdict, error) {
	deadline := time.Now().Add(s.ShipWait.Duration())
	for before := ""; ; {
		checks, err := s.look(ctx)
		if err != nil {
			return job.Verdict{}, err
		}
		if verdict, settled := s.standing(ctx); settled {
			return verdict, nil
		}
		verdict, late := weigh(checks), !time.Now().Before(deadline)
		if s.pull.Commit != s.flip {
			verdict = job.Say(job.Paused, "GitHub does not show %s as the head yet", s.flip.Short())
		}
		switch {
		case verdict.Status == job.Fail:
			return verdict.Because(ChecksFailed).Then("read them at %s/checks", s.pull.URL), nil
		case verdict.Status == job.Blocked:
			return verdict.Because(ChecksMissing).Then("run them again at %s/checks, and ship again", s.pull.URL), nil
		case verdict.Status == job.Pass && (late || verdict.Reason == before), verdict.Status == job.Skip && late && s.ShipAllowNoCI:
			return verdict, nil
		case verdict.Status == job.Skip && late:
			return job.Say(job.Blocked, "no check ran on %s", s.flip.Short()).Because(ChecksMissing).Then("if the repository has no CI, set ship-allow-no-ci = true"), nil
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
		verdict = job.Say(job.Blocked, "%s targets %s, not %s", p.URL, p.Base, target).Then("merge that branch first, and restack")
	case p.State == closed:
		verdict = job.Say(job.Blocked, "%s is closed", p.URL).Then("reopen it, and ship again")
	case p.State == merged && p.Commit == s.flip:
		return job.Say(job.Pass, "that was done earlier"), true
	case p.State == merged || !flipOrEarlier:
		verdict = job.Say(job.Blocked, "%s is at %s, but the gates judged %s", p.URL, p.Commit.Short(), s.flip.Short()).Then("review the difference; only a person merges that")
	default:
		return verdict, false
	}
	return verdict.Because(MergeRejected), true
}

// deleteBranch removes the branch on origin and here, unless that would lose something. Then it says what.
func (s *shipment) deleteBranch(ctx context.Context) (kept string, err error) {
	repo, branch := s.job.Repo, s.job.Branch
	var above []pull
	if err := s.read(ctx, &above, "pr", "list", "--base="+branch, "--json=url"); err != nil {
		return "", err
	}
	if len(above) > 0 {
		return "deleting it could close " + above[0].URL, nil
	}
	if err := repo.Fetch(ctx, branch+"*", s.job.Integration.Branch+"*"); err != nil {
		return "", err
	}
	switch onOrigin(ctx, repo, branch) {
	case "": // GitHub has deleted it
	case s.flip:
		if _, err := s.gh(ctx, nil, "api", "repos/"+s.name+"/git/refs/heads/"+escaped(branch), "--hostname="+s.host, "--method=DELETE"); err != nil {
			return "", err
		}
		if err := repo.Fetch(ctx, branch+"*"); err != nil {
			return "", err
		}
	default:
		return "it has gained commits on origin", nil
	}
	return deleteHere(ctx, repo, git.Ref{Branch: branch, Commit: s.flip})
}

func escaped(branch string) string { return (&url.URL{Path: branch}).EscapedPath() }

func deleteHere(ctx context.Context, repo git.Repo, ref git.Ref) (kept string, err error) {
	switch tip, err := repo.Tip(ctx, ref.Branch); {
	case err != nil || tip == "":
		return "", err
	case tip != ref.Commit:
		return "it has gained commits here", nil
	}
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	for _, w := range worktrees {
		if w.Branch != ref.Branch {
			continue
		}
		if dirty, err := repo.At(w.Dir).Dirty(ctx); filepath.Dir(w.Dir) != checkout.Home(repo) || w.Exists() && (err != nil || len(dirty) > 0) {
			return "it is in use in " + w.Dir, nil
		}
		if err := repo.RemoveWorktree(ctx, w.Dir); err != nil {
			return "", err
		}
	}
	return "", repo.DeleteBranch(ctx, ref)
}
