package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"makegood/internal/text"
)

// Object is an object and its content. The zero Object is one that does not exist.
type Object struct {
	Hash Hash
	Data []byte
}

// Objects reads objects by any name that git knows.
func (r Repo) Objects(ctx context.Context, names ...string) ([]Object, error) {
	if len(names) == 0 {
		return nil, nil
	}
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = r.objectName(name)
	}
	return r.readObjects(ctx, names)
}

// Files reads paths from a commit; those that it lacks are left out.
func (r Repo) Files(ctx context.Context, commit Hash, paths ...string) (map[string]Object, error) {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = string(commit) + ":" + path
	}
	objects, err := r.Objects(ctx, names...)
	files := map[string]Object{}
	for i, object := range objects {
		if object.Hash != "" {
			files[paths[i]] = object
		}
	}
	return files, err
}

// File reads one path from a commit.
func (r Repo) File(ctx context.Context, commit Hash, path string) (Object, error) {
	files, err := r.Files(ctx, commit, path)
	return files[path], err
}

// Entry is a file in a tree. The zero Entry is a file that is absent.
type Entry struct {
	Mode string
	Blob Hash
}

// IsRegular is false for links, submodules and absent files.
func (e Entry) IsRegular() bool { return strings.HasPrefix(e.Mode, "100") }

// Tree lists the files of a commit, or those under the given folders.
func (r Repo) Tree(ctx context.Context, commit Hash, under ...string) (map[string]Entry, error) {
	if len(under) == 0 && r.Prefix != "" {
		under = []string{"."}
	}
	args := []string{"--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", string(commit), "--"}
	lines, err := r.list(ctx, append(args, r.allFromTop(under)...)...)
	tree := make(map[string]Entry, len(lines))
	for _, line := range lines {
		meta, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(meta)
		tree[r.FromProject(path)] = Entry{fields[0], Hash(fields[2])}
	}
	return tree, err
}

// Edit sets a path to an existing blob, or to Data if Blob is empty. With no Mode it removes the path.
type Edit struct {
	Path string
	Entry
	Data []byte
}

// Revision is a commit with its tree.
type Revision struct{ Commit, Tree Hash }

// Compose makes a commit on no branch: parent with the edits. It touches no
// index, so its cost does not grow with the repository.
func (r Repo) Compose(ctx context.Context, parent Hash, message string, edits []Edit) (Revision, error) {
	made, err := r.ComposeEach(ctx, parent, message, [][]Edit{edits})
	if err != nil {
		return Revision{}, err
	}
	return made[0], nil
}

// ComposeEach is Compose for several variants of one parent, in one call.
func (r Repo) ComposeEach(ctx context.Context, parent Hash, message string, variants [][]Edit) (made []Revision, err error) {
	const ref = "refs/makegood/scratch" // reset before the import ends, so it is never written
	var stream strings.Builder
	for _, edits := range variants {
		fmt.Fprintf(&stream, "commit %s\nmark :1\ncommitter makegood <> 1 +0000\ndata %d\n%s\nfrom %s\n", ref, len(message), message, parent)
		fmt.Fprintf(&stream, "%sls \"\"\n\nget-mark :1\nreset %s\n", r.fileCommands(edits), ref)
	}
	// Its pack is unpacked at once, so there is no need to wait for the disk.
	out, err := r.call(ctx, call{stdin: stream.String()}, "-c", "core.fsync=none", "fast-import", "--quiet")
	for _, answer := range treeAndCommit().FindAllStringSubmatch(out, -1) {
		made = append(made, Revision{Commit: Hash(answer[2]), Tree: Hash(answer[1])})
	}
	if err != nil || len(made) != len(variants) {
		return nil, errors.Join(errors.New("compose a commit"), err)
	}
	return made, nil
}

var treeAndCommit = text.Pattern(` tree (\w+).*\n(\w+)`)

func (r Repo) fileCommands(edits []Edit) string {
	var removals, writes strings.Builder
	for _, edit := range edits {
		switch path := quotePath(r.FromTop(edit.Path)); {
		case edit.Mode == "":
			fmt.Fprintf(&removals, "D %s\n", path)
		case edit.Blob != "":
			fmt.Fprintf(&writes, "M %s %s %s\n", edit.Mode, edit.Blob, path)
		default:
			fmt.Fprintf(&writes, "M %s inline %s\ndata %d\n%s\n", edit.Mode, path, len(edit.Data), edit.Data)
		}
	}
	return removals.String() + writes.String()
}

func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// Graft makes a throwaway commit that gives tree other parents.
func (r Repo) Graft(ctx context.Context, tree Hash, parents ...Hash) (Hash, error) {
	identity := []string{"-c", "user.name=makegood", "-c", "user.email=makegood@invalid"}
	out, err := r.call(ctx, call{stdin: "graft"}, append(identity, commitArgs(tree+"^{tree}", parents)...)...)
	return Hash(strings.TrimSpace(out)), err
}

func commitArgs(tree Hash, parents []Hash) []string {
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	return args
}

// MergeTree merges two commits without a checkout. Conflicted files hold markers.
func (r Repo) MergeTree(ctx context.Context, ours, theirs Hash) (tree Hash, conflicts []string, err error) {
	fields, err := r.list(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(ours), string(theirs))
	if len(fields) == 0 {
		return "", nil, err
	}
	conflicts, err = r.allFromProject(fields[1:], nil)
	return Hash(fields[0]), conflicts, err
}

// Matches reports whether a file of commit that matches glob has a line that matches the extended regular expression.
func (r Repo) Matches(ctx context.Context, commit Hash, pattern, glob string) (bool, error) {
	_, yes, err := r.ask(ctx, "grep", "--quiet", "--extended-regexp", "-e", pattern, string(commit), "--", r.FromTop(glob))
	return yes, err
}
