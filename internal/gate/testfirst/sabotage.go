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

// testsReallyRan stands in for names: it breaks the changed tests on purpose. A step leaves this to the gate on the whole range.
func (p *prover) testsReallyRan(ctx context.Context) error {
	if !p.needsProof() || p.job.Step != nil || len(p.turned) > 0 {
		return nil
	}
	ranges := [][2]state{{nil, p.head}}
	// One test that runs would cover for another that the code cuts short, so such code has each cycle tried alone.
	cuts, err := p.sourceAdds(ctx, p.head, lang.CutsShort())
	if err != nil {
		return err
	}
	if proving := p.proving(); cuts && len(proving) > 1 {
		for _, c := range proving {
			ranges = append(ranges, [2]state{p.before(*c.red), p.of[c.red.Commit]})
		}
	}
	unrun := job.Say(job.Fail, "the tests pass even when they are broken on purpose, so they do not really run").Then("%s", makeThemRun)
	for _, ends := range ranges {
		evidence, err := p.breakOnPurpose(ctx, ends[0], p.head, p.newTests(ends[0], ends[1]))
		if evidence.Claim == "" && err == nil {
			continue
		}
		if err := p.settle(evidence, err, unrun); err != nil {
			p.passedUnexpectedly = false // they failed on the red commit, so the command does reach them
			return err
		}
	}
	return nil
}

func (p *prover) sourceAdds(ctx context.Context, s state, pattern *regexp.Regexp) (bool, error) {
	edits, err := p.edits(ctx, nil, s, p.code(nil, s))
	return slices.ContainsFunc(edits, func(e edit) bool { return slices.ContainsFunc(e.added, pattern.MatchString) }), err
}

// breakOnPurpose shows that tests run in s, above all those that are new since old.
// The evidence has no claim if none of them can be broken.
func (p *prover) breakOnPurpose(ctx context.Context, old, s state, tests []part) (job.Evidence, error) {
	edits, err := p.edits(ctx, old, s, slices.DeleteFunc(slices.Clone(tests), func(test part) bool {
		return !p.get(s, test).IsRegular() || project.IsRunnerSetting(test.path)
	}))
	if err != nil || len(edits) == 0 {
		return job.Evidence{}, err
	}
	exits, err := p.sourceAdds(ctx, s, lang.EndsProcess())
	if err != nil {
		return job.Evidence{}, err
	}
	var seen failure
	for _, texts := range sabotages(edits, exits) {
		parts := slices.SortedFunc(maps.Keys(texts), byName)
		if len(parts) == 0 || seen.Holds {
			continue
		}
		broken := state{}
		for _, test := range parts {
			broken[test] = content{git.Entry{Mode: p.get(s, test).Mode}, texts[test]}
		}
		broken = p.with(s, broken, parts)
		about, err := p.scopeOf(ctx, s, broken)
		if err != nil {
			return job.Evidence{}, err
		}
		if seen, err = p.expectFailure(ctx, "the tests fail once "+names(parts)+" is broken on purpose", broken, about); err != nil {
			return seen.Evidence, err
		}
	}
	return seen.Evidence, nil
}

// sabotages gives the broken files to try, the most telling first. A failure at the end of a new
// test shows that this test ran to its end; a file that does not parse shows only that it was read.
func sabotages(edits []edit, sourceExits bool) []map[part]string {
	fresh := map[part]string{}
	all := map[part]string{}
	files := map[part]string{}
	known := map[string]bool{}
	for _, e := range edits {
		if e.opaque {
			continue
		}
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
			files[e.part] = lang.Garble(e.new)
			if sourceExits {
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
