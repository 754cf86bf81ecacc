package queue

import (
	"context"
	"slices"

	"makegood/internal/branch"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// scopePackages takes the packages from the request, else the plan's front matter, else the paths that it names.
func scopePackages(ctx context.Context, on branch.Integration, j *job.Job, asked []string) error {
	if on.PackageTest == "" {
		if len(asked) > 0 {
			return fault.Input(`set package-test in makegood.toml, such as "npm test -w packages/{package}"`,
				"packages were named, but nothing says how to test one")
		}
		return nil
	}
	tree, err := on.Repo.Tree(ctx, on.Commit, on.PackagesDir)
	var known, mentioned []string
	for file := range tree {
		if name := project.PackageOf(on.Packages, file); name != "" && !slices.Contains(known, name) {
			known = append(known, name)
		}
	}
	for _, file := range j.Touched {
		if name := project.PackageOf(on.Packages, file); name != "" && !slices.Contains(mentioned, name) {
			mentioned = append(mentioned, name)
		}
	}
	switch {
	case len(asked) > 0:
		j.PackageScope, j.ScopeSource = asked, "PACKAGES"
	case len(j.Packages) > 0:
		j.PackageScope, j.ScopeSource = j.Packages, "front matter"
	default:
		j.PackageScope, j.ScopeSource = mentioned, "the files of the plan and the change"
	}
	for _, name := range j.PackageScope {
		if !slices.Contains(known, name) && !slices.Contains(mentioned, name) {
			return fault.Input("did you mean "+text.Nearest(name, known)+"?",
				"%s names the package %q, which is not in %s", j.ScopeSource, name, on.PackagesDir)
		}
	}
	return err
}
