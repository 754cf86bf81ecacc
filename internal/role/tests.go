package role

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Types, styles and data have no behaviour of their own to test.
var untestable = strings.Fields(`*.d.ts *.pyi __init__.py vendor/ *.pb.go *_generated.*
	*.{json,yaml,yml,toml,ini,cfg,xml,csv,txt,html,css,scss,sql,proto,lock}`)

// One writer can keep this many files in mind.
const filesForOneWriter = 8

// groupsToTest gives related files to one writer, and leaves out those for which the change already has tests.
func groupsToTest(t *Turn) (groups [][]string, err error) {
	files, err := t.ChangedSource()
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool { return project.Matches(untestable, file) })
	if len(files) == 0 {
		return nil, job.Say(job.Skip, "no changed source file is eligible").Err()
	}
	if files, err = t.untested(files); err != nil || len(files) == 0 {
		return nil, cmp.Or(err, job.Say(job.Skip, "the change already has tests for each of its files").Err())
	}
	byFolder := map[string][]string{}
	for _, file := range files {
		byFolder[path.Dir(file)] = append(byFolder[path.Dir(file)], file)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		for related := range slices.Chunk(byFolder[folder], filesForOneWriter) {
			if n := len(groups); n > 0 && len(groups[n-1])+len(related) <= filesForOneWriter && sameTop(groups[n-1][0], related[0]) {
				groups[n-1] = append(groups[n-1], related...)
			} else {
				groups = append(groups, related)
			}
		}
	}
	return groups, nil
}

func sameTop(a, b string) bool {
	return strings.Split(path.Dir(a), "/")[0] == strings.Split(path.Dir(b), "/")[0]
}

// untested drops each file whose new code the change's own tests reach, unless a coverage check may still want more of it.
func (t *Turn) untested(files []string) ([]string, error) {
	changes, err := t.Repo.Diff(t.ctx, t.Base, t.Head)
	if err != nil || t.CoverageCheck() != "" {
		return files, err
	}
	var tests []string
	for _, change := range changes {
		if change.New.IsRegular() && t.checkouts.Kind(change.Path) == project.TestCode {
			tests = append(tests, change.Path)
		}
	}
	now, err1 := t.Repo.Files(t.ctx, t.Head, slices.Concat(files, tests)...)
	before, err2 := t.Repo.Files(t.ctx, t.Base, files...)
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(tests, func(test string) bool {
			return testAffix().ReplaceAllString(stem(test), "") == stem(file) && reaches(now[test].Data, before[file].Data, now[file].Data)
		})
	}), cmp.Or(err1, err2)
}

var definition = text.Pattern(`(?m)\b(?:func(?: \([^)]*\))?|def|function|fn|class) +(\w+)|^(\w+)\(\) *\{|` +
	`\b(\w+) *= *(?:async *)?\(.*\) *=>`)

// reaches reports whether each new function is named by the test, or by other code of its own file.
func reaches(test, before, now []byte) bool {
	for _, match := range definition().FindAllSubmatch(now, -1) {
		name := slices.Concat(match[1:]...)
		if !bytes.Contains(before, name) && !bytes.Contains(test, name) && bytes.Count(now, name) == 1 {
			return false
		}
	}
	return true
}

var testAffix = text.Pattern(`^tests?[_-]|[_.-]?(?:[tT]ests?|[sS]pec)$`)

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// PartOfPlan is the tasks that name the writer's files. It is "" if the plan is short, or names none of them.
func (t *Turn) PartOfPlan() string {
	const short = 8 << 10
	var tasks []string
	for _, step := range t.Steps {
		if slices.ContainsFunc(t.Part, func(file string) bool { return strings.Contains(step.Text, path.Base(file)) }) {
			tasks = append(tasks, step.Text)
		}
	}
	return pick.If(len(t.Text) > short, strings.Join(tasks, "\n\n"), "")
}
