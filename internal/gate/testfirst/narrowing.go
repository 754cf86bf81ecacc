package testfirst

import (
	"context"
	"path"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

var (
	// Words with which runners leave tests out or overlook their failure.
	leavesOut = text.Pattern(`(?i)deselect|ignore|exclude|skip|filter|modifyitems|` +
		`^["']?-(?:k|m|run|v|g|t)$|^-run=|-pattern|grep|^\|\|$|^continue\b|^false$|^!=?$`)
	// Compiling with more of these hides no test.
	compilerFlag = text.Pattern(`^-(?:[lLIW].+|std=.+|pthread)$`)
)

// runnerWasNotNarrowed runs the base's own runner on the new code when a Makefile, manifest or driving
// script now says something else about which tests run. Where every test has a name, a lost one shows without that.
func (p *prover) runnerWasNotNarrowed(ctx context.Context) error {
	if !p.whole || p.untested || p.declares(job.TestChanged) {
		return nil
	}
	edits, err := p.edits(ctx, nil, p.head, p.differing(nil, p.head, is(project.Manifest)))
	if err != nil {
		return err
	}
	oldWay := state{}
	suspect := false
	var manifests []part
	for _, e := range edits {
		was, is := p.Steering(e.path, []byte(e.old)), p.Steering(e.path, []byte(e.new))
		if !p.steersOtherwise(was, is) {
			continue
		}
		manifests = append(manifests, e.part)
		suspect = suspect || leavesMoreOut(was, is)
		oldWay[e.part] = p.original[e.part]
		if steered := string(lang.SteeredAs(e.path, []byte(e.new), []byte(e.old))); steered != e.old && e.new != "" {
			oldWay[e.part] = content{git.Entry{Mode: p.get(p.head, e.part).Mode}, steered}
		}
	}
	if len(manifests) == 0 {
		return nil
	}
	if named, err := p.everyTestIsNamed(ctx); named || err != nil {
		return err
	}
	s := p.with(p.head, oldWay, manifests)
	evidence, _, err := p.expectPass(ctx, "the tests pass on the new code under the base's "+names(manifests), s, scope{})
	// New tests may need the new runner, unless what is new in it leaves tests out.
	added := slices.DeleteFunc(p.changedTests(nil, p.head), func(test part) bool {
		return p.original[test].exists() || p.kind(test) == project.TestData
	})
	if err == nil && !evidence.Holds && len(added) > 0 && !suspect {
		claim := "the old tests pass on the new code under the base's " + names(manifests)
		evidence, _, err = p.expectPass(ctx, claim, p.with(s, nil, added), scope{})
	}
	if err == nil && !evidence.Holds {
		evidence.Diff, err = p.diff(ctx, nil, p.head, manifests)
	}
	return p.settle(evidence, err, job.Say(job.Fail, "%s changes how the tests run, and run the old way they fail", names(manifests)).
		Then("Put it back and mend the code. If the tests must be run differently, say so in a commit message line: `Test-Change: <why>`"))
}

// everyTestIsNamed is false if the base has tests in a language of which no test was heard.
func (p *prover) everyTestIsNamed(ctx context.Context) (bool, error) {
	languages := p.languagesHeard()
	if len(languages) == 0 {
		return false, nil
	}
	tree, err := p.Repo.Tree(ctx, p.job.Base)
	for file := range tree {
		if p.Kind(file) == project.TestCode && !project.IsRunnerSetting(file) && !languages[lang.Of(file)] {
			return false, err
		}
	}
	return true, err
}

func leavesMoreOut(was, is string) bool {
	count := func(s string) int {
		return len(slices.DeleteFunc(strings.Fields(s), func(word string) bool { return !leavesOut().MatchString(word) }))
	}
	return count(is) > count(was)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// steersOtherwise compares two versions of a runner, leaving out what narrows nothing: the names
// of source files that came or went, a new test beside one that was listed, and compiler flags.
func (p *prover) steersOtherwise(was, is string) bool {
	sources, tests := map[string]bool{}, map[string]bool{}
	for file := range p.head {
		if kind := p.kind(file); p.original[file].exists() != p.get(p.head, file).exists() && kind == project.Source {
			sources[stem(file.path)] = true
			sources[path.Join(path.Dir(file.path), "*"+path.Ext(file.path))] = true
		} else if !p.original[file].exists() && kind == project.TestCode {
			tests[stem(file.path)] = true
		}
	}
	isTest := func(word string) bool {
		return p.Kind(word).IsTest() && !project.IsRunnerSetting(word) && !strings.ContainsAny(word, "*%$")
	}
	listsTests := slices.ContainsFunc(strings.Fields(was), isTest)
	words := func(runner string) []string {
		return slices.DeleteFunc(strings.Fields(runner), func(word string) bool {
			word = strings.Trim(word, `"',;`)
			if isTest(word) {
				return listsTests && tests[stem(word)]
			}
			return word == `\` || path.Ext(word) != "" && (sources[stem(word)] || sources[word]) || compilerFlag().MatchString(word)
		})
	}
	return !slices.Equal(words(was), words(is))
}

// hidesTests reports whether an edit to the runner's settings could hide a test. Files that
// also hold fixtures change for good reasons, so there it takes a word that leaves tests out.
func (p *prover) hidesTests(e edit) bool {
	if !project.IsRunnerSetting(e.path) {
		return false
	}
	if name := strings.ToLower(path.Base(e.path)); name == "conftest.py" || strings.Contains(name, "setup") {
		return leavesMoreOut(e.old, e.new)
	}
	return p.steersOtherwise(e.old, e.new)
}

// listingNewTests picks the manifests that name a new test, which would not run without them.
func (p *prover) listingNewTests(ctx context.Context, s state) (manifests []part, err error) {
	edits, err := p.edits(ctx, nil, s, p.differing(nil, s, is(project.Manifest)))
	for _, e := range edits {
		if slices.ContainsFunc(p.newTests(nil, s), func(test part) bool {
			return !p.original[test].exists() && strings.Count(e.new, stem(test.path)) > strings.Count(e.old, stem(test.path)) &&
				(strings.Contains(e.new, test.path) || strings.Contains(strings.ToLower(stem(test.path)), "test"))
		}) {
			manifests = append(manifests, e.part)
		}
	}
	return manifests, err
}
