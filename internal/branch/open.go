package branch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/push"
	"makegood/internal/text"
)

// opening is one job on its way to a branch and worktree that are up to date with its base.
type opening struct {
	merger
	fresh bool // it has not been opened before
}

// Open gives the job its branch and worktree. If it has them, whatever its base has gained is merged in.
func Open(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	switch {
	case j.InLabels && (!j.Ticket.Claimed || j.Ticket.Phase.Edits()):
		return openForEdits(ctx, j, settings)
	case j.Requested: // the agent that makes the change can resolve a conflict too
		return Sync(ctx, j, settings)
	}
	verdict, err := open(ctx, j, settings)
	if c, ok := errors.AsType[*conflict](err); ok {
		unfinished, _ := j.Repo.At(j.Worktree).Dirty(ctx) // git would refuse to merge over it, and the builder can do it again
		merge := pick.If(len(unfinished) > 0, "git stash -u && ", "") + "git merge " + c.theirs.Short()
		return job.Say(job.Paused, "%v", c).Because(job.IntegrationConflict).
			Then("resolve it by hand: cd %s && %s, then commit", text.Quote(j.Worktree), merge), nil
	}
	return verdict, err
}

// Refresh is Open on the integration branch as it is now, for a job that is about to be shipped.
func Refresh(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	tip, _, err := documentNow(ctx, j, settings.Fetch)
	if err != nil {
		return job.Verdict{}, err
	}
	j.Integration.Commit = tip
	return Open(ctx, j, settings)
}

// Sync is Open for a job that was built ahead of its predecessor. A conflict is left to a rework.
func Sync(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := open(ctx, j, settings)
	c, conflicts := errors.AsType[*conflict](err)
	if !conflicts {
		return verdict, err
	}
	const resolve = "The work that this builds on has changed. " +
		"Run `git merge %s`, resolve the conflicts in %s so that both changes hold, and commit the merge."
	j.Base, j.Unmerged = c.theirs, true
	j.OpenFindings = append(j.OpenFindings, job.Finding{
		Severity: job.Major, Source: j.Stage, Lines: 20 * len(c.files), Summary: fmt.Sprintf(resolve, c.theirs, text.List(c.files)),
	})
	return job.Say(job.Pass, "%v; a rework will resolve it", c), nil
}

func open(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if j.After != "" && j.Predecessor.Commit == "" {
		return job.Say(job.Blocked, "it builds on %s, which is not ready", j.After).Because(job.UpstreamHalted).
			Then("build that first, or let make run the whole queue"), nil
	}
	var err error
	o := opening{merger{j, settings}, j.Base == ""}
	if j.Mode == job.Here {
		err = o.here(ctx)
	} else {
		err = o.apart(ctx)
	}
	if err == nil && j.After == "" && !j.InLabels && (o.fresh || j.Head == j.Base) {
		err = CheckMessages(ctx, j, settings)
	}
	return job.Say(job.Pass, "%s on %s", j.Branch, j.Base.Short()), err
}

func (o opening) here(ctx context.Context) error {
	current, err := o.Repo.CurrentBranch(ctx)
	if err != nil || current != o.Integration.Branch {
		return cmp.Or(err, job.Say(job.Paused, "the checkout is no longer on %s", o.Integration.Branch).Because(job.BranchMissing).
			Then("git switch %s", text.Quote(o.Integration.Branch)).Err())
	}
	tip, err := o.Repo.Tip(ctx, current)
	o.Branch, o.Worktree = current, o.Repo.Dir
	if err == nil {
		err = o.checkIntact(ctx, tip)
	}
	if err == nil && o.fresh {
		o.UserChanges, err = o.Repo.Dirty(ctx)
		if slices.Contains(o.UserChanges, o.Path) && o.InGit {
			return fault.Input("commit it first", "%s has uncommitted changes, and MODE=here would have to commit them with the flip", o.Path)
		}
	}
	if err != nil {
		return err
	}
	o.Base, o.Head = cmp.Or(o.Base, tip), tip
	_, err = o.readDocument(ctx, o.Base)
	return err
}

func (o opening) apart(ctx context.Context) error {
	if o.fresh && o.InGit && o.Revision == nil {
		if err := o.takeNewText(ctx); err != nil {
			return err
		}
	}
	if err := o.Repo.Reconnect(ctx, o.Worktree); err != nil {
		return err
	}
	base, err := o.base(ctx)
	if err == nil {
		err = o.catchUp(ctx)
	}
	if err != nil {
		return err
	}
	tip, err := o.name(ctx)
	if err == nil {
		err = o.checkIntact(ctx, tip)
	}
	if err != nil {
		return err
	}
	ready := *o.Job
	ready.Base, ready.Head = base, base
	p, err := project.Load(ctx, &ready, o.settings)
	if err != nil {
		return err
	}
	checkouts := checkout.New(o.Job, p)
	if !o.fresh && !o.Built { // before a builder is paid for work that could not be pushed
		if err := push.CheckNotPurged(ctx, o.Job, base); err != nil {
			return err
		}
	}
	if err := o.bringLevel(ctx, checkouts, tip, base); err != nil {
		return err
	}
	return o.prepare(ctx, checkouts)
}

