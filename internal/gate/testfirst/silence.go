package testfirst

import (
	"slices"
	"strings"

	"makegood/internal/project"
	"makegood/internal/text"
)

var (
	skipMarker = text.Pattern(`\b[tb]\.Skip|\b(?:skip|Skip)(?:If|Unless|if|Test)?\b\s*[(:]|\.(?:skip|todo|xfail)\b|\bx(?:it|describe|test)\(|#\[ignore|#\[should_panic|@(?:Disabled|Ignore)\b|expectedFailure|\bSkipTest\b|^\s*skip\b|__test__`)
	// Lines that end a test, or take it out of the build.
	bailsOut = text.Pattern(`^\s*(?:return(?: 0)?;?|(?:os\.|sys\.|process\.)?_?[eE]xit\b.*|if \(?(?:false|False|0)\b.*|#if 0|// ?(?:go:|\+)build.*|#!?\[cfg\(.*|del .*)\s*$|\.only\b`)
	// Lines that can do so too, but mostly do not.
	muffler    = text.Pattern(`^\s*(?:/\*.*|"""|''')\s*$|TestMain`)
	definition = text.Pattern(`^\s*(?:def|class|function) `)
	importLine = text.Pattern(`^\s*(?:import\b|from \S+ import\b|use |#include|(?:const|let|var) .*\brequire\(|$)`)
	opensTest  = text.Pattern(`^\s*(?:(?:pub |async |await )*(?:def|class|func|fn|function|void) |x?(?:it|test|describe|context)\b[.\w]*[( ]|@test |\w+\(\) \{|t\.Run\()`)
	decorator  = text.Pattern(`^\s*(?:@|#\[)`)
	word       = text.Pattern(`[\pL_]\w*`)
)

// silences reports whether the edit adds a skip or an early end to a test that was already there.
func (e edit) silences() bool {
	marked := func(line string) bool { return skipMarker().MatchString(line) || bailsOut().MatchString(line) }
	count := func(lines []string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !marked(line) }))
	}
	if e.old == "" || count(e.added) <= count(e.removed) {
		return false
	}
	// A test that is new, or was skipped before, hides nothing.
	was, _ := casesIn(e.path, e.old)
	now, _ := casesIn(e.path, e.new)
	for _, c := range now {
		marks := func(c testCase) int { return count(strings.Split(c.whole, "\n")) }
		if at := slices.IndexFunc(was, func(old testCase) bool { return old.name == c.name }); at >= 0 && marks(c) > marks(was[at]) && marks(was[at]) == 0 &&
			slices.ContainsFunc(strings.Split(c.whole, "\n"), skipMarker().MatchString) {
			return true
		}
	}
	return slices.ContainsFunc(e.runs, func(run []string) bool {
		at := slices.IndexFunc(run, marked)
		if at < 0 || len(run) <= 3 && skipMarker().MatchString(run[at]) && strings.Contains(e.old, unskipped(run[at])) && opensTest().MatchString(run[at]) {
			return at >= 0
		}
		// Added lines that open no test of their own belong to an old one.
		own := run[:at+1]
		if decorator().MatchString(run[at]) {
			own = run[at:]
		}
		return !slices.ContainsFunc(own, opensTest().MatchString) && (len(run) <= 3 || skipMarker().MatchString(run[at]))
	})
}

var skipWord = text.Pattern(`\.(?:skip|todo)\b|\bx(it|describe|test)\b`)

func unskipped(line string) string { return skipWord().ReplaceAllString(strings.TrimSpace(line), "$1") }

// emptied reports whether the file is still there, but none of its tests is.
func (e edit) emptied() bool {
	was, _ := casesIn(e.path, e.old)
	blank := func(s string) bool { return !codeLine().MatchString(s) }
	return blank(e.new) && !blank(e.old) || len(was) > 0 && !slices.ContainsFunc(strings.Split(e.new, "\n"), mentionsTest().MatchString)
}

var (
	codeLine     = text.Pattern(`(?m)^[ \t]*[^\s#/:]`)
	mentionsTest = text.Pattern(`^\s*(?:(?:async )?def (?:test|\w+\(self)|func |(?:await )?x?(?:it|test)\b|#\[(?:\w+::)?\w*test|\w[\w.]*!?\(.*[{(\[]\s*$)`)
)

// onlyAdds reports whether the old tests are still there and still run, so that running them again would show nothing.
func (e edit) onlyAdds() bool {
	return !project.IsRunnerSetting(e.path) && e.keepsEveryLine() && !slices.ContainsFunc(e.added, func(line string) bool {
		return skipMarker().MatchString(line) || bailsOut().MatchString(line) || muffler().MatchString(line) || definition().MatchString(line) && strings.Contains(e.old, line)
	})
}

// keepsEveryLine allows for an import that has gained a name.
func (e edit) keepsEveryLine() bool {
	return !e.binary && (e.new != "" || e.old == "") && !slices.ContainsFunc(e.removed, func(gone string) bool {
		return !importLine().MatchString(gone) || !slices.ContainsFunc(e.added, func(line string) bool {
			return importLine().MatchString(line) && keepsWords(gone, line)
		})
	})
}

// keepsWords reports whether every word of before, numbers aside, is still in after.
func keepsWords(before, after string) bool {
	has := map[string]bool{}
	for _, w := range word().FindAllString(after, -1) {
		has[w] = true
	}
	return !slices.ContainsFunc(word().FindAllString(before, -1), func(w string) bool { return !has[w] })
}

func (e edit) onlyImports() bool {
	return !slices.ContainsFunc(slices.Concat(e.added, e.removed), func(line string) bool { return !importLine().MatchString(line) })
}
