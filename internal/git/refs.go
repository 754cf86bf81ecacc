package git

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"makegood/internal/text"
)

// Ref is a branch and the commit that it is on.
type Ref struct {
	Branch string `json:"branch"`
	Commit Hash   `json:"commit"`
}

// Resolve returns the commit that rev names, or "" if there is none.
func (r Repo) Resolve(ctx context.Context, rev string) (Hash, error) {
	out, _, err := r.ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	return Hash(out), err
}

// Tip returns the commit that a local branch is on, or "" if there is no such branch.
func (r Repo) Tip(ctx context.Context, branch string) (Hash, error) {
	return r.lookUp(ctx, "refs/heads/"+branch+"^{commit}")
}

// lookUp gives "" for a name of no object.
func (r Repo) lookUp(ctx context.Context, name string) (Hash, error) {
	found, err := r.Objects(ctx, name)
	if err != nil {
		return "", err
	}
	return found[0].Hash, nil
}

// CurrentBranch is "" when HEAD is detached.
func (r Repo) CurrentBranch(ctx context.Context) (string, error) {
	out, _, err := r.ask(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(out, "refs/heads/"), err
}

// Contains reports whether commit is tip or one of its ancestors.
func (r Repo) Contains(ctx context.Context, tip, commit Hash) (bool, error) {
	if tip == commit {
		return true, nil
	}
	common, err := r.MergeBase(ctx, tip, commit)
	return common == commit && err == nil, err
}

// The ancestry of a commit never changes, and a step's handshake asks the same question several ways.
var mergeBases sync.Map

// MergeBase is "" if a and b share no history that is here.
func (r Repo) MergeBase(ctx context.Context, a, b Hash) (Hash, error) {
	pair := [2]Hash{min(a, b), max(a, b)}
	if known, found := mergeBases.Load(pair); found {
		return known.(Hash), nil
	}
	out, _, err := r.ask(ctx, "merge-base", string(a), string(b))
	if out != "" {
		mergeBases.Store(pair, Hash(out))
	}
	return Hash(out), err
}

// IsShallow reports whether part of the history was left out of the clone.
func (r Repo) IsShallow(ctx context.Context) bool {
	out, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	return out == "true"
}

// SetRef points a full ref name at commit.
func (r Repo) SetRef(ctx context.Context, ref string, commit Hash) error {
	return r.do(ctx, "update-ref", ref, string(commit))
}

// NamedRef is a full ref name with its commit and, if it is symbolic, its target.
type NamedRef struct {
	Name, Target string
	Commit       Hash
}

// Refs lists the refs that match the patterns, by name.
func (r Repo) Refs(ctx context.Context, patterns ...string) ([]NamedRef, error) {
	return r.refs(ctx, patterns...)
}

// BranchesContaining lists the branches, here and on origin, that hold commit.
func (r Repo) BranchesContaining(ctx context.Context, commit Hash) ([]NamedRef, error) {
	return r.refs(ctx, "--contains", string(commit), "refs/heads", "refs/remotes/origin")
}

func (r Repo) refs(ctx context.Context, args ...string) (refs []NamedRef, err error) {
	out, err := r.run(ctx, append([]string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}, args...)...)
	for line := range strings.Lines(out) {
		fields := append(strings.Fields(line), "")
		refs = append(refs, NamedRef{Commit: Hash(fields[0]), Name: fields[1], Target: fields[2]})
	}
	return refs, err
}

var renaming = text.Pattern(`(?m)^(?:refs/heads/)?(\S+)@\{\S+ Branch: renamed refs/heads/(\S+) to `)

// Renamed gives the present name for each former name of a branch, as far as the reflogs tell.
func (r Repo) Renamed(ctx context.Context) (map[string]string, error) {
	out, err := r.run(ctx, "log", "--walk-reflogs", "--branches", "--grep-reflog=^Branch: renamed", "--format=%gD %gs", "--")
	names := map[string]string{}
	for _, match := range renaming().FindAllStringSubmatch(out, -1) {
		names[match[2]] = match[1]
	}
	return names, err
}

// Revision pairs a commit with its tree.
func (r Repo) Revision(ctx context.Context, commit Hash) (Revision, error) {
	tree, err := r.lookUp(ctx, string(commit)+"^{tree}")
	if err == nil && tree == "" {
		err = fmt.Errorf("git has no commit %s", commit)
	}
	return Revision{commit, tree}, err
}

// Parent is the first parent of a commit, or "" if it has none.
func (r Repo) Parent(ctx context.Context, commit Hash) (Hash, error) {
	return r.lookUp(ctx, string(commit)+"^")
}

// DeleteBranch removes a local branch, if it is still where ref says.
func (r Repo) DeleteBranch(ctx context.Context, ref Ref) error {
	return r.do(ctx, "update-ref", "-d", "refs/heads/"+ref.Branch, string(ref.Commit))
}

// Branch is the name of a branch, whether it is here or on origin.
func (n NamedRef) Branch() string {
	return strings.TrimPrefix(strings.TrimPrefix(n.Name, "refs/heads/"), "refs/remotes/origin/")
}
