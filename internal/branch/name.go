package branch

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/checkout"
	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// StampFormat names runs, and branches that are opened outside one.
const StampFormat = "20060102-150405"

// The first words of our branches' names, after any prefix.
const (
	stacked  = "build"
	alone    = "feat"
	revising = "revise" // a revision has a branch of its own, so that the built one holds nothing that has not passed
)

var (
	namedForRun      = text.Pattern(`(` + stacked + `|` + revising + `)[/-]\d{8}-\d{6}`)
	namedForRevision = text.Pattern(revising + `[/-]\d{8}-\d{6}`)
)

func isRevising(name string) bool { return namedForRevision().MatchString(name) }

func isOurs(name, prefix string) bool {
	return namedForRun().MatchString(name) || strings.HasPrefix(strings.TrimPrefix(name, prefix), alone+"/")
}

// fetchPatterns match every branch that may be ours, and every one that may stand in the way of ours.
func fetchPatterns(prefix string) []string {
	patterns := []string{stacked + "*", alone + "*"}
	if first, _, _ := strings.Cut(prefix, "/"); first != "" {
		patterns = append(patterns, first+"*")
	}
	return patterns
}

var badName = text.Pattern(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[-/]|[./]$`)

func checkPrefix(prefix string) error {
	if badName().MatchString(prefix + stacked) {
		return fault.Input(`set it to something like "alice/"`, "branch-prefix is %q, which cannot begin the name of a branch", prefix)
	}
	return nil
}

// RunIsNamed reports whether a branch, here or on origin, is named for a run with this name.
func RunIsNamed(ctx context.Context, repo git.Repo, run string) (bool, error) {
	refs, err := repo.Refs(ctx, local, remote)
	return slices.ContainsFunc(refs, func(ref git.NamedRef) bool { return strings.Contains(ref.Name, run) }), err
}

// name settles the branch and worktree, and returns the branch's tip if it exists.
func (o opening) name(ctx context.Context) (git.Hash, error) {
	if o.Branch != "" {
		return o.Repo.Tip(ctx, o.Branch)
	}
	refs, err := o.Repo.Refs(ctx, local, remote)
	if err != nil {
		return "", err
	}
	run := o.runName()
	o.Worktree = o.worktreeIn(run)
	switch {
	case o.Revision != nil:
		o.Branch = o.freeName(refs, revising+"/"+run+"-"+o.Slug)
	case o.Mode == job.Combined:
		name := stacked + "/" + run
		if !o.InGit { // a plan's phases are named for their folder
			name += "/" + doc.Slug(filepath.Base(filepath.Dir(o.Path))+".md")
		}
		o.Branch = cmp.Or(o.Predecessor.Branch, o.freeName(refs, name))
	case o.Mode == job.Parallel:
		o.Branch = o.nameAlone(ctx, refs, run)
	default:
		o.Branch = o.freeName(refs, stacked+"/"+run+"/"+o.Slug)
	}
	if at := slices.IndexFunc(refs, func(ref git.NamedRef) bool { return ref.Name == local+o.Branch }); at >= 0 {
		return refs[at].Commit, nil
	}
	return "", nil
}

// runName is the run's. A job outside a run takes the time, or a later second if another job's worktree has that name.
func (o opening) runName() string {
	if o.Run != "" {
		return filepath.Base(o.Run)
	}
	at := time.Now()
	for disk.Exists(o.worktreeIn(at.Format(StampFormat))) {
		at = at.Add(time.Second)
	}
	return at.Format(StampFormat)
}

func (o opening) worktreeIn(run string) string {
	name := o.Slug
	if o.Mode == job.Combined && o.Revision == nil {
		name = "combined"
	}
	return filepath.Join(checkout.Home(o.Repo), run+"-"+name)
}

// nameAlone adds the run to a name that is taken.
func (o opening) nameAlone(ctx context.Context, refs []git.NamedRef, run string) string {
	name := o.freeName(refs, alone+"/"+o.Slug)
	taken := func(ref git.NamedRef) bool { return strings.EqualFold(ref.Branch(), name) || clash(ref.Branch(), name) }
	if !slices.ContainsFunc(refs, taken) {
		return name
	}
	if current, _ := o.Repo.At(o.Worktree).CurrentBranch(ctx); current == name { // an interrupted open made it
		return name
	}
	return o.freeName(refs, alone+"/"+o.Slug+"-"+run)
}

// freeName puts the prefix on a name. If a branch stands where that needs a folder, it does without folders.
func (o opening) freeName(refs []git.NamedRef, name string) string {
	prefix := o.settings.BranchPrefix
	for _, candidate := range []string{prefix + name, prefix + flat(name)} {
		if !slices.ContainsFunc(refs, func(ref git.NamedRef) bool { return clash(ref.Branch(), candidate) }) {
			return candidate
		}
	}
	return flat(prefix + name)
}

func flat(name string) string { return strings.ReplaceAll(name, "/", "-") }

// clash reports whether two names cannot both be files, on a disk that ignores letter case.
func clash(a, b string) bool {
	for {
		firstOfA, restOfA, folderInA := strings.Cut(a, "/")
		firstOfB, restOfB, folderInB := strings.Cut(b, "/")
		switch {
		case !strings.EqualFold(firstOfA, firstOfB):
			return false
		case firstOfA != firstOfB, folderInA != folderInB:
			return true
		case !folderInA:
			return false
		}
		a, b = restOfA, restOfB
	}
}
