package role

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/agent"
	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// The role of an agent that mends what a plan's or a task's gates found.
const repair job.Stage = "repair"

// Named gives the stage and the work of a role of the recipes for plans and tasks.
func (r Roles) Named(role job.Stage) (job.Stage, func(context.Context, *job.Job, *config.Settings) (job.Verdict, error)) {
	stage := pick.If(role == repair, job.Rework, role)
	return stage, func(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
		switch role {
		case job.TestReview:
			return r.ruleOnTests(ctx, j, settings)
		case job.Evaluate:
			return r.evaluate(ctx, j, settings)
		}
		checkouts, err := open(ctx, j, settings)
		if err != nil {
			return job.Verdict{}, err
		}
		defer checkouts.Close(ctx)
		if role.Thinks() {
			return r.think(ctx, checkouts, j, role)
		}
		return sparingTheirs(ctx, j, func() (job.Verdict, error) { return r.write(ctx, checkouts, j, role) })
	}
}

type editFacts struct {
	*job.Job
	Role                                                        job.Stage
	Checks, Criteria, Plan, StepList, File, Coverage, Decisions string
	Changed                                                     []string
}

// write has agents change the worktree, and leaves the commit to the runner.
func (r Roles) write(ctx context.Context, checkouts *checkout.Checkouts, j *job.Job, role job.Stage) (job.Verdict, error) {
	changes, err := j.Repo.Diff(ctx, j.Base, j.Head)
	if err != nil {
		return job.Verdict{}, err
	}
	facts := editFacts{
		Job: j, Role: role, Checks: strings.Join(slices.Concat(checkouts.Plainly(j.PackageScope, project.Checks...), checkouts.AgentCommands), "\n"),
		Coverage: strings.Join(checkouts.Plainly(j.PackageScope, project.Coverage), "\n"),
		Criteria: j.Reports[job.Criteria], Plan: planFor(j, job.Generate), StepList: listOpenSteps(j), Decisions: j.Reports[job.Implement],
	}
	for _, change := range changes {
		if change.New.IsRegular() && checkouts.Kind(change.Path) == project.Source {
			facts.Changed = append(facts.Changed, change.Path)
		}
	}
	switch {
	case role == repair && j.Attempt == nil:
		return job.Say(job.Skip, "no finding is open"), nil
	case role == job.WriteTests:
		return r.writeTests(ctx, checkouts, facts)
	case role == job.Refactor && j.SkipRefactor:
		return job.Say(job.Skip, "SKIP_REFACTOR is set"), nil
	case role == job.Refactor && len(facts.Changed) == 0:
		return job.Say(job.Skip, "no source file changed"), nil
	}
	return r.edit(ctx, checkouts, role, facts)
}

func listOpenSteps(j *job.Job) (list string) {
	for _, step := range j.Steps {
		if !step.Done {
			list += listSteps(j.Steps, step.ID, step.ID, 80)
		}
	}
	return list
}

// Types, styles and data have no behaviour of their own to test.
var untestable = []string{"*.d.ts", "*.pyi", "__init__.py", "*.{json,yaml,yml,toml,ini,cfg,xml,csv,txt,html,css,scss,sql,proto,lock}", "vendor/", "*.pb.go", "*_generated.*"}

// writeTests runs one agent for each source file. Each that finishes is noted, so that a resume does not pay for it again.
func (r Roles) writeTests(ctx context.Context, checkouts *checkout.Checkouts, facts editFacts) (job.Verdict, error) {
	files := slices.DeleteFunc(slices.Clone(facts.Changed), func(file string) bool { return project.Matches(untestable, file) })
	if len(files) == 0 {
		return job.Say(job.Skip, "no changed source file is eligible"), nil
	}
	all := job.Say(job.Pass, "tests for %s", text.List(files))
	for _, facts.File = range files {
		var one job.Verdict
		note := filepath.Join(facts.Dir(), "sessions", "tested-"+text.Digest(facts.File))
		if facts.Run == "" || disk.ReadJSON(note, &one) != nil {
			var err error
			if one, err = r.edit(ctx, checkouts, job.WriteTests, facts); err == nil && one.Status.OK() {
				err = disk.WriteJSON(note, &one)
			}
			if all.Spend.Add(one.Spend); err != nil || !one.Status.OK() {
				one.Spend = all.Spend
				return one, err
			}
		}
		all.Friction, all.Exceptions = append(all.Friction, one.Friction...), append(all.Exceptions, one.Exceptions...)
	}
	return all, nil
}

