package testfirst

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

// testsReallyRan breaks the changed tests on purpose. A step leaves this to the gate on the whole range.
func (p *prover) testsReallyRan(ctx context.Context) error {
	if !p.needsProof() || p.job.Step != nil {
		return nil
	}
	evidence, err := p.breakOnPurpose(ctx, p.head, p.newTests(nil, p.head))
	if evidence.Claim == "" {
		return err
	}
	return p.settle(evidence, err, job.Say(job.Fail, "the tests pass even when they are broken on purpose, so they do not really run").
		Then("Make the test command reach them: look for a skip, an early exit, a narrowed test target or a file that the runner does not collect"))
}

// breakOnPurpose shows that tests run in s. The evidence has no claim if none of them can be broken.
func (p *prover) breakOnPurpose(ctx context.Context, s state, tests []part) (evidence job.Evidence, err error) {
	edits, err := p.edits(ctx, nil, s, slices.DeleteFunc(slices.Clone(tests), func(test part) bool {
		return !p.get(s, test).IsRegular() || project.IsRunnerSetting(test.path)
	}))
	if err != nil {
		return evidence, err
	}
	sources, err := p.edits(ctx, nil, s, p.differing(nil, s, is(project.Source)))
	if err != nil {
		return evidence, err
	}
	exits := slices.ContainsFunc(sources, func(e edit) bool { return slices.ContainsFunc(e.added, endsProcess().MatchString) })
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
		if broken := failInside(e.path, e.new, e.old); broken != e.new {
			fresh[e.part] = broken
		}
		if broken := failInside(e.path, e.new, ""); broken != e.new {
			all[e.part], known[path.Ext(e.path)] = broken, true
		}
	}
	for _, e := range edits {
		// Beside tests that can be broken from inside, a file of their language is a helper.
		if !known[path.Ext(e.path)] {
			if files[e.part] = garble(e.new); sourceExits {
				files[e.part] = failAtEnd(e.path, e.new)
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
	cases, _ := casesIn(e.path, e.new)
	return len(cases) > 0 && failInside(e.path, e.new, e.old) == e.new && !e.onlyImports()
}

// failInside makes each test of a file fail, except those that old has word for word.
func failInside(file, source, old string) string {
	cases, lang := casesIn(file, source)
	for _, c := range slices.Backward(cases) {
		if !strings.Contains(old, c.whole) {
			source = source[:c.body] + lang.doom(source[c.opening:c.body], source[c.body:c.end]) + source[c.end:]
		}
	}
	return source
}

var (
	endsProcess = text.Pattern(`(?i)(?:\b|_)(?:exit|reallyExit|quit|halt|SystemExit)\b`)
	// A script that can end well before its last line.
	endsItself = text.Pattern(`(?m)(?:\b_?exit\b *(?:$|[^ 1-9(]|\([^1-9])|^exec |^return\b|\bmain\(|shunit|done_testing|test_done|^\w+_(?:end|finish|summary|report)\b|^(?:finish|summary|report)\b)`)
	cMain      = text.Pattern(`\bint\s+main\s*\(\s*(?:void)?\s*\)`)
)

// failAtEnd makes a test that is a plain script fail after its last line, which code that ends the process would prevent.
func failAtEnd(file, source string) string {
	last := map[string]string{".sh": "exit 1", ".bash": "exit 1", ".py": "raise SystemExit(1)", ".rb": "exit 1",
		".js": "process.exit(1);", ".mjs": "process.exit(1);", ".cjs": "process.exit(1);"}[path.Ext(file)]
	switch {
	case path.Ext(file) == ".c" && cMain().MatchString(source) && !endsProcess().MatchString(source):
		return cMain().ReplaceAllString(source, "static int doomed(void)") + "\nint main(void) { doomed(); return 1; }\n"
	case last != "" && !endsItself().MatchString(source):
		return source + "\n" + last + "\n"
	}
	return garble(source)
}

// garble makes a file fail in any language: a shell obeys the first line, and nothing parses the second.
func garble(source string) string {
	const nonsense = "exit 1\n)( broken on purpose\n"
	shebang := ""
	if first, rest, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") {
		shebang, source = first+"\n", rest
	}
	return shebang + nonsense + source + "\n" + nonsense
}
