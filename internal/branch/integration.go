// Package branch keeps a job's branch and worktree: it opens them on the right
// base, merges that base in, makes the flip and cleans up.
package branch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
)

// Integration is the branch that documents are read from and built on, with its settings.
type Integration struct {
	git.Ref
	*config.Settings
	Repo     git.Repo
	OnOrigin bool // it is origin's copy, which the user's own may differ from
}

// Name is what messages call it.
func (i Integration) Name() string { return pick.If(i.OnOrigin, "origin/", "") + i.Branch }

// integrationName is Name, for a job.
func integrationName(ctx context.Context, j *job.Job) string {
	onOrigin := j.Mode != job.Here && j.Repo.OnOrigin(ctx, j.Integration.Branch) != ""
	return Integration{Ref: j.Integration, OnOrigin: onOrigin}.Name()
}

// Freshness says which copy of the integration branch is wanted.
type Freshness int

// The copies.
const (
	Fetched    Freshness = iota // origin's, as it is now
	AsFetched                   // origin's, as it was last fetched
	CheckedOut                  // whatever branch the user is on
)

const (
	local  = "refs/heads/"
	remote = "refs/remotes/origin/"
	nameIt = "name it: integration-branch in makegood.toml, or THROUGHLINE_INTEGRATION_BRANCH"
)

// Find is Locate for the checkout that this process stands in.
func Find(ctx context.Context, overrides config.Overrides, freshness Freshness) (Integration, error) {
	repo, err := git.Open(ctx, "")
	if err != nil {
		return Integration{}, err
	}
	return Locate(ctx, repo, overrides, freshness)
}

// Locate finds the integration branch.
func Locate(ctx context.Context, repo git.Repo, overrides config.Overrides, freshness Freshness) (Integration, error) {
	f := finder{repo: repo, overrides: overrides}
	if freshness == CheckedOut {
		name, err := repo.CurrentBranch(ctx)
		if err != nil || name == "" {
			return Integration{}, cmp.Or(err, fault.Input("git switch to a branch", "MODE=here needs a branch, and HEAD is detached"))
		}
		return f.at(ctx, name)
	}
	// Until the branch is known, the settings that name it can only come from the user's checkout.
	early, err := overrides.Load(ctx, repo, "HEAD")
	if err != nil {
		if early, err = overrides.Apply(nil); err != nil {
			return Integration{}, err
		}
	}
	if f.origin, err = hasOrigin(ctx, repo); err != nil {
		return Integration{}, err
	}
	f.prefix = early.BranchPrefix
	f.online = f.origin && early.Fetch && freshness == Fetched
	name := early.IntegrationBranch
	if name == "" {
		if name, err = f.guess(ctx); err != nil {
			return Integration{}, err
		}
	}
	found, err := f.at(ctx, name)
	if err != nil || cmp.Or(found.IntegrationBranch, name) == name && found.BranchPrefix == f.prefix {
		return found, err
	}
	f.prefix = found.BranchPrefix
	return f.at(ctx, cmp.Or(found.IntegrationBranch, name))
}

func hasOrigin(ctx context.Context, repo git.Repo) (bool, error) {
	remotes, err := repo.Remotes(ctx)
	return slices.ContainsFunc(remotes, func(r git.Remote) bool { return r.Name == "origin" }), err
}

type finder struct {
	repo           git.Repo
	overrides      config.Overrides
	origin, online bool
	prefix         string // of the branches to fetch
}

func unreachable(err error) error {
	const offline = "mend that, or set fetch = false in makegood.toml to build on what was last fetched"
	return fault.New(cmp.Or(fault.Next(err), offline), "origin cannot be reached: %w", err)
}

func (f finder) guess(ctx context.Context) (string, error) {
	refs, err := f.repo.Refs(ctx, local, remote)
	if err != nil {
		return "", err
	}
	var names []string
	for _, ref := range refs {
		if ref.Name == remote+"HEAD" && ref.Target != "" {
			return strings.TrimPrefix(ref.Target, remote), nil
		}
		name := ref.Branch()
		if !isOurs(name, f.prefix) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if f.online {
		name, err := f.repo.OriginDefault(ctx)
		if err != nil {
			return "", unreachable(err)
		}
		if name != "" {
			return name, nil
		}
	}
	for _, usual := range []string{"main", "master"} {
		if slices.Contains(names, usual) {
			return usual, nil
		}
	}
	switch len(names) {
	case 0:
		return "", fault.Input("commit your design document first", "the repository has no commits")
	case 1:
		return names[0], nil
	}
	return "", fault.Input(nameIt, "cannot tell which of %s is the integration branch", strings.Join(names[:min(len(names), 5)], ", "))
}

func (f finder) at(ctx context.Context, name string) (found Integration, err error) {
	found = Integration{Repo: f.repo, Branch: strings.TrimPrefix(name, "origin/")}
	if err := checkPrefix(f.prefix); err != nil {
		return found, err
	}
	if badName().MatchString(found.Branch) {
		return found, fault.Input(nameIt, "the integration branch cannot be %q: that is not the name of a branch", name)
	}
	if f.online {
		// A pattern, so that a branch which exists only here is no error.
		if err := f.repo.Fetch(ctx, append(fetchPatterns(f.prefix), found.Branch+"*")...); err != nil {
			return found, unreachable(err)
		}
	}
	if f.origin {
		found.Commit = f.repo.OnOrigin(ctx, found.Branch)
		found.OnOrigin = found.Commit != ""
	}
	if found.Commit == "" {
		found.Commit, err = f.repo.Tip(ctx, found.Branch)
	}
	if err != nil || found.Commit == "" {
		return found, cmp.Or(err, fault.Input(nameIt, "the integration branch %q has no commits, here or on origin", name))
	}
	found.Settings, err = f.overrides.Load(ctx, f.repo, found.Commit)
	return found, err
}
