package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Commit is one commit of a log.
type Commit struct {
	Revision
	Parents []Hash
	Message string
}

// Subject is the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Log lists base..head, parents first.
func (r Repo) Log(ctx context.Context, base, head Hash) ([]Commit, error) {
	return r.log(ctx, "--reverse", "--topo-order", string(head), "^"+string(base))
}

// Last is the last commit that Log would list, if there is one.
func (r Repo) Last(ctx context.Context, base, head Hash) ([]Commit, error) {
	return r.log(ctx, "-1", string(head), "^"+string(base))
}

// LastChange is the newest commit of revs that is no merge and, if a path is given, changes that. It is "" if there is none.
func (r Repo) LastChange(ctx context.Context, path string, revs ...string) (Hash, error) {
	args := slices.Concat([]string{"--literal-pathspecs", "rev-list", "-1", "--no-merges", "--ignore-missing"}, revs, []string{"--"})
	if path != "" {
		args = append(args, r.FromTop(path))
	}
	out, err := r.run(ctx, args...)
	return Hash(out), err
}

// Search lists, newest first, the commits of revs that are not in base and whose message holds phrase.
func (r Repo) Search(ctx context.Context, phrase string, base Hash, revs ...string) ([]Commit, error) {
	if base != "" {
		revs = append(revs, "^"+string(base))
	}
	return r.log(ctx, append([]string{"--date-order", "--fixed-strings", "--grep=" + phrase}, revs...)...)
}

func (r Repo) log(ctx context.Context, args ...string) (commits []Commit, err error) {
	args = slices.Concat([]string{"log", "-z", "--encoding=UTF-8", "--format=%H %T %P%n%B"}, args, []string{"--"})
	records, err := r.list(ctx, args...)
	for _, record := range records {
		header, message, _ := strings.Cut(record, "\n")
		names := hashes(header)
		commits = append(commits, Commit{Revision{names[0], names[1]}, names[2:], message})
	}
	return commits, err
}

// Change is how one file differs between two trees.
type Change struct {
	Path     string
	From     string // the old path of a renamed file
	Old, New Entry
	Lines    int // insertions plus deletions; only Diff counts them
}

// Diff compares two commits or trees, following renames.
func (r Repo) Diff(ctx context.Context, from, to Hash) ([]Change, error) {
	fields, err := r.list(ctx, "diff-tree", "-r", "-z", "-M", "--raw", "--numstat", string(from), string(to))
	if err != nil {
		return nil, err
	}
	changes, fields := r.readRaw(fields)
	for i := range changes {
		counts := strings.SplitN(fields[0], "\t", 3)
		added, _ := strconv.Atoi(counts[0]) // "-" for a binary file
		removed, _ := strconv.Atoi(counts[1])
		changes[i].Lines, fields = added+removed, fields[1:]
		if changes[i].From != "" {
			fields = fields[2:]
		}
	}
	return changes, nil
}

// DiffEach compares each commit with base, in one call. Renames are a removal and an addition.
func (r Repo) DiffEach(ctx context.Context, base Hash, commits []Hash) (map[Hash][]Change, error) {
	var pairs strings.Builder
	for _, commit := range commits {
		pairs.WriteString(string(commit) + " " + string(base) + "\n")
	}
	out, err := r.call(ctx, call{stdin: pairs.String()}, "diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames")
	diffs := map[Hash][]Change{}
	for fields := strings.FieldsFunc(out, func(c rune) bool { return c == 0 }); len(fields) > 0; {
		commit := Hash(fields[0])
		diffs[commit], fields = r.readRaw(fields[1:])
	}
	return diffs, err
}

func (r Repo) readRaw(fields []string) (changes []Change, rest []string) {
	entry := func(mode, blob string) Entry {
		if mode == "000000" {
			return Entry{}
		}
		return Entry{mode, Hash(blob)}
	}
	for len(fields) > 1 && fields[0][0] == ':' {
		meta := strings.Fields(fields[0][1:])
		change := Change{Path: r.FromProject(fields[1]), Old: entry(meta[0], meta[2]), New: entry(meta[1], meta[3])}
		if fields = fields[2:]; meta[4][0] == 'R' {
			change.From, change.Path, fields = change.Path, r.FromProject(fields[0]), fields[1:]
		}
		changes = append(changes, change)
	}
	return changes, fields
}

// Patch is the unified diff between two commits.
func (r Repo) Patch(ctx context.Context, from, to Hash) (string, error) {
	return r.run(ctx, "diff-tree", "-r", "-M", "-p", string(from), string(to))
}

// EverAdded lists the paths that any commit of base..head added, also those removed again.
func (r Repo) EverAdded(ctx context.Context, base, head Hash) ([]string, error) {
	commits := string(base) + ".." + string(head)
	paths, err := r.list(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A", commits, "--")
	slices.Sort(paths)
	return r.allFromProject(slices.Compact(paths), err)
}

// Mentions reports whether a file of commit that matches glob holds phrase.
func (r Repo) Mentions(ctx context.Context, commit Hash, phrase, glob string) (bool, error) {
	_, yes, err := r.ask(ctx, "grep", "--quiet", "--fixed-strings", "-e", phrase, string(commit), "--", r.FromTop(glob))
	return yes, err
}

// ChangedUnpushed lists which of the paths are changed by commits that revs hold and origin's branches do not.
func (r Repo) ChangedUnpushed(ctx context.Context, revs, paths []string) ([]string, error) {
	log := []string{"--literal-pathspecs", "log", "-z", "--format=", "--name-only", "--no-renames", "--no-follow", "--ignore-missing"}
	return r.allFromProject(r.list(ctx, slices.Concat(log, revs, []string{"--not", "--remotes=origin", "--"}, r.allFromTop(paths))...))
}
