package branch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mitchellh/go-wordwrap"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// What makegood itself leaves in the user's checkout, which is the worktree in mode "here".
var ownFiles = []string{".agents/forge/", ".agents.tmp/", "docs/tdd/BLOCKERS.md", "docs/tdd/LEARNINGS.md"}

// Committer commits for agents that only edit.
type Committer struct {
	Type         string // of Conventional Commits
	KeepApproval bool   // nobody has ruled yet on what the repairs so far did to the tests
}

// Commit commits what the stage before it left in the worktree, with the exceptions that its agent declared.
func (c Committer) Commit(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	stages := j.Stages()
	at := slices.IndexFunc(stages, func(s job.Stage) bool { return j.Verdicts[s].Kind == job.Write })
	if at < 0 {
		return job.Verdict{}, fault.Input("pipe the job through a stage that writes first", "there is no work to commit")
	}
	stage, before := stages[at], j.Head
	if j.Verdicts[stage].Status == job.Pass {
		if err := c.commitWork(ctx, j, stage, settings); err != nil {
			return job.Verdict{}, err
		}
	}
	if err := checkBuilt(ctx, j, stage); err != nil {
		return job.Verdict{}, err
	}
	if j.Attempt == nil {
		j.Checkpoint, j.Approved = j.Sliced(stage), c.approved(j, before)
	}
	j.Built = true
	if j.Head == before {
		return job.Say(job.Skip, "nothing changed"), nil
	}
	changes, err := j.Repo.Diff(ctx, before, j.Head)
	made := job.Commit{Stage: j.Sliced(stage), Commit: j.Head, Summary: j.Verdicts[stage].Reason}
	for _, change := range changes {
		made.Files = append(made.Files, change.Path)
		name := project.PackageOf(settings.Packages, change.Path)
		if name != "" && settings.PackageTest != "" && !slices.Contains(j.PackageScope, name) {
			j.PackageScope = append(j.PackageScope, name)
		}
	}
	j.Commits = append(j.Commits, made)
	return job.Say(job.Pass, "%s, %s", j.Head.Short(), text.Count(len(changes), "file")), err
}

func checkBuilt(ctx context.Context, j *job.Job, stage job.Stage) error {
	switch changes, err := j.Repo.Diff(ctx, j.Base, j.Head); {
	case err != nil || len(changes) > 0 || j.Slice > 0 && j.Slice < len(j.Slices):
		return err
	case j.Question != "": // it has built nothing because it is waiting, so the answer must start it again
		return job.Say(job.Blocked, "%s", j.Question).Because(job.DesignBlocker).Err()
	}
	return job.Say(job.Fail, "nothing was built: the branch holds no change (%s)", j.Verdicts[stage].Reason).Because(job.NothingBuilt).Err()
}

// approved is the commit whose tests may not be weakened from here on.
func (c Committer) approved(j *job.Job, before git.Hash) git.Hash {
	switch {
	case j.Approved == "": // what the first stage does to the base's tests is for the proof to judge
		return j.Head
	case c.KeepApproval:
		return j.Approved
	}
	return before
}

func (c Committer) commitWork(ctx context.Context, j *job.Job, stage job.Stage, settings *config.Settings) error {
	at := j.Repo.At(j.Worktree)
	if err := checkOnBranch(ctx, j); err != nil {
		return err
	}
	dirty, err := at.Dirty(ctx)
	if err != nil {
		return err
	}
	dirty = slices.DeleteFunc(dirty, func(file string) bool { return staysOut(j, file) })
	if dirty, err = withoutInstalled(ctx, j, dirty); err != nil {
		return err
	}
	message := c.message(j, stage)
	if len(dirty) > 0 {
		if err := at.CommitPaths(ctx, committing(j.Repo, settings), message, dirty); err != nil {
			return err
		}
	}
	if j.Head, err = j.Repo.Tip(ctx, j.Branch); err != nil || len(dirty) > 0 || len(j.Verdicts[stage].Exceptions) == 0 {
		return err
	}
	if j.Head, err = (merger{j, settings}).commit(ctx, j.Head+"^{tree}", message, j.Head); err != nil {
		return err
	}
	return advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: j.Head})
}

func staysOut(j *job.Job, file string) bool {
	users := slices.Contains(j.UserChanges, file) && !slices.Contains(j.Released, file)
	nestedRepository := strings.HasSuffix(file, "/")
	return users || nestedRepository || j.Mode == job.Here && project.Matches(ownFiles, file)
}

// What installers and compilers leave, even where nothing ignores it.
var installed = strings.Fields(`**/{node_modules,__pycache__,.venv,venv,.tox,.pytest_cache,.mypy_cache,.ruff_cache,.gradle,*.egg-info}/**
	**/target/{debug,release,CACHEDIR.TAG,.rustc_info.json}{,/**} *.{pyc,pyo,class}`)

// withoutInstalled keeps such a file only if the project already tracks it.
func withoutInstalled(ctx context.Context, j *job.Job, files []string) ([]string, error) {
	isInstalled := func(file string) bool { return project.Matches(installed, file) }
	if !slices.ContainsFunc(files, isInstalled) {
		return files, nil
	}
	tracked, err := j.Repo.Tree(ctx, j.Head)
	return slices.DeleteFunc(files, func(file string) bool { return isInstalled(file) && tracked[file].Mode == "" }), err
}

var trailers = map[job.ExceptionKind]string{job.TestChanged: "Test-Change: ", job.TestSkipped: "Test-First: skipped, "}

func (c Committer) message(j *job.Job, stage job.Stage) string {
	verdict, subject := j.Verdicts[stage], []rune(text.Line(cmp.Or(j.Title, j.Slug), 60))
	subject[0] = unicode.ToLower(subject[0])
	if j.Slice > 0 && len(j.Slices) > 1 {
		subject = append(subject, []rune(fmt.Sprintf(" (%d of %d)", j.Slice, len(j.Slices)))...)
	}
	summary := text.Indent(wordwrap.WrapString(text.Line(verdict.Reason, 500), 70), "> ")
	message := fmt.Sprintf("%s: %s\n\n%s\n\n", c.Type, strings.TrimRight(string(subject), "."), summary)
	for _, declared := range verdict.Exceptions {
		message += trailer(trailers[declared.Kind], text.Line(declared.Why, 500)) + "\n"
	}
	return message
}

func checkOnBranch(ctx context.Context, j *job.Job) error {
	current, err := j.Repo.At(j.Worktree).CurrentBranch(ctx)
	if err == nil && current != j.Branch {
		return fault.New("git switch "+text.Quote(j.Branch)+" there", "%s is not on %s", j.Worktree, j.Branch)
	}
	return err
}
