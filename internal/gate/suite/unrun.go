package suite

import (
	"context"
	"maps"
	"slices"

	"makegood/internal/checkout"
	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// Heard lists the files of which a report says anything.
func Heard(report lang.Report) []string {
	return union(slices.Collect(maps.Keys(countByFile(report))), report.Unloaded)
}

// TestFiles lists the files of a commit in which tests can be found by reading, but for those in except.
func (s *Suite) TestFiles(ctx context.Context, commit git.Hash, except map[string]bool) (files []string, err error) {
	tree, err := s.Repo.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	var candidates, blobs []string
	for _, file := range slices.Sorted(maps.Keys(tree)) {
		language := lang.Of(file)
		if language.Cases == nil || except[file] || !tree[file].IsRegular() {
			continue
		}
		if kind := s.Kind(file); kind == project.TestCode || kind == project.Source && language.Split != nil {
			candidates = append(candidates, file)
			blobs = append(blobs, string(tree[file].Blob))
		}
	}
	objects, err := s.Repo.Objects(ctx, blobs...)
	for i, object := range objects {
		if len(lang.Cases(candidates[i], string(object.Data))) > 0 {
			files = append(files, candidates[i])
		}
	}
	return files, err
}

// RunsNone lists the test files of a commit on which the test command passed without running one test.
func (s *Suite) RunsNone(ctx context.Context, rev git.Revision, result checkout.Result) ([]string, error) {
	scoped := len(s.ScopeNote) > 0 // to packages that may have no tests
	if !result.Passed() || scoped || len(result.Report.With(lang.Passed)) > 0 {
		return nil, nil
	}
	files, err := s.TestFiles(ctx, rev.Commit, nil)
	if err != nil || len(files) == 0 || len(result.Report.Tests) > 0 {
		return files, err
	}
	if result.Named() && !slices.ContainsFunc(files, func(file string) bool { return lang.Of(file) != lang.Of(files[0]) }) {
		return files, nil
	}
	// A runner that is not known may have run them. It would notice that they are gibberish.
	probe, err := s.WithGarbled(ctx, rev.Commit, files)
	if err != nil || !probe.Passed() {
		return nil, err
	}
	return files, nil
}

// WithGarbled runs the test command on a commit whose given files are gibberish. If it passes, it never reads them.
func (s *Suite) WithGarbled(ctx context.Context, commit git.Hash, files []string) (checkout.Result, error) {
	garbled := make([]git.Edit, len(files))
	for i, file := range files {
		garbled[i] = git.Edit{Path: file, Mode: "100755", Data: []byte(lang.Garble(""))}
	}
	broken, err := s.Repo.Compose(ctx, commit, "files destroyed on purpose", garbled)
	if err != nil {
		return checkout.Result{}, err
	}
	return s.Run(ctx, broken, s.Command(project.Test))
}
