package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// AttributeFiles lists where a commit could give attributes to the paths.
func (r Repo) AttributeFiles(paths []string) (files []string) {
	for _, file := range r.allFromTop(paths) {
		for file != "." {
			file = path.Dir(file)
			files = append(files, r.FromProject(path.Join(file, ".gitattributes")))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Attribute gives what commit says of each path: "set", "unset", "unspecified" or a value.
func (r Repo) Attribute(ctx context.Context, commit Hash, name string, paths []string) (map[string]string, error) {
	scratch, err := os.MkdirTemp("", "makegood-index-") // before git 2.40, check-attr can read no commit
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	c := call{env: []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}}
	read := slices.Concat(asCommitted, []string{"-c", "core.splitIndex=false", "read-tree", string(commit)})
	if _, err := r.call(ctx, c, read...); err != nil {
		return nil, err
	}
	c.stdin = strings.Join(r.allFromTop(paths), "\x00")
	out, err := r.call(ctx, c, "check-attr", "--cached", "--stdin", "-z", name)
	values := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) > 3; fields = fields[3:] {
		values[r.FromProject(fields[0])] = fields[2]
	}
	return values, err
}
