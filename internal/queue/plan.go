package queue

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// PlanRequest is a plan to carry out, as it is on disk now.
type PlanRequest struct {
	Path         string // a file, or a folder that holds one
	Overview     string
	Packages     []string
	StartPhase   int // 0 means the first that has not passed
	SkipRefactor bool
	Ship         *bool // nil leaves it to the settings
	Rebuild      bool
}

// Plan returns a job for a plan, or for each phase of one that is still to do.
func Plan(ctx context.Context, on branch.Integration, here bool, request PlanRequest) (jobs []*job.Job, remarks []string, err error) {
	files, background, err := locatePlan(request)
	if err != nil {
		return nil, nil, err
	}
	if request.StartPhase < 0 || request.StartPhase > len(files) {
		return nil, nil, fault.Input(fmt.Sprintf("choose from 1 to %d", len(files)), "there is no phase %d", request.StartPhase)
	}
	options := job.Options{Making: job.MakingOf("plan"), SkipRefactor: request.SkipRefactor}
	for _, file := range background {
		raw, err := readSmall(file)
		if err != nil {
			return nil, nil, err
		}
		options.Context = append(options.Context, job.Attachment{Path: on.Repo.Relative(file), Text: text.Decode(raw)})
	}
	var flips []branch.Flip
	if !here { // the checkout lacks what passed on another branch
		if flips, err = branch.Flips(ctx, on.Repo, on.Commit, "--branches", "--remotes=origin"); err != nil {
			return nil, nil, err
		}
	}
	var onto []git.Ref
	for i, file := range files {
		j, err := planJob(ctx, on, file, options, request.Packages)
		if err != nil {
			return nil, nil, err
		}
		if len(jobs) > 0 && j.Status.Finished() && !request.Rebuild {
			remarks = append(remarks, j.Slug+": "+allTicked)
			continue
		}
		if len(jobs) == 0 { // once one phase is to be built, what passed after it counts for nothing
			built, why, err := passed(ctx, on, j.Document, flips)
			if err != nil {
				return nil, nil, err
			}
			if i+1 < request.StartPhase || request.StartPhase == 0 && !request.Rebuild && why != "" {
				if remarks = append(remarks, j.Slug+": "+cmp.Or(why, "taken as passed")); built.Commit != "" {
					onto = []git.Ref{built}
				}
				continue
			}
			j.Onto = onto
		} else {
			j.After = jobs[len(jobs)-1].Slug
		}
		if slices.ContainsFunc(jobs, func(other *job.Job) bool { return other.Slug == j.Slug }) {
			j.Slug += fmt.Sprint("-", i+1)
		}
		j.Mode = pick.If(len(files) > 1, job.Combined, job.Sequential)
		jobs = append(jobs, placed(j, on, here))
	}
	if len(jobs) == 0 {
		return nil, append(remarks, "nothing to do; REBUILD=1 builds it again"), nil
	}
	if jobs[len(jobs)-1].Ship = *cmp.Or(request.Ship, &on.ShipAfter); here && jobs[len(jobs)-1].Ship {
		return nil, nil, fault.Input("add SHIP=0, or build in a worktree", "a plan that is built in your checkout has no branch of its own to ship")
	}
	return jobs, remarks, nil
}

func placed(j *job.Job, on branch.Integration, here bool) *job.Job {
	if j.Repo, j.Integration, j.Pace = on.Repo, on.Ref, job.Lockstep; here {
		j.Mode = job.Here
	}
	return j
}

func readSmall(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return nil, fault.Input("check the path", "%s: no such file", file)
	}
	if info.Size() > doc.MaxBytes {
		return nil, fault.Input("split it into smaller documents", "%s is larger than %d MiB", file, doc.MaxBytes>>20)
	}
	return os.ReadFile(file)
}

// locatePlan returns the files to build, in order, and those that are only background.
func locatePlan(request PlanRequest) (files, background []string, err error) {
	plan, dir := request.Path, filepath.Dir(request.Path)
	if info, err := os.Stat(plan); err == nil && info.IsDir() {
		dir = plan
	}
	// Beside a plan with a name of its own lie other plans, not its specifications.
	if generic, _ := doc.PlanFiles([]string{filepath.Base(plan)}); dir == plan || generic != "" && dir != "." {
		names := markdownIn(dir)
		main, siblings := doc.PlanFiles(names)
		if dir == plan {
			if plan = filepath.Join(dir, main); main == "" {
				return nil, nil, fault.Input("name the plan's file", "%s holds no overview.md, tasks.md or plan.md", dir)
			}
		}
		for _, name := range append(siblings, main) {
			if file := filepath.Join(dir, name); file != filepath.Clean(plan) && name != "" {
				background = append(background, file)
			}
		}
	}
	if request.Overview != "" {
		background = append([]string{request.Overview}, slices.DeleteFunc(background, func(file string) bool { return file == filepath.Clean(request.Overview) })...)
	}
	if !strings.EqualFold(filepath.Base(plan), "overview.md") {
		return []string{plan}, background, nil
	}
	raw, err := readSmall(plan)
	if err != nil {
		return nil, nil, err
	}
	phases, err := doc.Phases(plan, raw)
	for _, phase := range phases {
		files = append(files, filepath.Join(dir, phase))
	}
	return files, append([]string{plan}, slices.DeleteFunc(background, func(file string) bool { return slices.Contains(files, file) })...), err
}

// A plan's folder is small; one that is not is a repository's root, or the wrong folder.
func markdownIn(dir string) (names []string) {
	const most = 200
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || len(names) > most:
			return fs.SkipAll
		case entry.IsDir() && (strings.Count(name, "/") > 1 || entry.Name() == "node_modules" || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case strings.EqualFold(path.Ext(name), ".md"):
			names = append(names, name)
		}
		return nil
	})
	return names
}

func planJob(ctx context.Context, on branch.Integration, file string, options job.Options, packages []string) (*job.Job, error) {
	raw, err := readSmall(file)
	if err != nil {
		return nil, err
	}
	j := &job.Job{Place: job.Place{Options: options}}
	if j.Document, err = doc.ParsePlan(on.Repo.Relative(file), raw); err != nil {
		return nil, err
	}
	return j, scopePackages(ctx, on, j, packages)
}

// scopePackages takes the packages from the request, else the plan's front matter, else the paths that it names.
func scopePackages(ctx context.Context, on branch.Integration, j *job.Job, asked []string) error {
	if on.PackageTest == "" {
		if len(asked) > 0 {
			return fault.Input(`set package-test in makegood.toml, such as "npm test -w packages/{package}"`, "packages were named, but nothing says how to test one")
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
			return fault.Input("did you mean "+text.Nearest(name, known)+"?", "%s names the package %q, which is not in %s", j.ScopeSource, name, on.PackagesDir)
		}
	}
	return err
}

const allTicked = "all of its tasks are ticked"

// passed says why a plan needs no building, and where it is if that is an unmerged branch.
func passed(ctx context.Context, on branch.Integration, d doc.Document, flips []branch.Flip) (built git.Ref, why string, err error) {
	if d.Status.Finished() {
		return built, allTicked, nil
	}
	if landed, err := branch.Landed(ctx, on.Repo, on.Commit, d); landed || err != nil {
		return built, "it has passed, and is on " + on.Branch, err
	}
	if at := slices.IndexFunc(flips, func(f branch.Flip) bool { return f.Path == d.Path && f.Document == branch.SnapshotOf(d) }); at >= 0 {
		return flips[at].Ref, "it has passed on " + flips[at].Branch, nil
	}
	return built, "", nil
}
