// Package testfirst proves, by running the tests, that they failed before the
// code was written and pass, unbent, after it.
package testfirst

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Gate judges the history of a range.
type Gate struct {
	AnyOrder bool // take the range as one commit that holds both tests and code
	Kept     bool // show only that no test was weakened
	NoCache  bool
}

// prover holds one proof as it grows.
type prover struct {
	*trees
	checkouts *checkout.Checkouts
	job       *job.Job
	anyOrder  bool
	commits   []git.Commit
	cycles    []cycle
	head      state
	green     map[git.Hash]bool // commits that were seen to pass
	untested  bool              // the base has no tests
	verdict   job.Verdict
}

// Judge tries each claim in turn, and stops at the first that does not hold.
func (g Gate) Judge(ctx context.Context, j *job.Job, settings *config.Settings) (_ job.Verdict, err error) {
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
	if err := reads.Wait(); err != nil {
		return job.Verdict{}, err
	}
	if !g.Kept && !proj.RequireTestFirst {
		return job.Say(job.Skip, "turned off by %s", proj.Source("require-test-first")), nil
	}
	p := &prover{checkouts: checkout.New(j, proj), job: j, commits: commits, anyOrder: g.AnyOrder || g.Kept, green: map[git.Hash]bool{}}
	defer p.checkouts.Close(ctx)
	p.checkouts.NoCache = g.NoCache
	if err = p.readHistory(ctx, base); err == nil && g.Kept {
		err = p.testsWereKept(ctx)
	} else if err == nil {
		err = p.prove(ctx)
	}
	if halt, ok := errors.AsType[*job.Halt](err); ok {
		halt.Evidence, halt.Exceptions, halt.Notes = p.verdict.Evidence, p.verdict.Exceptions, p.verdict.Notes
		return halt.Verdict, nil
	}
	return p.verdict, err
}

func (p *prover) readHistory(ctx context.Context, base git.Revision) error {
	if len(p.commits) == 0 {
		return job.Say(job.Skip, "there are no commits").Err()
	}
	p.trees, p.cycles = newTrees(p.checkouts.Project, base), cyclesOf(p.commits, p.job.Waivers, p.anyOrder)
	// Only the ends of cycles matter, however many commits lie between.
	var needed []git.Hash
	for _, c := range p.cycles {
		needed = append(append(needed, c.last().Commit), c.commits[0].Parents...)
		p.revisions = append(p.revisions, c.last().Revision)
		if c.red != nil {
			needed = append(append(needed, c.red.Commit), c.red.Parents...)
			p.revisions = append(p.revisions, c.red.Revision)
		}
	}
	err := p.load(ctx, needed...)
	p.head = p.of[p.job.Head]
	return err
}

func (p *prover) prove(ctx context.Context) error {
	for _, claim := range []func(context.Context) error{
		p.listExceptions, p.thereIsSomethingToProve, p.baseWasGreen, p.redsWereRed, p.headPasses,
		p.noTestWasBent, p.testsNeedTheCode, p.redsFailedByTheirTests, p.noOldTestWasDropped, p.runnerWasNotNarrowed, p.testsReallyRan,
	} {
		if err := claim(ctx); err != nil {
			return p.unlessLeaking(ctx, err)
		}
	}
	reds := len(p.proving())
	p.verdict.Status, p.verdict.Reason = job.Pass, text.Count(reds, "cycle")+" seen red, then green"
	if reds == 0 && p.needsProof() {
		p.verdict.Reason = "the tests fail without the change and pass with it"
	} else if reds == 0 {
		p.verdict.Reason = "the head passes"
	}
	if n := len(p.verdict.Exceptions); n > 0 {
		p.verdict.Reason += "; " + text.Count(n, "exception") + " to rule on"
	}
	return nil
}

func (p *prover) proving() []cycle {
	return slices.DeleteFunc(slices.Clone(p.cycles), func(c cycle) bool { return !c.mustProve() })
}

func (p *prover) waived() bool {
	return slices.ContainsFunc(p.cycles, func(c cycle) bool { return len(c.waivers) > 0 })
}

