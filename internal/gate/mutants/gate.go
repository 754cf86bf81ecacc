// Package mutants plants small faults in the lines that a change adds, and sees whether the tests catch them.
package mutants

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/gate/suite"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/mutate"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Gate judges how well the tests hold a range.
type Gate struct {
	NoCache bool
	Waive   string
}

// Judge gives the verdict on a job.
func (g Gate) Judge(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	if !settings.PlantFaults {
		return job.Say(job.Skip, "turned off by %s", settings.Source("mutants")), nil
	}
	var proj *project.Project
	var commits []git.Commit
	var files []git.Change
	var reads errgroup.Group
	reads.Go(func() (err error) { proj, err = project.Load(ctx, j, settings); return err })
	reads.Go(func() (err error) { commits, err = j.Repo.Log(ctx, j.Base, j.Head); return err })
	reads.Go(func() (err error) { files, err = j.Repo.Diff(ctx, j.Base, j.Head); return err })
	if err := reads.Wait(); err != nil {
		return job.Verdict{}, err
	}
	change, err := ReadChange(ctx, proj, files)
	if err != nil {
		return job.Verdict{}, err
	}
	plan := mutate.Faults(change.source, mutate.Telling)
	verdict := job.Say(job.Skip, "there is no line to plant a fault in")
	if len(plan.Sites) > 0 && len(commits) > 0 {
		if verdict, err = g.plant(ctx, j, proj, commits, change, plan); err != nil {
			return job.Verdict{}, err
		}
	}
	if len(plan.Unread) > 0 {
		verdict.Notes = append(verdict.Notes, "too large, or not readable as code: "+text.List(plan.Unread))
	}
	for _, s := range capped(mutate.Suspects(change.source, change.tests)) {
		what := "the new tests hold " + text.Line(s.Literal, 60) + " too, so it may be a hard-coded answer"
		verdict.Suspects = append(verdict.Suspects, job.Spot{Path: s.Path, Line: s.Line, What: what, Diff: s.Diff})
	}
	if n := len(verdict.Suspects); n > 0 {
		verdict.Reason += "; " + text.Count(n, "line") + " may hard-code an answer"
	}
	return verdict, nil
}

func (g Gate) plant(
	ctx context.Context, j *job.Job, proj *project.Project, commits []git.Commit, change Change, plan mutate.Plan,
) (job.Verdict, error) {
	switch {
	case proj.Command(project.Test).Line != "":
	case proj.AllowEmpty || j.Run != "": // a run's checks have ruled on that
		return job.Say(job.Skip, "there is no test command"), nil
	default:
		return job.Say(job.Blocked, "there is no test command").Then(`name it: test = "..." in makegood.toml, or CI_CHECKS_TEST_CMD`), nil
	}
	checkouts := checkout.New(j, proj)
	defer checkouts.Close(ctx)
	checkouts.NoCache = g.NoCache
	tests := suite.New(j, checkouts)
	head, err := tests.Head(ctx, commits[len(commits)-1].Revision, j.Base)
	switch {
	case err != nil:
		return job.Verdict{}, err
	case head.LacksTool():
		return head.MissingTool(), nil
	case !head.OK():
		blocked := job.Say(job.Blocked, "the tests do not pass on the head, so their failing with a fault would show nothing")
		blocked.Evidence = []job.Evidence{head.Evidence("the head passes", false)}
		return blocked.Then("make them pass; gate-checks says more"), nil
	}
	t := newTrial(tests, head, change, mutate.Telling)
	if err := t.run(ctx, plan.Sites); err != nil {
		return job.Verdict{}, err
	}
	verdict := t.verdict()
	if verdict.Status == job.Fail && (g.isWaived(j, commits) || !proj.RequireTestFirst) {
		verdict.Status, verdict.Next = job.Skip, ""
		verdict.Reason += ", but the need for a test is waived"
	}
	return verdict, nil
}

func (g Gate) isWaived(j *job.Job, commits []git.Commit) bool {
	return strings.TrimSpace(g.Waive) != "" || slices.ContainsFunc(commits, func(commit git.Commit) bool {
		return slices.ContainsFunc(job.Declared(commit, j.Waivers), func(e job.Exception) bool { return e.Kind == job.TestSkipped })
	})
}

func capped[T any](spots []T) []T { return spots[:min(len(spots), job.MostSpots)] }
