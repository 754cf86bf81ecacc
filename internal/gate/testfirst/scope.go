package testfirst

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/checkout"
	"makegood/internal/gate/suite"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

// scope is the tests that one run is about.
type scope struct {
	files  []string // hold tests
	listed []string // those of them in which tests can be found by reading
	fresh  []string // the names, as written, of the tests that are new or edited
	added  []string // those of them that are new
	// Of an old file that has only gained tests, just those are run.
	picked []lang.TestResult
	shared bool // data, a helper or a setting of the runner differs too, which any test may depend on
}

var helperName = text.Pattern(`(?i)(?:^|[^a-z])(?:helpers?|utils?|common|lib|support|setup|asserts?)(?:[^a-z]|$)`)

// scopeOf gives the tests of to that differ from those of from.
func (p *prover) scopeOf(ctx context.Context, from, to state) (s scope, err error) {
	var code []part
	for _, test := range p.changedTests(from, to) {
		switch {
		case project.IsRunnerSetting(test.path):
			s.shared = true
		case p.kind(test) == project.TestData:
			s.shared = s.shared || p.get(from, test).exists() && p.get(to, test).exists()
		case p.get(to, test).exists():
			code = append(code, test)
		}
	}
	edits, err := p.edits(ctx, from, to, code)
	for _, e := range edits {
		s.add(e)
		if e.old != "" && e.onlyAdds() {
			s.picked = append(s.picked, guessNames(e, p.oldTestsIn(ctx, e.path))...)
		}
	}
	return s, err
}

// oldTestsIn gives what the job's base said of a file, if that costs no run.
func (p *prover) oldTestsIn(ctx context.Context, file string) []lang.TestResult {
	return slices.DeleteFunc(slices.Clone(p.jobBase(ctx).Report.Tests), func(test lang.TestResult) bool { return test.File != file })
}

// guessNames says what the runner will call the tests that an edit adds: what it calls the old test above each, but for
// the last word. It gives none unless it can name them all. A wrong guess runs nothing, and then the whole file is run.
func guessNames(e edit, old []lang.TestResult) (guessed []lang.TestResult) {
	group, placed := "", false
	for _, c := range lang.Cases(e.path, e.new) {
		if strings.Contains(e.old, c.Whole) {
			named := func(test lang.TestResult) bool { return isNamed(test, c.Name) && strings.HasSuffix(test.Name, c.Name) }
			if at := slices.IndexFunc(old, named); at >= 0 {
				group, placed = strings.TrimSuffix(old[at].Name, c.Name), true
			}
			continue
		}
		if !placed || !hasPlainName(c) {
			return nil
		}
		guessed = append(guessed, lang.TestResult{Name: group + c.Name, File: e.path})
	}
	return guessed
}

func (s *scope) add(e edit) {
	s.files = append(s.files, e.path)
	var cases []lang.Case
	if !e.opaque {
		cases = lang.Cases(e.path, e.new)
	}
	if len(cases) == 0 {
		helper := lang.Of(e.path).Cases != nil || helperName().MatchString(e.path)
		s.shared = s.shared || helper && e.old != "" && !e.onlyAdds()
		return
	}
	s.listed = append(s.listed, e.path)
	before := map[string]string{}
	for _, c := range lang.Cases(e.path, e.old) {
		before[c.Name] += c.Whole
	}
	for _, c := range cases {
		if !strings.Contains(before[c.Name], c.Whole) && hasPlainName(c) {
			s.fresh = append(s.fresh, c.Name)
			if before[c.Name] == "" {
				s.added = append(s.added, c.Name)
			}
		}
	}
}

// hasPlainName is false of a test whose name is worked out when it runs.
func hasPlainName(c lang.Case) bool {
	declared := strings.Contains(c.Whole, " "+c.Name+"(")
	quoted := slices.ContainsFunc([]string{`"`, `'`, "`"}, func(quote string) bool {
		return strings.Contains(c.Whole, quote+c.Name+quote+",")
	})
	return c.Name != "" && (declared || quoted) && !strings.ContainsAny(c.Name, `\$%`)
}

// with adds another scope's files, to be run beside these.
func (s scope) with(other scope) scope {
	s.files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.files, other.files))))
	s.shared = s.shared || other.shared
	s.picked = slices.DeleteFunc(slices.Clone(s.picked), func(test lang.TestResult) bool { return slices.Contains(other.files, test.File) })
	return s
}

// everything is the scope as the whole suite runs it.
func (s scope) everything() scope {
	s.files, s.picked = nil, nil
	return s
}

// wholeFiles is the scope with no single tests picked.
func (s scope) wholeFiles() scope {
	s.picked = nil
	return s
}

// missesPicked reports whether a test that was picked by a guessed name did not run.
func (s scope) missesPicked(result checkout.Result) bool {
	outcomes := result.Outcomes()
	return slices.ContainsFunc(s.picked, func(test lang.TestResult) bool { return outcomes[test.Name] == "" })
}

// own picks the results that are about the scope. Where a report names no file, any test may be.
func (s scope) own(tests []lang.TestResult) []lang.TestResult {
	files := suite.Set(s.files)
	return slices.DeleteFunc(slices.Clone(tests), func(test lang.TestResult) bool {
		return len(files) > 0 && test.File != "" && !files[test.File]
	})
}

// heardIn reports whether a result has a word about every file that is known to hold tests, and about one at least.
func (s scope) heardIn(result checkout.Result) bool {
	heard := suite.Set(suite.Heard(result.Report))
	if heard[""] {
		return true
	}
	return slices.ContainsFunc(s.files, func(file string) bool { return heard[file] }) &&
		!slices.ContainsFunc(s.listed, func(file string) bool { return !heard[file] })
}

// isNamed reports whether a runner's name for a test holds this name from its file, as a word of its own.
func isNamed(test lang.TestResult, written string) bool {
	name := strings.TrimPrefix(test.Name, test.File)
	for at := 0; at <= len(name); at++ {
		next := strings.Index(name[at:], written)
		if next < 0 {
			break
		}
		at += next
		before, after := name[:at], name[at+len(written):]
		if (before == "" || strings.ContainsAny(before[len(before)-1:], ": /.")) && (after == "" || strings.ContainsAny(after[:1], " /[(")) {
			return true
		}
	}
	return false
}

// among picks the tests that have one of these written names.
func among(tests []lang.TestResult, written []string) []lang.TestResult {
	return slices.DeleteFunc(slices.Clone(tests), func(test lang.TestResult) bool {
		return !slices.ContainsFunc(written, func(name string) bool { return isNamed(test, name) })
	})
}

// scopeOfTests is the files that hold these tests, or everything if one has none.
func scopeOfTests(tests []lang.TestResult) (s scope) {
	for _, test := range tests {
		if test.File == "" {
			return scope{}
		}
		s.files = append(s.files, test.File)
	}
	return s.with(scope{})
}
