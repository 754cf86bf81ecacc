// Package testfirst proves, by running the tests, that they failed before the
// code was written and pass, unbent, after it.
package testfirst

import (
	"context"

	"golang.org/x/sync/errgroup"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/gate/mutants"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// Gate judges the history of a range.
type Gate struct {
	AnyOrder bool   // take the range as one commit that holds both tests and code
	Kept     bool   // show only that no test was weakened
	Advisory bool   // report, and stop nothing
	Waive    string // a reason or a trailer, as if every cycle had it
	NoCache  bool

	later []func(context.Context)
}

// prover holds one proof as it grows.
type prover struct {
	*trees
	suite    *suite.Suite
	job      *job.Job
	anyOrder bool
	commits  []git.Commit
	cycles   []cycle
	head     state

	// What the runs so far have shown.
	onBase   checkout.Result // a step may have none
	onHead   suite.Head      // of a step, only its own tests
	whole    bool            // those two are of the whole suite
	narrows  bool            // a part of the suite can be run, and passes alone
	untested bool            // the base has no tests
	green    map[git.Hash]bool
	reds     map[git.Hash]failure
	turned   []turn
	once     []func(context.Context) // second looks that a step puts off

	passedUnexpectedly bool
	unneeded           bool // no test needs the change, and a reviewer is to rule on that

	change      mutants.Change // read only where the order of commits does not count
	refactoring *refactoring

	verdict job.Verdict
}

// turn is the tests that were seen to go from red to green, as a commit has them.
type turn struct {
	commit git.Hash
	tests  []lang.TestResult
}

// claims is the proof. Each is tried in turn, and the first that does not hold ends it.
func (p *prover) claims() []func(context.Context) error {
	return []func(context.Context) error{
		p.listExceptions,
		p.codeChanged,
		p.thereIsSomethingToProve,
		p.headPasses,
		p.newTestFilesRun,
		p.redsWereRed,
		p.greensAreGreen,
		p.testsNeedTheCode,
		p.redsFailedByTheirTests,
		p.noOldTestWasDropped,
		p.nothingWasLost,
		p.runnerWasNotNarrowed,
		p.testsReallyRan,
		p.oldTestsCatchEveryFault,
	}
}

// Judge gives the verdict on a job.
func (g *Gate) Judge(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	verdict, err := g.judge(ctx, j, settings)
	if err != nil {
		verdict = job.VerdictOf(err)
	}
	if g.Advisory && (verdict.Status == job.Fail || verdict.Status == job.Blocked) {
		verdict.Reason = "advisory; it would be " + string(verdict.Status) + ": " + verdict.Reason
		verdict.Status = job.Skip
	}
	return verdict, nil
}

func (g *Gate) judge(ctx context.Context, j *job.Job, settings *config.Settings) (_ job.Verdict, err error) {
	if g.Kept {
		if j, err = sinceApproval(ctx, j); err != nil {
			return job.Verdict{}, err
		}
	}
	var proj *project.Project
	var base git.Revision
	var commits []git.Commit
	var reads errgroup.Group
	reads.Go(func() (err error) { proj, err = project.Load(ctx, j, settings); return err })
	reads.Go(func() (err error) { base, err = j.Repo.Revision(ctx, j.Base); return err })
	reads.Go(func() (err error) { commits, err = j.Repo.Log(ctx, j.Base, j.Head); return err })
	switch err := reads.Wait(); {
	case err != nil:
		return job.Verdict{}, err
	case !g.Kept && !proj.RequireTestFirst:
		return job.Say(job.Skip, "turned off by %s", proj.Source("require-test-first")), nil
	case len(commits) == 0 && g.Kept:
		return job.Verdict{Status: job.Skip, Reason: "nothing has changed since the tests were approved", Routine: true}, nil
	case len(commits) == 0:
		return job.Say(job.Skip, "there are no commits"), nil
	}
	checkouts := checkout.New(j, proj)
	defer checkouts.Close(ctx)
	checkouts.NoCache = g.NoCache
	p := &prover{
		trees: newTrees(proj, base), suite: suite.New(j, checkouts), job: j, commits: commits, anyOrder: g.AnyOrder || g.Kept,
		green: map[git.Hash]bool{}, reds: map[git.Hash]failure{},
	}
	p.suite.Retries = max(p.suite.Retries, 1)
	p.cycles = cyclesOf(commits, j.Waivers, p.anyOrder)
	waiveAll(p.cycles, g.Waive)
	if err := p.readHistory(ctx); err != nil {
		return job.Verdict{}, err
	}
	if g.Kept {
		return p.conclude(p.testsWereKept(ctx))
	}
	for _, claim := range p.claims() {
		if err := claim(ctx); err != nil {
			return p.conclude(p.unlessUnseen(ctx, err))
		}
	}
	if j.Run != "" && j.Step != nil {
		g.later = append(g.later, p.getAhead)
	}
	return p.conclude(job.Say(job.Pass, "%s", p.summary()).Err())
}

// GetAhead makes, while a step is being reviewed, the runs that the gates on the whole range will want.
func (g *Gate) GetAhead(ctx context.Context) {
	for _, work := range g.later {
		work(ctx)
	}
}

// getAhead only fills the cache, so what goes wrong is left for those gates to meet.
func (p *prover) getAhead(ctx context.Context) {
	for _, look := range p.once {
		look(ctx)
	}
	j := p.job
	if j.Step.Last < len(j.Steps) || j.Pace == job.Ahead || p.whole {
		return
	}
	// The last step is the head, unless it is sent back. A long suite would then cost more than a review's time saves.
	const quickSeconds = 60
	if base := p.jobBase(ctx); base.Seconds > 0 && base.Seconds < quickSeconds {
		_, _ = p.suite.Run(ctx, p.headRevision(), p.Command(project.Test))
	}
}

func (p *prover) readHistory(ctx context.Context) error {
	// Only the ends of cycles matter, however many commits lie between.
	var needed []git.Hash
	for _, c := range p.cycles {
		needed = append(append(needed, c.last().Commit), c.commits[0].Parents...)
		p.revisions = append(p.revisions, c.last().Revision)
		if c.red != nil {
			needed = append(needed, c.red.Commit)
			p.revisions = append(p.revisions, c.red.Revision)
		}
	}
	err := p.load(ctx, needed...)
	p.head = p.of[p.job.Head]
	return err
}