// needsProof reports whether the range claims new behaviour. A corrected test
// must still need the code; only a declared skip lifts that.
func (p *prover) needsProof() bool {
	if p.anyOrder {
		return !p.waived()
	}
	return slices.ContainsFunc(p.cycles, func(c cycle) bool {
		return c.red != nil && !slices.ContainsFunc(c.waivers, func(w job.Exception) bool { return w.Kind == job.TestSkipped })
	})
}

// listExceptions gives each waiver the changes to tests that it excuses, and shows changed build files.
func (p *prover) listExceptions(ctx context.Context) (err error) {
	for _, c := range p.cycles {
		for _, waiver := range c.waivers {
			var from state
			if c.red != nil && waiver.Commit != c.red.Commit {
				from = p.of[c.red.Commit]
			} else if parents := c.commits[0].Parents; len(parents) > 0 && !p.anyOrder {
				from = p.of[parents[0]]
			}
			to := p.of[c.last().Commit]
			if waiver.Diff, err = p.diff(ctx, from, to, p.changedTests(from, to)); err != nil {
				return err
			}
			p.verdict.Exceptions = append(p.verdict.Exceptions, waiver)
		}
	}
	manifests := slices.DeleteFunc(p.differing(nil, p.head, is(project.Manifest)), func(m part) bool { return project.Matches(project.Lockfiles, m.path) })
	if len(manifests) > 0 {
		changed := job.Exception{Kind: job.BuildChanged, Commit: p.job.Head, Why: "the change edits " + names(manifests)}
		changed.Diff, err = p.diff(ctx, nil, p.head, manifests)
		p.verdict.Exceptions = append(p.verdict.Exceptions, changed)
	}
	return err
}

func is(kind project.Kind) func(project.Kind) bool {
	return func(k project.Kind) bool { return k == kind }
}

func names(parts []part) string {
	var all []string
	for _, p := range parts {
		all = append(all, p.name())
	}
	return text.List(all)
}

const orSayWhy = "If the change has no new behaviour, say so in a commit message line: `Test-First: skipped, <why>`"

func (p *prover) thereIsSomethingToProve(context.Context) error {
	hasRed := p.cycles[len(p.cycles)-1].red != nil
	source := p.differing(nil, p.head, is(project.Source))
	switch {
	case !hasRed && len(source) == 0:
		return job.Say(job.Skip, "no source file changed").Err()
	case p.anyOrder && !p.waived() && len(p.newTests(nil, p.head)) == 0:
		return job.Say(job.Fail, "%s changed, but no test did", names(source)).Then("Add a test that fails without the change. " + orSayWhy).Err()
	case !p.anyOrder && !p.waived() && !hasRed:
		return job.Say(job.Fail, "%s changed, but there is no `test(failing):` commit", names(source)).
			Then("Commit the failing test first, with a subject that starts `test(failing):`, then the code. " + orSayWhy).Err()
	}
	for _, c := range p.cycles {
		if c.mustProve() && len(p.newTests(p.before(*c.red), p.of[c.red.Commit])) == 0 {
			return job.Say(job.Fail, "the red commit %s adds or changes no test", c.red.Commit.Short()).
				Then("Redo it with the failing test in it. If it does hold a test, add the file to `test-files` in makegood.toml").Err()
		}
	}
	if p.Command(project.Test).Line == "" {
		if p.AllowEmpty {
			return job.Say(job.Skip, "there is no test command, and allow-empty is set").Err()
		}
		return job.Say(job.Blocked, "there is no test command").Then(`name it: test = "..." in makegood.toml, or CI_CHECKS_TEST_CMD`).Err()
	}
	return nil
}

// before is the state that a commit was made on.
func (p *prover) before(commit git.Commit) state {
	if len(commit.Parents) == 0 {
		return nil
	}
	return p.of[commit.Parents[0]]
}

// newTests lists the tests that to adds or changes.
func (p *prover) newTests(from, to state) []part {
	return slices.DeleteFunc(p.changedTests(from, to), func(test part) bool { return !p.get(to, test).exists() })
}
