package role

import (
	"cmp"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Commands is what an agent that edits may run, one to a line.
func (t *Turn) Commands() string {
	return strings.Join(slices.Concat(t.checkouts.Plainly(t.PackageScope, project.Checks...), t.checkouts.AgentCommands), "\n")
}

// CoverageCheck is the project's, one command to a line.
func (t *Turn) CoverageCheck() string {
	return strings.Join(t.checkouts.Plainly(t.PackageScope, project.Coverage), "\n")
}

// ChangedSource lists the source files that the work so far has changed.
func (t *Turn) ChangedSource() (files []string, err error) {
	changes, err := t.Repo.Diff(t.ctx, t.Base, t.Head)
	for _, change := range changes {
		if change.New.IsRegular() && t.checkouts.Kind(change.Path) == project.Source {
			files = append(files, change.Path)
		}
	}
	return files, err
}

func nothingToTidy(t *Turn) (job.Verdict, error) {
	if t.SkipRefactor {
		return job.Say(job.Skip, "SKIP_REFACTOR is set"), nil
	}
	files, err := t.ChangedSource()
	if len(files) == 0 {
		return job.Say(job.Skip, "no source file changed"), err
	}
	return job.Verdict{}, err
}

func readEdit(t *Turn) (job.Verdict, error) {
	report, err := t.report()
	if err != nil {
		return job.Verdict{}, err
	}
	verdict := t.verdictOf(report)
	if t.AsksQuestions && verdict.Status.OK() {
		t.Question = reply.Something(report.Question)
		t.Keep(generate, t.Reports[generate]+t.generatorNotes(report))
	}
	return verdict, nil
}

// readImplementation hands the test writers what the implementer decided for itself.
func readImplementation(t *Turn) (job.Verdict, error) {
	verdict, err := readEdit(t)
	decisions := ""
	for _, friction := range verdict.Friction {
		if friction.Kind == "decision" {
			decisions += friction.Detail + "\n"
		}
	}
	t.Keep(t.Role.Name, t.Reports[t.Role.Name]+decisions)
	return verdict, err
}

// A refactor may touch no test, and its own lack of new behaviour must not waive the proof of the branch.
func readRefactor(t *Turn) (job.Verdict, error) {
	verdict, err := readEdit(t)
	verdict.Exceptions = nil
	return verdict, err
}

func (t *Turn) verdictOf(report reply.Report) job.Verdict {
	verdict := job.Say(job.Pass, "%s%s", cmp.Or(text.Line(report.Summary, 1000), "no summary"), t.refusals())
	switch report.Status {
	case reply.Complete:
	case reply.Failed:
		verdict = gaveUp(reply.Fail, verdict.Reason)
	default:
		verdict = gaveUp(reply.Blocked, string(report.Status)+": "+verdict.Reason)
	}
	declare := func(kind job.ExceptionKind, why string) {
		if why = reply.Something(why); why != "" {
			verdict.Exceptions = append(verdict.Exceptions, job.Exception{Kind: kind, Why: why})
		}
	}
	declare(job.TestChanged, report.TestChange)
	declare(job.TestSkipped, report.NoNewBehaviour)
	verdict.Friction = report.Friction
	return verdict
}
