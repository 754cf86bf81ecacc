package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// PlanRequest is a plan to carry out, as it is on disk now.
type PlanRequest struct {
	Path         string // a file, or a folder that holds one
	Overview     string
	Packages     []string
	StartPhase   int // 0 means the first that has not passed
	SkipRefactor bool
	Ship         *bool // nil leaves it to the settings
	Rebuild      bool
}

// planning is one request on its way to jobs.
type planning struct {
	branch.Integration
	PlanRequest
	here    bool
	flips   []branch.Flip
	jobs    []*job.Job
	remarks []string
	passed  *job.Job // the last phase that has passed on an unmerged branch
	built   branch.Flip
}

// Plan returns a job for a plan, or for each phase of one that is still to do.
func Plan(ctx context.Context, on branch.Integration, here bool, request PlanRequest) (jobs []*job.Job, remarks []string, err error) {
	p := &planning{Integration: on, PlanRequest: request, here: here}
	if err := p.read(ctx); err != nil {
		return nil, nil, err
	}
	ships := *cmp.Or(request.Ship, &on.ShipAfter)
	switch {
	case len(p.jobs) == 0 && ships && p.passed != nil:
		p.jobs = []*job.Job{p.passed}
		err = goOnFrom(ctx, p.passed, p.built, nil)
	case len(p.jobs) == 0:
		return nil, append(p.remarks, "nothing to do; REBUILD=1 builds it again"), nil
	default:
		p.remarks, err = startFromCheckout(ctx, on, p.jobs[0], p.remarks)
	}
	p.jobs[len(p.jobs)-1].Ship = ships
	return p.jobs, p.remarks, cmp.Or(err, checkShipping(p.jobs[0], ships))
}

func checkShipping(first *job.Job, ships bool) error {
	switch {
	case ships && first.Mode == job.Here:
		return fault.Input("add SHIP=0, or build in a worktree", "a plan that is built in your checkout has no branch of its own to ship")
	case ships && first.From.Commit != "":
		return fault.Input("add SHIP=0, or get those commits into "+first.Integration.Branch+" first",
			"shipping would carry your own commits on %s, which no gate has judged", first.From.Branch)
	}
	return nil
}

func (p *planning) read(ctx context.Context) error {
	files, background, err := locatePlan(p.Repo, p.PlanRequest)
	if err != nil {
		return err
	}
	if p.StartPhase < 0 || p.StartPhase > len(files) {
		return fault.Input(fmt.Sprintf("choose from 1 to %d", len(files)), "there is no phase %d", p.StartPhase)
	}
	options := job.Options{Making: job.MakingOf("plan"), SkipRefactor: p.SkipRefactor}
	if options.Context, err = attach(p.Repo, background); err != nil {
		return err
	}
	if !p.here { // the checkout lacks what passed on another branch
		if p.flips, err = unmergedFlips(ctx, p.Integration); err != nil {
			return err
		}
	}
	for i, file := range files {
		j, err := planJob(ctx, p.Integration, file, options, p.Packages)
		if err != nil {
			return err
		}
		j.Mode = pick.If(len(files) > 1, job.Combined, job.Sequential)
		if err := p.add(ctx, placed(j, p.Integration, p.here), i+1); err != nil {
			return err
		}
	}
	return nil
}

// add queues a phase, unless it has passed. Once one phase is to be built, what passed after it counts for nothing.
func (p *planning) add(ctx context.Context, j *job.Job, phase int) error {
	if len(p.jobs) > 0 {
		if j.Status.Finished() && !p.Rebuild {
			p.remarks = append(p.remarks, j.Slug+": "+allTicked)
			return nil
		}
		j.After = p.jobs[len(p.jobs)-1].Slug
		if slices.ContainsFunc(p.jobs, func(other *job.Job) bool { return other.Slug == j.Slug }) {
			j.Slug += fmt.Sprint("-", phase)
		}
		p.jobs = append(p.jobs, j)
		return nil
	}
	built, why, err := passed(ctx, p.Integration, j.Document, p.flips)
	if phase < p.StartPhase || p.StartPhase == 0 && !p.Rebuild && why != "" {
		p.remarks = append(p.remarks, j.Slug+": "+cmp.Or(why, "taken as passed"))
		if built.Commit != "" {
			p.passed, p.built = j, built
		}
		return err
	}
	if p.passed != nil {
		j.Onto = []git.Ref{p.built.Ref}
	}
	p.jobs = []*job.Job{j}
	return err
}

func placed(j *job.Job, on branch.Integration, here bool) *job.Job {
	j.Repo, j.Integration, j.Pace = on.Repo, on.Ref, job.Lockstep
	if here {
		j.Mode = job.Here
	}
	return j
}

// startFromCheckout builds on the commit that the user has checked out, if the integration branch lacks it. The first remark says so.
func startFromCheckout(ctx context.Context, on branch.Integration, j *job.Job, remarks []string) ([]string, error) {
	head, err := j.Repo.Resolve(ctx, "HEAD")
	if err != nil || head == "" || j.Mode == job.Here {
		return remarks, err
	}
	for _, below := range append([]git.Ref{j.Integration}, j.Onto...) {
		if held, err := j.Repo.Contains(ctx, below.Commit, head); err != nil || held {
			return remarks, err
		}
	}
	name, err := j.Repo.CurrentBranch(ctx)
	j.From = git.Ref{Branch: cmp.Or(name, head.Short()), Commit: head}
	remark := fmt.Sprintf("starting from your %s at %s, which is ahead of %s", j.From.Branch, head.Short(), on.Name())
	return append([]string{remark}, remarks...), err
}

func planJob(ctx context.Context, on branch.Integration, file string, options job.Options, packages []string) (*job.Job, error) {
	raw, err := readSmall(file)
	if err != nil {
		return nil, err
	}
	j := &job.Job{Options: options}
	if j.Document, err = doc.ParsePlan(on.Repo.Relative(file), raw); err != nil {
		return nil, err
	}
	if cuts := j.Cut(); len(cuts) > 1 {
		j.Slices = cuts
	}
	return j, scopePackages(ctx, on, j, packages)
}

const allTicked = "all of its tasks are ticked"

// passed says why a plan needs no building, and where it is if that is an unmerged branch.
func passed(ctx context.Context, on branch.Integration, d doc.Document, flips []branch.Flip) (built branch.Flip, why string, err error) {
	if d.Status.Finished() {
		return built, allTicked, nil
	}
	if landed, err := branch.Landed(ctx, on.Repo, on.Commit, d); landed || err != nil {
		return built, "it has passed, and is on " + on.Name(), err
	}
	if at := slices.IndexFunc(flips, func(f branch.Flip) bool { return f.Path == d.Path && f.Document == branch.SnapshotOf(d) }); at >= 0 {
		return flips[at], "it has passed on " + flips[at].Branch, nil
	}
	return built, "", nil
}
