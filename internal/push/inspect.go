package push

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/secret"
	"makegood/internal/text"
)

// GitHub warns of a larger file, and refuses one of twice the size.
const largestFile = 50 << 20

// Inspect halts if the history of tip holds a purged commit, a file that is too large or a secret. It does not go online,
// and does not look again at the history of commits that have been inspected.
func (p *Pusher) Inspect(ctx context.Context, tip git.Hash, inspected ...git.Hash) error {
	if err := checkNotPurged(ctx, p.job, tip); err != nil {
		return err
	}
	objects, err := p.job.Repo.Unpushed(ctx, tip, append(inspected, p.job.Integration.Commit)...)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if object.Size > largestFile {
			return p.refuse(ctx, tip, object, fmt.Sprintf("is %d MiB, over the limit of %d", (object.Size-1)>>20+1, largestFile>>20))
		}
	}
	public := map[string]bool{}
	for len(objects) > 0 {
		batch := firstBatch(objects)
		if err := p.search(ctx, tip, batch, public); err != nil {
			return err
		}
		objects = objects[len(batch):]
	}
	return nil
}

// firstBatch bounds what is in memory at once.
func firstBatch(objects []git.Outgoing) []git.Outgoing {
	size := int64(0)
	for i, object := range objects {
		if size += object.Size; size > largestFile {
			return objects[:i]
		}
	}
	return objects
}

func (p *Pusher) search(ctx context.Context, tip git.Hash, objects []git.Outgoing, public map[string]bool) error {
	var names []string
	for _, object := range objects {
		names = append(names, string(object.Hash))
	}
	contents, err := p.job.Repo.Objects(ctx, names...)
	if err != nil {
		return err
	}
	for i, object := range objects {
		for _, leak := range p.credentials.Leaks(object.Path, append(contents[i].Data, "\n"+object.Path...)) {
			if !public[leak.Value] && !p.isPublic(ctx, leak) {
				return p.refuse(ctx, tip, object, "holds "+leak.What)
			}
			public[leak.Value] = true
		}
	}
	return nil
}

// isPublic reports whether the base, or the branch as it is on origin, holds the value already.
func (p *Pusher) isPublic(ctx context.Context, leak secret.Leak) bool {
	repo := p.job.Repo
	return slices.ContainsFunc([]git.Hash{p.job.Integration.Commit, repo.OnOrigin(ctx, p.job.Branch)}, func(commit git.Hash) bool {
		held, _ := repo.Holds(ctx, commit, leak.Value) // in doubt, or with no such branch, it is not
		return held
	})
}

func (p *Pusher) refuse(ctx context.Context, tip git.Hash, object git.Outgoing, fault string) (err error) {
	j, commit, place := p.job, object.Hash, "the message"
	if object.Path != "" {
		place = text.Line(p.Secrets.HideText(object.Path), 200)
		if commit, err = j.Repo.Introducer(ctx, object.Hash, j.Integration.Commit, tip); err != nil {
			return err
		}
	}
	return job.Say(job.Blocked, "nothing was pushed: %s of commit %s %s", place, commit.Short(), fault).Because(job.SecretCommitted).
		Then("if that is harmless, push %s yourself and go on; if not, %s", j.Branch, startingOver(ctx, j, commit)).Err()
}

// CheckNotPurged halts if merging tip would bring back a commit that was taken off the integration branch.
func CheckNotPurged(ctx context.Context, j *job.Job, tip git.Hash) error {
	if err := fetchIntegration(ctx, j); err != nil {
		return err
	}
	return checkNotPurged(ctx, j, tip)
}

func checkNotPurged(ctx context.Context, j *job.Job, tip git.Hash) error {
	dropped, err := j.Repo.Dropped(ctx, j.Integration.Branch, j.Integration.Commit)
	if err != nil || len(dropped) == 0 {
		return err
	}
	held, err := j.Repo.Beyond(ctx, tip, j.Integration.Branch)
	for _, commit := range slices.Backward(held) {
		if slices.Contains(dropped, commit) {
			const words = "%s would bring back %s, which a forced push took off origin/%s"
			return job.Say(job.Blocked, words, j.Branch, commit.Short(), j.Integration.Branch).
				Because(job.SecretCommitted).Then("%s", startingOver(ctx, j, commit)).Err()
		}
	}
	return err
}

// startingOver is the advice to delete the job's branch, and those below it, if they hold commit.
// While they exist, the work counts as built, and a new run would go on from it.
func startingOver(ctx context.Context, j *job.Job, commit git.Hash) string {
	ours := []string{j.Branch, j.Predecessor.Branch}
	for _, ref := range j.Onto {
		ours = append(ours, ref.Branch)
	}
	refs, _ := j.Repo.BranchesContaining(ctx, commit) // this is only advice
	worktrees, _ := j.Repo.Worktrees(ctx)
	var commands []string
	for _, ref := range refs {
		name := ref.Branch()
		switch {
		case !slices.Contains(ours, name):
		case strings.HasPrefix(ref.Name, "refs/heads/"):
			for _, w := range worktrees {
				if w.Branch == name && w.Dir != j.Repo.Top() {
					commands = append(commands, "git worktree remove --force "+text.Quote(w.Dir)+" 2>/dev/null") // the run may remove it first
				}
			}
			commands = append(commands, "git branch -D "+text.Quote(name))
		default:
			commands = append(commands, "git push origin --delete "+text.Quote(name))
		}
	}
	again := pick.If(j.InLabels, "label the ticket again", "use FRESH=1")
	return again + " once you have dropped the work: " + strings.Join(commands, "; ")
}
