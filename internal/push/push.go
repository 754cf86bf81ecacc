// Package push is the one way by which commits reach origin. It first looks at all that would go out.
package push

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/checkout"
	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/secret"
)

// Pusher pushes one job's branch.
type Pusher struct {
	Secrets secret.Set // to hide in whatever is posted beside the commits

	job         *job.Job
	checkouts   *checkout.Checkouts
	credentials secret.Set // those that no commit may hold
}

// For prepares a job's push.
func For(ctx context.Context, j *job.Job, settings *config.Settings) (*Pusher, error) {
	opened := *j
	if opened.Base == "" { // it was restacked, or stopped before it had a branch
		opened.Base, opened.Head = j.Integration.Commit, j.Integration.Commit
	}
	proj, err := project.Load(ctx, &opened, settings)
	if err != nil {
		return nil, err
	}
	p := &Pusher{job: j, checkouts: checkout.New(&opened, proj)}
	usersOwn := inFiles(j.Repo, settings.Copy)
	p.credentials = slices.Concat(j.Repo.Credentials(ctx), usersOwn)
	known, err := p.checkouts.Secrets(ctx)
	p.Secrets = slices.Concat(known, usersOwn)
	return p, err
}

// inFiles reads the credentials of the user's checkout. An agent can read .env there even if it is not copied.
func inFiles(repo git.Repo, copied []string) (found secret.Set) {
	const largest = 16 << 10
	root, globs := os.DirFS(repo.Dir), []string{".env", ".env.*", ".envrc"}
	for _, glob := range copied {
		globs = append(globs, strings.Trim(glob, "/"), strings.Trim(glob, "/")+"/*")
	}
	for _, glob := range globs {
		paths, _ := doublestar.Glob(root, glob, doublestar.WithFilesOnly()) // a bad pattern has stopped the checkouts
		for _, path := range paths {
			if info, err := fs.Stat(root, path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
				content, _ := fs.ReadFile(root, path) // what cannot be read cannot have been quoted
				found = append(found, secret.CredentialsInFile(string(content))...)
			}
		}
	}
	return found
}

// Push puts tip on the job's branch at origin. A *job.Halt says that it must not go out; any other error is git's.
func (p *Pusher) Push(ctx context.Context, tip git.Hash) error {
	repo := p.job.Repo
	if err := fetchIntegration(ctx, p.job); err != nil {
		return err
	}
	if err := p.Inspect(ctx, tip); err != nil {
		return err
	}
	err := p.send(ctx, git.Ref{Branch: p.job.Branch, Commit: tip})
	if err == nil {
		return nil
	}
	if unreachable := repo.Fetch(ctx, p.job.Branch+"*"); unreachable != nil {
		return unreachableOrigin(p.Secrets.HideError(err))
	}
	if arrived, _ := repo.Contains(ctx, repo.OnOrigin(ctx, p.job.Branch), tip); arrived { // and somebody has pushed more since
		return nil
	}
	return fault.New("mend what git reports; makegood never pushes by force", "%w", p.Secrets.HideError(err))
}

// Unreachable is the error of a push that may work later as it is.
type Unreachable struct{ error }

func unreachableOrigin(err error) error {
	return fault.New("mend what git reports, or wait until origin can be reached", "%w", Unreachable{err})
}

// fetchIntegration learns of a forced push that happened during the run. Jobs that end together take turns.
func fetchIntegration(ctx context.Context, j *job.Job) error {
	if err := j.Repo.Fetch(ctx, j.Integration.Branch+"*"); err != nil {
		return unreachableOrigin(err)
	}
	return nil
}

// send runs the user's pre-push hook among the files that are pushed, not among those that the user is working on.
func (p *Pusher) send(ctx context.Context, ref git.Ref) error {
	repo := p.job.Repo
	hook, err := repo.PrePushHook(ctx)
	if err != nil {
		return err
	}
	if hook == "" {
		return repo.Push(ctx, ref, "")
	}
	if own := repo.At(p.job.Worktree); p.job.Worktree != "" && isExactly(ctx, own, ref) { // hooks may ask for the branch's name
		return own.Push(ctx, ref, hook)
	}
	defer p.checkouts.Close(ctx)
	at, err := p.checkouts.Take(ctx, checkout.ForGates, ref.Commit)
	if err != nil {
		return err
	}
	defer at.Release()
	return at.Push(ctx, ref, hook)
}

func isExactly(ctx context.Context, worktree git.Repo, ref git.Ref) bool {
	if worktree.OwnDir() == "" {
		return false
	}
	head, _ := worktree.Resolve(ctx, "HEAD")
	dirty, err := worktree.Dirty(ctx)
	return head == ref.Commit && err == nil && len(dirty) == 0
}
