package git

import "context"

// Stat is git's diffstat between two commits, in 80 columns. Past the first few files it gives only the totals.
func (r Repo) Stat(ctx context.Context, from, to Hash) (string, error) {
	return r.run(ctx, "-c", "core.quotePath=false", "diff-tree", "-r", "-M", "--stat=80,55,10", string(from), string(to))
}

// FilesIn lists the files that lie directly in the folders of a commit. A folder is "." or ends in a slash.
func (r Repo) FilesIn(ctx context.Context, commit Hash, folders ...string) ([]string, error) {
	return r.list(ctx, append([]string{"ls-tree", "-z", "--name-only", "--full-tree", string(commit), "--"}, folders...)...)
}
