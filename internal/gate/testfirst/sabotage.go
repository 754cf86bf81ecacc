package testfirst

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
)

// testsReallyRan breaks the changed tests on purpose. A step leaves this to the gate on the whole range.
func (p *prover) testsReallyRan(ctx context.Context) error {
	if !p.needsProof() || p.job.Step != nil {
		return nil
	}
	ranges := [][2]state{{nil, p.head}}
	// One test that runs would cover for another that the code cuts short, so such code has each cycle tried alone.
	proving := p.proving()
	cuts, err := p.sourceAdds(ctx, p.head, lang.CutsShort())
	if cuts && len(proving) > 1 {
		for _, c := range proving {
			ranges = append(ranges, [2]state{p.before(*c.red), p.of[c.red.Commit]})
		}
	}
	for i := 0; i < len(ranges) && err == nil; i++ {
		var evidence job.Evidence
		if evidence, err = p.breakOnPurpose(ctx, ranges[i][0], p.head, p.newTests(ranges[i][0], ranges[i][1])); evidence.Claim != "" {
			err = p.settle(evidence, err, job.Say(job.Fail, "the tests pass even when they are broken on purpose, so they do not really run").
				Then("Make the test command reach them: look for a skip, an early exit, a narrowed test target or a file that the runner does not collect"))
		}
	}
	return err
}

func (p *prover) sourceAdds(ctx context.Context, s state, pattern *regexp.Regexp) (bool, error) {
	code := slices.DeleteFunc(p.differing(nil, s, is(project.Source)), func(file part) bool {
		return !slices.Contains(lang.AllFiles().Endings, path.Ext(file.path))
	})
	edits, err := p.edits(ctx, nil, s, code)
	return slices.ContainsFunc(edits, func(e edit) bool { return slices.ContainsFunc(e.added, pattern.MatchString) }), err
}

// breakOnPurpose shows that tests run in s, above all those that are new since old. The evidence has no claim if none of them can be broken.
func (p *prover) breakOnPurpose(ctx context.Context, old, s state, tests []part) (evidence job.Evidence, err error) {
	edits, err := p.edits(ctx, old, s, slices.DeleteFunc(slices.Clone(tests), func(test part) bool {
		return !p.get(s, test).IsRegular() || project.IsRunnerSetting(test.path)
	}))
	if err != nil {
		return evidence, err
	}
	exits, err := p.sourceAdds(ctx, s, lang.EndsProcess())
	for _, texts := range sabotages(edits, exits) {
		broken, parts := state{}, slices.SortedFunc(maps.Keys(texts), byName)
		for _, test := range parts {
			broken[test] = content{git.Entry{Mode: p.get(s, test).Mode}, texts[test]}
		}
		if len(parts) > 0 && err == nil && !evidence.Holds {
			evidence, _, err = p.observe(ctx, "the tests fail once "+names(parts)+" is broken on purpose", p.with(s, broken, parts), fails)
		}
	}
	return evidence, err
}

// sabotages gives the broken files to try, the most telling first. A failure at the end of a new
// test shows that this test ran to its end; a file that does not parse shows only that it was read.
func sabotages(edits []edit, sourceExits bool) []map[part]string {
	fresh, all, files, known := map[part]string{}, map[part]string{}, map[part]string{}, map[string]bool{}
	for _, e := range edits {
		if broken := lang.FailInside(e.path, e.new, e.old); broken != e.new {
			fresh[e.part] = broken
		}
		if broken := lang.FailInside(e.path, e.new, ""); broken != e.new {
			all[e.part], known[path.Ext(e.path)] = broken, true
		}
	}
	for _, e := range edits {
		// Beside tests that can be broken from inside, a file of their language is a helper.
		if !known[path.Ext(e.path)] {
			if files[e.part] = lang.Garble(e.new); sourceExits {
				files[e.part] = lang.FailAtEnd(e.path, e.new)
			}
		}
	}
	if len(fresh) > 0 && !slices.ContainsFunc(edits, edit.changesTables) {
		return []map[part]string{fresh, files}
	}
	return []map[part]string{all, files}
}

// changesTables reports whether an old file changed and none of its tests did, as when a row is added to a table of cases.
func (e edit) changesTables() bool {
	cases := lang.Cases(e.path, e.new)
	return len(cases) > 0 && lang.FailInside(e.path, e.new, e.old) == e.new && !e.onlyImports()
}
