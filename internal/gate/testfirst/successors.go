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

// changeToTests is what a change did to the tests, for telling why one of them is no longer there.
type changeToTests struct {
	edits      map[string]edit        // of test files, by path
	cases      map[string][]lang.Case // as they were, by file
	newNames   map[string]int         // how many tests pass on the head and were not on the base, by file
	families   nameSet                // of the tests that pass on the head
	fresh      map[string]nameSet     // the words of each new or edited test that passes on the head
	removed    nameSet                // from the source
	dataEdited bool
	skipped    bool // the change says that it needs no new test
}

func (p *prover) readChangeToTests(ctx context.Context, was state) (changeToTests, error) {
	ch := changeToTests{
		edits: map[string]edit{}, newNames: map[string]int{}, families: map[string]bool{}, cases: map[string][]lang.Case{},
		fresh: map[string]nameSet{}, skipped: p.declares(job.TestSkipped),
	}
	before := p.onBase.Outcomes()
	passed := map[string][]lang.TestResult{}
	for _, test := range p.onHead.Report.With(lang.Passed) {
		passed[test.File] = append(passed[test.File], test)
		ch.families[suite.Family(test)] = true
		if before[test.Name] == "" {
			ch.newNames[test.File]++
		}
	}
	edits, err := p.edits(ctx, was, p.head, p.changedTests(was, p.head))
	if err != nil {
		return ch, err
	}
	for _, e := range edits {
		ch.edits[e.path] = e
		ch.dataEdited = ch.dataEdited || p.kind(e.part) == project.TestData
		ch.cases[e.path] = lang.Cases(e.path, e.old)
		for _, c := range lang.Cases(e.path, e.new) {
			runs := among(passed[e.path], []string{c.Name})
			renamed := slices.ContainsFunc(runs, func(test lang.TestResult) bool { return before[test.Name] == "" })
			if renamed || !strings.Contains(e.old, c.Whole) && (len(runs) > 0 || !hasPlainName(c)) {
				ch.fresh[c.Name] = suite.Set(word().FindAllString(c.Whole, -1))
			}
		}
	}
	ch.removed, err = p.removedNames(ctx, was)
	return ch, err
}

func (ch changeToTests) edited(test lang.TestResult) bool {
	_, edited := ch.edits[test.File]
	return edited || ch.dataEdited || test.File == "" && len(ch.edits) > 0
}

// caseOf is the test as it was written, if it can be found.
func (ch changeToTests) caseOf(test lang.TestResult) (lang.Case, bool) {
	at := slices.IndexFunc(ch.cases[test.File], func(c lang.Case) bool { return isNamed(test, c.Name) })
	if at < 0 {
		return lang.Case{}, false
	}
	return ch.cases[test.File][at], true
}

// takeNewName pairs a test with a new name that stands for it: that of a test which does the same, or any in its file.
func (ch changeToTests) takeNewName(test lang.TestResult) bool {
	if old, found := ch.caseOf(test); found {
		return ch.hasSuccessor(old)
	}
	ch.newNames[test.File]--
	return ch.newNames[test.File] >= 0
}

// hasUnsteadyName is true of a test whose name holds a time, a line number or a value from the code.
func (ch changeToTests) hasUnsteadyName(test lang.TestResult, putBack map[string]lang.Outcome) bool {
	if putBack[test.Name] != "" || ch.edited(test) && test.File != "" {
		return false
	}
	ch.newNames[test.File]--
	return ch.newNames[test.File] >= 0
}

// superseded is true of a test that fails on the new code, if something took its place or what it tested has gone.
func (ch changeToTests) superseded(test lang.TestResult, putBack map[string]lang.Outcome) bool {
	old, found := ch.caseOf(test)
	switch {
	case putBack[test.Name] == lang.Skipped:
		return false
	case !ch.edited(test): // the code supplies fewer cases to a test that still runs
		return putBack[test.Name] == "" && ch.families[suite.Family(test)]
	case ch.skipped && ch.removed.usedIn(cmp.Or(old.Whole, ch.edits[test.File].old)):
		return true
	case found && !ch.families[suite.Family(test)]:
		return ch.hasSuccessor(old)
	}
	return ch.newNames[test.File] > 0
}

var call = text.Pattern(`([\pL_]\w*)!?\(`)

// hasSuccessor looks for a new test that calls all that the old one did, as far as the code still has it.
func (ch changeToTests) hasSuccessor(old lang.Case) bool {
	if ch.fresh[old.Name] != nil {
		return true
	}
	var called []string
	for _, match := range call().FindAllStringSubmatch(old.Whole, -1) {
		if name := match[1]; name != old.Name && !ch.removed[name] && !checking().MatchString(name) {
			called = append(called, name)
		}
	}
	for _, words := range ch.fresh {
		if !slices.ContainsFunc(called, func(name string) bool { return !words[name] }) {
			return true
		}
	}
	return false
}

// Words with which tests check, whatever they are about.
var checking = text.Pattern(`^(?:assert\w*|expect|it|test|to[A-Z]\w*|\w*[eE]quals?|Fatalf?|Errorf?|Run|raises|throws|ok|function|func)$`)

func (ch changeToTests) editsOf(tests []lang.TestResult) (edits []edit) {
	for _, file := range scopeOfTests(tests).files {
		if e, edited := ch.edits[file]; edited {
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