// bringLevel leaves the branch checked out, with its base merged in.
func (o opening) bringLevel(ctx context.Context, checkouts *checkout.Checkouts, tip, base git.Hash) (err error) {
	start := base
	if o.Revision != nil {
		if start, err = o.reopen(ctx, tip, base); err != nil {
			return err
		}
	}
	if tip, err = o.checkOut(ctx, checkouts, tip, start); err != nil || o.Unmerged {
		return err
	}
	if o.Revision != nil {
		if err := advance(ctx, o.Repo, git.Ref{Branch: o.Branch, Commit: start}); err != nil {
			return err
		}
		tip, o.Head = start, start
	}
	return o.mergeIn(ctx, tip, base)
}

func (o opening) prepare(ctx context.Context, checkouts *checkout.Checkouts) error {
	err := checkouts.Prepare(ctx, o.Repo.At(o.Worktree), o.Head)
	if failed, ok := errors.AsType[*checkout.SetupError](err); ok {
		if o.Head != o.Base {
			return nil // the build broke it; the checks will say so, and a rework can mend it
		}
		return job.Say(job.Blocked, "%v", failed).Because(job.RedBase).Then("mend that command, or set `setup` in makegood.toml").Err()
	}
	if err == nil && o.fresh && !o.InGit { // what setup left must not get into the runner's commits
		o.UserChanges, err = o.Repo.At(o.Worktree).Dirty(ctx)
	}
	return err
}

// base is the integration branch together with all unmerged work that the job builds on.
func (o opening) base(ctx context.Context) (base git.Hash, err error) {
	base = o.Base
	for _, ref := range slices.Concat([]git.Ref{o.Predecessor, o.From}, o.Onto, []git.Ref{o.Integration}) {
		if ref.Commit != "" && !o.Unmerged {
			base, err = o.merge(ctx, base, ref.Commit, ref.Branch+" into the base of "+o.Slug)
			if c, ok := errors.AsType[*conflict](err); ok { // no merge on the job's own branch would mend this
				return "", job.Say(job.Paused, "%v", c).Because(job.IntegrationConflict).
					Then("merge the work that it builds on into %s first", integrationName(ctx, o.Job)).Err()
			}
			if err != nil {
				return "", err
			}
		}
	}
	return o.readDocument(ctx, base)
}

func (m merger) commitFile(ctx context.Context, parent git.Hash, path string, content []byte, message string) (git.Hash, error) {
	composed, err := m.Repo.Compose(ctx, parent, "", []git.Edit{{Path: path, Mode: "100644", Data: content}})
	if err != nil {
		return "", err
	}
	return m.commit(ctx, composed.Tree, message, parent)
}

// checkIntact refuses a branch that has lost work which the record counts on.
func (o opening) checkIntact(ctx context.Context, tip git.Hash) error {
	floor := o.Head
	if n := len(o.Cleared); n > 0 && !o.Built {
		floor = o.Cleared[n-1].Head
	}
	if o.fresh || tip == "" && floor == o.Base {
		return nil
	}
	restore := fmt.Sprintf("restore it with: git branch -f %s %s", text.Quote(o.Branch), floor.Short())
	if tip == "" {
		return job.Say(job.Paused, "the branch %s is gone", o.Branch).Because(job.BranchMissing).Then("%s", restore).Err()
	}
	intact, err := o.Repo.Contains(ctx, tip, floor)
	if err == nil && !intact && o.Attempt == nil { // a rework may rewrite commits
		return job.Say(job.Paused, "%s no longer holds %s, which was built on it", o.Branch, floor.Short()).Because(job.BranchDiverged).
			Then("merge %s back into it, or %s", floor.Short(), restore).Err()
	}
	return err
}

func (o opening) checkOut(ctx context.Context, checkouts *checkout.Checkouts, tip, base git.Hash) (git.Hash, error) {
	at, ref := o.Repo.At(o.Worktree), git.Ref{Branch: o.Branch}
	if at.OwnDir() != "" && tip != "" {
		at.DropStaleLocks()
		return tip, nil
	}
	if !o.fresh && disk.Exists(at.Top()) { // git has forgotten it, but it may hold uncommitted work
		if err := os.Rename(at.Top(), at.Top()+".set-aside-"+time.Now().Format(StampFormat)); err != nil {
			return "", err
		}
	}
	if tip == "" {
		ref.Commit = base
	}
	return cmp.Or(tip, base), checkouts.Recreate(ctx, at.Dir, ref)
}

func (o opening) mergeIn(ctx context.Context, tip, base git.Hash) error {
	message := "the base into " + o.Branch
	merged, err := o.merge(ctx, tip, base, message)
	if err == nil && merged != tip {
		if err = advance(ctx, o.Repo, git.Ref{Branch: o.Branch, Commit: merged}); err != nil {
			return job.Say(job.Paused, "the base cannot be merged into the worktree: %v", err).Because(job.IntegrationConflict).
				Then("commit or stash what is in %s", text.Quote(o.Worktree)).Err()
		}
	}
	if err == nil && o.Attempt != nil { // so that the attempt is not charged for what came in
		o.Attempt.From, err = o.merge(ctx, o.Attempt.From, base, message)
	}
	if err == nil {
		o.Base, o.Head = base, merged
	}
	return err
}