func (r Roles) edit(ctx context.Context, checkouts *checkout.Checkouts, role job.Stage, facts editFacts) (verdict job.Verdict, err error) {
	j, model, task := facts.Job, checkouts.Builder(), facts.File
	if role == repair {
		model, task = checkouts.Reworker(), fmt.Sprint(j.Attempt.Number)
	}
	c, err := r.author(ctx, checkouts, agent.Brief{
		Job: j, Role: role, Model: model, Memory: string(role) + "-" + text.Digest(task, fmt.Sprint(len(j.Answers))),
		Prompt: func() (string, error) { return renderPrompt(role, facts) },
	})
	if err != nil {
		return verdict, err
	}
	defer c.Close(&verdict, &err)
	// It may run the project's checks and what the settings list, and nothing else; not even git commit.
	c.Commands = nil
	for _, line := range checkouts.Plainly(j.PackageScope, project.Checks...) {
		c.Commands = append(c.Commands, strings.Split(line, " && ")...)
	}
	if checkouts.Source("permission-mode") == "default" {
		c.Settings.PermissionMode = "acceptEdits"
	}
	var report reply.Report
	_, err = readOrRestate(ctx, c, func(said string) (err error) {
		report, err = reply.ReadReport(c.Secrets.HideText(said))
		return err
	})
	if noteAuthor(j, c); err != nil {
		return verdict, err
	}
	if role == job.Refactor { // it may touch no test, and its own lack of new behaviour must not waive the proof of the branch
		report.TestChange, report.NoNewBehaviour = "", ""
	}
	if role == job.Implement {
		j.Keep(role, decisionsIn(report))
	}
	verdict = verdictOfReport(report, c.Denied)
	if j.Recipe == job.TaskRecipe && verdict.Status.OK() {
		j.Question = reply.Something(report.Question)
		j.Keep(job.Generate, j.Reports[job.Generate]+generatorNotes(report, j))
	}
	return verdict, nil
}

func decisionsIn(report reply.Report) (decisions string) {
	for _, friction := range report.Friction {
		if friction.Kind == "decision" {
			decisions += friction.Detail + "\n"
		}
	}
	return decisions
}

func verdictOfReport(report reply.Report, denied []string) job.Verdict {
	verdict := job.Say(job.Pass, "%s", cmp.Or(text.Line(report.Summary, 1000), "no summary"))
	if len(denied) > 0 {
		verdict.Reason += "; it was refused the use of " + text.List(denied)
	}
	switch report.Status {
	case reply.Complete:
	case reply.Failed:
		verdict = gaveUp(reply.Fail, verdict.Reason)
	default:
		verdict = gaveUp(reply.Blocked, string(report.Status)+": "+verdict.Reason)
	}
	for _, declared := range []job.Exception{{Kind: job.TestChanged, Why: report.TestChange}, {Kind: job.TestSkipped, Why: report.NoNewBehaviour}} {
		if declared.Why = reply.Something(declared.Why); declared.Why != "" {
			verdict.Exceptions = append(verdict.Exceptions, declared)
		}
	}
	verdict.Friction = report.Friction
	return verdict
}

// readOrRestate begins the conversation. A reply that cannot be read is kept, and asked for once more.
func readOrRestate(ctx context.Context, c *agent.Conversation, read func(said string) error) (string, error) {
	said, err := c.Begin(ctx, "The run was interrupted and has been resumed. Keep the work that is there, finish it, and end as you were told to.")
	for attempt := 1; err == nil; attempt++ {
		problem := read(said)
		if problem == nil {
			return said, nil
		}
		dir := filepath.Join(c.Job.Dir(), "agents")
		earlier, _ := os.ReadDir(dir)
		kept := filepath.Join(dir, fmt.Sprintf("rejected-%02d-%s-attempt%d.txt", len(earlier), c.Role, attempt))
		if err := disk.Write(kept, c.Secrets.Hide(fmt.Appendf(nil, "# %s, attempt %d\n# %v\n\n%s", c.Role, attempt, problem, said))); err != nil {
			return "", err
		}
		if attempt == 2 {
			return "", job.Say(job.Fail, "the %s agent's reply could not be read, even restated: %v", c.Role, problem).Because(job.UnreadableVerdict).Then("read %s", kept).Err()
		}
		said, err = c.Ask(ctx, fmt.Sprintf("Your reply could not be read: %v. Do no more work. Restate the whole of it in the form you were given.", problem))
	}
	return "", err
}

// ruleOnTests has another model rule on the exceptions of a plan, which has no other review.
func (r Roles) ruleOnTests(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	facts, err := gather(ctx, j)
	exceptions := slices.DeleteFunc(j.Exceptions(), func(e job.Exception) bool { return e.Kind == job.BuildChanged })
	if err != nil || len(exceptions) == 0 {
		return job.Say(job.Skip, "there is no exception to rule on"), err
	}
	subject := ""
	for _, e := range exceptions {
		subject = text.Digest(subject, e.Why, e.Diff)
	}
	if last := j.LastReview; last != nil && last.Subject == subject && last.Status.OK() {
		return job.Say(job.Pass, "these exceptions were accepted at %s", last.Head.Short()), nil
	}
	verdict, _, err := r.review(ctx, job.TestReview, facts, settings)
	verdict.Subject = subject
	return verdict, err
}
