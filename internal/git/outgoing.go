package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/proc"
)

// Outgoing is a commit, or one version of a file, that a push would send.
type Outgoing struct {
	Hash Hash
	Path string // "" for a commit
	Size int64
}

// Unpushed lists what tip holds, in any commit of its history, and neither the bases nor origin's branches do.
func (r Repo) Unpushed(ctx context.Context, tip Hash, bases ...Hash) (objects []Outgoing, err error) {
	args := []string{"rev-list", "--objects", string(tip), "--not", "--remotes=origin"}
	for _, base := range bases {
		args = append(args, string(base))
	}
	listed, err := r.call(ctx, call{}, append(args, "--")...)
	if err != nil || listed == "" {
		return nil, err
	}
	out, err := r.call(ctx, call{stdin: listed}, "cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)")
	for line := range strings.Lines(out) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 4)
		if len(fields) == 4 && fields[0] != "tree" {
			size, _ := strconv.ParseInt(fields[2], 10, 64) // they are digits
			objects = append(objects, Outgoing{Hash(fields[1]), r.FromProject(fields[3]), size})
		}
	}
	return objects, err
}

// Introducer is the first commit of base..tip that holds a version of a file. It is tip if only a merge brought that.
func (r Repo) Introducer(ctx context.Context, blob, base, tip Hash) (Hash, error) {
	commits, err := r.log(ctx, "--reverse", "--no-patch", "--find-object="+string(blob), string(tip), "^"+string(base))
	if len(commits) == 0 {
		return tip, err
	}
	return commits[0].Commit, err
}

// Holds reports whether any file of commit holds a line of text, which stays out of the process list.
func (r Repo) Holds(ctx context.Context, commit Hash, line string) (bool, error) {
	_, err := r.call(ctx, call{stdin: line + "\n"}, "grep", "--quiet", "--fixed-strings", "-f", "-", string(commit), "--")
	if proc.ExitStatus(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Dropped lists, newest first, the commits that origin's branch once held and has lost to a forced push.
// It goes by the ref's log, and by was, where the caller knows that the branch has been.
func (r Repo) Dropped(ctx context.Context, branch string, was Hash) ([]Hash, error) {
	ref := "refs/remotes/origin/" + branch
	logged, err := r.run(ctx, "rev-list", "--walk-reflogs", "--ignore-missing", ref, "--")
	if err != nil || logged == "" { // it is not on origin, or has never moved
		return nil, err
	}
	tips := strings.Fields(logged)
	// A clone's first value is in no entry of its own.
	cloned, _ := r.Resolve(ctx, fmt.Sprintf("%s@{%d}", ref, len(tips)))
	tips = slices.DeleteFunc(append(tips, string(cloned), string(was), "^"+ref), func(tip string) bool { return tip == "" })
	out, err := r.call(ctx, call{stdin: strings.Join(tips, "\n") + "\n"}, "rev-list", "--ignore-missing", "--stdin")
	return hashes(out), err
}

// Beyond lists the commits that tip holds and origin's branch does not.
func (r Repo) Beyond(ctx context.Context, tip Hash, branch string) ([]Hash, error) {
	out, err := r.run(ctx, "rev-list", string(tip), "^refs/remotes/origin/"+branch, "--")
	return hashes(out), err
}

func hashes(out string) (all []Hash) {
	for field := range strings.FieldsSeq(out) {
		all = append(all, Hash(field))
	}
	return all
}
