package testfirst

import (
	"slices"
	"strings"

	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

var word = text.Pattern(`[\pL_]\w*`)

// silences reports whether the edit adds a skip or an early end to a test that was already there.
func (e edit) silences() bool {
	marked := func(line string) bool {
		return lang.SkipMarker().MatchString(line) || lang.BailsOut().MatchString(line)
	}
	count := func(lines []string) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !marked(line) }))
	}
	if e.old == "" || count(e.added) <= count(e.removed) {
		return false
	}
	// A test that is new, or was skipped before, hides nothing.
	was := lang.Cases(e.path, e.old)
	now := lang.Cases(e.path, e.new)
	for _, c := range now {
		marks := func(c lang.Case) int { return count(strings.Split(c.Whole, "\n")) }
		at := slices.IndexFunc(was, func(old lang.Case) bool { return old.Name == c.Name })
		if at >= 0 && marks(was[at]) == 0 && slices.ContainsFunc(strings.Split(c.Whole, "\n"), lang.SkipMarker().MatchString) {
			return true
		}
	}
	return slices.ContainsFunc(e.runs, func(run []string) bool {
		at := slices.IndexFunc(run, marked)
		if at < 0 {
			return false
		}
		skipsAtOpening := lang.SkipMarker().MatchString(run[at]) && lang.OpensTest().MatchString(run[at])
		if len(run) <= 3 && skipsAtOpening && strings.Contains(e.old, lang.Unskipped(run[at])) {
			return true
		}
		// Added lines that open no test of their own belong to an old one.
		own := run[:at+1]
		if lang.Decorator().MatchString(run[at]) {
			own = run[at:]
		}
		return !slices.ContainsFunc(own, lang.OpensTest().MatchString) && (len(run) <= 3 || lang.SkipMarker().MatchString(run[at]))
	})
}

// emptied reports whether the file is still there, but none of its tests is.
func (e edit) emptied() bool {
	was := lang.Cases(e.path, e.old)
	blank := func(s string) bool { return !codeLine().MatchString(s) }
	return blank(e.new) && !blank(e.old) || len(was) > 0 && !slices.ContainsFunc(strings.Split(e.new, "\n"), lang.MentionsTest().MatchString)
}

var codeLine = text.Pattern(`(?m)^[ \t]*[^\s#/:]`)

// onlyAdds reports whether the old tests are still there and still run, so that running them again would show nothing.
func (e edit) onlyAdds() bool {
	return !project.IsRunnerSetting(e.path) && e.keepsEveryLine() && !slices.ContainsFunc(e.added, func(line string) bool {
		redefines := lang.Definition().MatchString(line) && strings.Contains(e.old, line)
		return redefines || lang.SkipMarker().MatchString(line) || lang.BailsOut().MatchString(line) || lang.Muffler().MatchString(line)
	})
}

// keepsEveryLine allows for an import that has gained a name.
func (e edit) keepsEveryLine() bool {
	return !e.opaque && (e.new != "" || e.old == "") && !slices.ContainsFunc(e.removed, func(gone string) bool {
		return !lang.ImportLine().MatchString(gone) || !slices.ContainsFunc(e.added, func(line string) bool {
			return lang.ImportLine().MatchString(line) && keepsWords(gone, line)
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
	return !slices.ContainsFunc(slices.Concat(e.added, e.removed), func(line string) bool { return !lang.ImportLine().MatchString(line) })
}
