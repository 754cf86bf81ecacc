package mutants

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/lang"
	"makegood/internal/mutate"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Change is the files of a range that faults are planted in, or tried with.
type Change struct {
	source []mutate.Change // in a programming language
	others []mutate.Change // the rest of the source, such as templates and data
	tests  []mutate.Change
	modes  map[string]string

	opaque     []string // source that changed in what no fault can test: a link, a submodule, a mode, or the name of what is not code
	movesFiles bool     // source files are added, removed or renamed
}

// ReadChange reads both versions of each file that matters.
func ReadChange(ctx context.Context, p *project.Project, files []git.Change) (Change, error) {
	c := Change{modes: map[string]string{}}
	var texts []git.Change
	var blobs []string
	for _, file := range files {
		kind := p.Kind(file.Path)
		isText := (file.Old.IsRegular() || file.Old.Mode == "") && (file.New.IsRegular() || file.New.Mode == "")
		isSource := kind == project.Source || file.From != "" && p.Kind(file.From) == project.Source
		comesOrGoes := file.Old.Mode == "" || file.New.Mode == ""
		moves := isSource && (comesOrGoes || file.From != "")
		if isSource && (!isText || !comesOrGoes && file.Old.Mode != file.New.Mode) || moves && !isCode(file.Path) {
			c.opaque = append(c.opaque, file.Path)
		}
		c.movesFiles = c.movesFiles || moves
		if isText && (kind == project.Source || kind == project.TestCode) {
			texts = append(texts, file)
			blobs = append(blobs, string(cmp.Or(file.Old.Blob, "absent:")), string(cmp.Or(file.New.Blob, "absent:")))
		}
	}
	objects, err := p.Repo.Objects(ctx, blobs...)
	if err != nil {
		return c, err
	}
	for i, file := range texts {
		edit := mutate.Change{Path: file.Path, Before: string(objects[2*i].Data), After: string(objects[2*i+1].Data)}
		c.modes[file.Path] = file.New.Mode
		switch {
		case p.Kind(file.Path) == project.TestCode:
			c.tests = append(c.tests, edit)
		case isCode(file.Path):
			c.source = append(c.source, edit)
		default:
			c.others = append(c.others, edit)
		}
	}
	return c, nil
}

func isCode(file string) bool { return slices.Contains(lang.AllFiles().Endings, path.Ext(file)) }

// nearest is the command for the tests that are most likely to catch a fault, and so are run for each.
// It has no Line if the suite cannot be narrowed to any.
func (c Change) nearest(p *project.Project, passed []lang.TestResult) project.Command {
	var files []string
	var tests []lang.TestResult
	whole := 0
	for _, edit := range slices.Concat(c.tests, c.source) {
		own := slices.DeleteFunc(slices.Clone(passed), func(test lang.TestResult) bool { return test.File != edit.Path })
		unnamed := len(passed) == 0 && p.Kind(edit.Path) == project.TestCode && edit.After != "" && !project.IsRunnerSetting(edit.Path)
		if len(own) > 0 || unnamed {
			files = append(files, edit.Path)
			tests = append(tests, edited(edit, own)...)
			whole += len(own)
		}
	}
	switch {
	case len(files) == 0:
		return p.TestsOf(c.namesakes(passed))
	case len(tests) < whole:
		return p.TestsNamed(tests)
	}
	return p.TestsOf(files)
}

// edited picks the tests of a file that are new or changed, or all if none can be told to be.
func edited(edit mutate.Change, tests []lang.TestResult) []lang.TestResult {
	cases := slices.DeleteFunc(lang.Cases(edit.Path, edit.After), func(c lang.Case) bool { return strings.Contains(edit.Before, c.Whole) })
	picked := slices.DeleteFunc(slices.Clone(tests), func(test lang.TestResult) bool {
		return !slices.ContainsFunc(cases, func(c lang.Case) bool { return strings.Contains(strings.TrimPrefix(test.Name, test.File), c.Name) })
	})
	if len(picked) == 0 {
		return tests
	}
	return picked
}

var firstWord = text.Pattern(`[^_.-]+`)

// namesakes lists the test files that are named after a changed source file.
func (c Change) namesakes(passed []lang.TestResult) []string {
	return slices.DeleteFunc(filesOf(passed), func(file string) bool {
		return !slices.ContainsFunc(c.source, func(edit mutate.Change) bool {
			return strings.Contains(path.Base(file), firstWord().FindString(path.Base(edit.Path)))
		})
	})
}

func filesOf(tests []lang.TestResult) (files []string) {
	for _, test := range tests {
		files = append(files, test.File)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}
