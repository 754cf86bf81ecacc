package testfirst

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"makegood/internal/gate/suite"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

// books is what a change did to the tests, for telling why one of them is no longer there.
type books struct {
	edits      map[string]edit        // of test files, by path
	newNames   map[string]int         // how many tests pass on the head and were not on the base, by file
	families   map[string]bool        // of the tests that pass on the head
	fresh      []lang.Case            // the new and edited tests that pass on the head
	cases      map[string][]lang.Case // as they were, by file
	removed    nameSet
	dataEdited bool
	skipped    bool // the change says that it needs no new test
}

func (p *prover) openBooks(ctx context.Context, was state) (books, error) {
	b := books{
		edits: map[string]edit{}, newNames: map[string]int{}, families: map[string]bool{}, cases: map[string][]lang.Case{},
		skipped: p.declares(job.TestSkipped),
	}
	before := p.onBase.Outcomes()
	passed := map[string][]lang.TestResult{}
	for _, test := range p.onHead.Report.With(lang.Passed) {
		passed[test.File] = append(passed[test.File], test)
		b.families[suite.Family(test)] = true
		if before[test.Name] == "" {
			b.newNames[test.File]++
		}
	}
	edits, err := p.edits(ctx, was, p.head, p.changedTests(was, p.head))
	if err != nil {
		return b, err
	}
	for _, e := range edits {
		b.edits[e.path] = e
		b.dataEdited = b.dataEdited || p.kind(e.part) == project.TestData
		b.cases[e.path] = lang.Cases(e.path, e.old)
		for _, c := range lang.Cases(e.path, e.new) {
			if !strings.Contains(e.old, c.Whole) && (!hasPlainName(c) || len(among(passed[e.path], []string{c.Name})) > 0) {
				b.fresh = append(b.fresh, c)
			}
		}
	}
	b.removed, err = p.removedNames(ctx, was)
	return b, err
}

func (b books) edited(test lang.TestResult) bool {
	_, edited := b.edits[test.File]
	return edited || b.dataEdited || test.File == "" && len(b.edits) > 0
}

// caseOf is the test as it was written, if it can be found.
func (b books) caseOf(test lang.TestResult) (lang.Case, bool) {
	at := slices.IndexFunc(b.cases[test.File], func(c lang.Case) bool { return isNamed(test, c.Name) })
	if at < 0 {
		return lang.Case{}, false
	}
	return b.cases[test.File][at], true
}

// takeNewName pairs a test with a new name that stands for it: that of a test which does the same, or any in its file.
func (b books) takeNewName(test lang.TestResult) bool {
	if old, found := b.caseOf(test); found {
		return b.hasSuccessor(old)
	}
	b.newNames[test.File]--
	return b.newNames[test.File] >= 0
}

// hasUnsteadyName is true of a test whose name holds a time, a line number or a value from the code.
func (b books) hasUnsteadyName(test lang.TestResult, putBack map[string]lang.Outcome) bool {
	if putBack[test.Name] != "" || b.edited(test) && test.File != "" {
		return false
	}
	b.newNames[test.File]--
	return b.newNames[test.File] >= 0
}

// superseded is true of a test that fails on the new code, if something took its place or what it tested has gone.
func (b books) superseded(test lang.TestResult, putBack map[string]lang.Outcome) bool {
	old, found := b.caseOf(test)
	switch {
	case putBack[test.Name] == lang.Skipped:
		return false
	case !b.edited(test): // the code supplies fewer cases to a test that still runs
		return putBack[test.Name] == "" && b.families[suite.Family(test)]
	case b.skipped && b.removed.usedIn(cmp.Or(old.Whole, b.edits[test.File].old)):
		return true
	case found && !b.families[suite.Family(test)]:
		return b.hasSuccessor(old)
	}
	return b.newNames[test.File] > 0
}

var call = text.Pattern(`([\pL_]\w*)!?\(`)

// hasSuccessor looks for a new test that calls all that the old one did, as far as the code still has it.
func (b books) hasSuccessor(old lang.Case) bool {
	var called []string
	for _, match := range call().FindAllStringSubmatch(old.Whole, -1) {
		if name := match[1]; name != old.Name && !b.removed[name] && !checking().MatchString(name) {
			called = append(called, name)
		}
	}
	return slices.ContainsFunc(b.fresh, func(c lang.Case) bool {
		return c.Name == old.Name || keepsWords(strings.Join(called, " "), c.Whole)
	})
}

// Words with which tests check, whatever they are about.
var checking = text.Pattern(`^(?:assert\w*|expect|it|test|to[A-Z]\w*|\w*[eE]quals?|Fatalf?|Errorf?|Run|raises|throws|ok|function|func)$`)

func (b books) editsOf(tests []lang.TestResult) (edits []edit) {
	for _, file := range scopeOfTests(tests).files {
		if e, edited := b.edits[file]; edited {
			edits = append(edits, e)
		}
	}
	return edits
}

// nameSet is names of functions, types and modules.
type nameSet map[string]bool

var definedName = text.Pattern(`\b(?:def|fn|function|class|type|struct|enum|trait|interface|func(?: \([^)]*\))?) (\w+)|` +
	`^(?:export |pub )?(?:const|let|var) (\w+)|\bexports\.(\w+) =|^(?:\w[\w *]* \*?)?(\w+) ?\(.*\) *\{`)

// removedNames lists what the source of an earlier state defines, and the changed source of the head no longer mentions.
func (p *prover) removedNames(ctx context.Context, was state) (nameSet, error) {
	edits, err := p.edits(ctx, was, p.head, p.code(was, p.head))
	removed := nameSet{}
	for _, e := range edits {
		for _, line := range e.removed {
			if match := definedName().FindStringSubmatch(line); match != nil {
				removed[cmp.Or(match[1:]...)] = true
			}
		}
	}
	for _, e := range edits {
		for _, name := range word().FindAllString(e.new, -1) {
			delete(removed, name)
		}
	}
	return removed, err
}

func (n nameSet) usedIn(test string) bool {
	return slices.ContainsFunc(word().FindAllString(test, -1), func(name string) bool { return n[name] })
}
