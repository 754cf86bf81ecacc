package branch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// What makegood itself leaves in the user's checkout, which is the worktree in mode "here".
var ownFiles = []string{".agents/forge/", ".agents.tmp/", "docs/tdd/BLOCKERS.md", "docs/tdd/LEARNINGS.md"}

// Commit commits what the stage before it left in the worktree, with the exceptions that its agent declared.
func Commit(ctx context.Context, j *job.Job, settings *config.Settings) (job.Verdict, error) {
	stages := j.Stages()
	at := slices.IndexFunc(stages, func(s job.Stage) bool { return s.Writes() || s == job.Rework })
	if at < 0 {
		return job.Verdict{}, fault.Input("pipe the job through a stage that writes first", "there is no work to commit")
	}
	stage, before := stages[at], j.Head
	if j.Verdicts[stage].Status == job.Pass {
		if err := commitWork(ctx, j, stage, settings); err != nil {
			return job.Verdict{}, err
		}
	}
	changes, err := j.Repo.Diff(ctx, before, j.Head)
	if total, _ := j.Repo.Diff(ctx, j.Base, j.Head); err == nil && len(total) == 0 {
		if j.Question != "" { // it has built nothing because it is waiting, so the answer must start it again
			return job.Say(job.Blocked, "%s", j.Question).Because(job.DesignBlocker), nil
		}
		return job.Say(job.Fail, "nothing was built: the branch holds no change (%s)", j.Verdicts[stage].Reason).Because(job.NothingBuilt), nil
	}
	if stage != job.Rework {
		j.Checkpoint, j.Approved = stage, approved(j, stage, before)
	}
	if j.Head == before {
		return job.Say(job.Skip, "nothing changed"), err
	}
	made := job.Commit{Stage: stage, Commit: j.Head}
	for _, change := range changes {
		made.Files = append(made.Files, change.Path)
		if name := project.PackageOf(settings.Packages, change.Path); name != "" && settings.PackageTest != "" && !slices.Contains(j.PackageScope, name) {
			j.PackageScope = append(j.PackageScope, name)
		}
	}
	j.Commits = append(j.Commits, made)
	return job.Say(job.Pass, "%s, %s", j.Head.Short(), text.Count(len(changes), "file")), err
}

// approved is the commit whose tests may not be weakened from here on.
func approved(j *job.Job, stage job.Stage, before git.Hash) git.Hash {
	switch stage {
	case job.Implement, job.Generate: // what these do to the base's tests is for the proof to judge
		return j.Head
	case job.WriteTests: // nobody has ruled yet on what the repairs so far declared
		return cmp.Or(j.Approved, before)
	default:
		return before
	}
}

func commitWork(ctx context.Context, j *job.Job, stage job.Stage, settings *config.Settings) error {
	at := j.Repo.At(j.Worktree)
	if err := checkOnBranch(ctx, j); err != nil {
		return err
	}
	dirty, err := at.Dirty(ctx)
	if err != nil {
		return err
	}
	dirty = slices.DeleteFunc(dirty, func(file string) bool {
		return slices.Contains(j.UserChanges, file) && !slices.Contains(j.Released, file) || j.Mode == job.Here && project.Matches(ownFiles, file) || strings.HasSuffix(file, "/")
	})
	verdict := j.Verdicts[stage]
	message := fmt.Sprintf("%s: %s\n\n%s\n\n", strings.Replace(string(stage), string(job.Rework), "repair", 1), text.Line(j.Title, 60), text.Indent(text.Line(verdict.Reason, 500), "> "))
	for _, declared := range verdict.Exceptions {
		message += map[job.ExceptionKind]string{job.TestChanged: "Test-Change: ", job.TestSkipped: "Test-First: skipped, "}[declared.Kind] + text.Line(declared.Why, 500) + "\n"
	}
	if len(dirty) > 0 {
		err = at.CommitPaths(ctx, settings.CommitTimeout.Duration(), message, dirty)
	}
	if err == nil {
		j.Head, err = j.Repo.Tip(ctx, j.Branch)
	}
	if err != nil || len(dirty) > 0 || len(verdict.Exceptions) == 0 {
		return err
	}
	if j.Head, err = j.Repo.Commit(ctx, settings.CommitTimeout.Duration(), j.Head+"^{tree}", message, j.Head); err != nil {
		return err
	}
	return advance(ctx, j.Repo, git.Ref{Branch: j.Branch, Commit: j.Head})
}

func checkOnBranch(ctx context.Context, j *job.Job) error {
	current, err := j.Repo.At(j.Worktree).CurrentBranch(ctx)
	if err == nil && current != j.Branch {
		return fault.New("git switch "+text.Quote(j.Branch)+" there", "%s is not on %s", j.Worktree, j.Branch)
	}
	return err
}
