package lang

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

var (
	makefileNames = strings.Fields(`GNUmakefile makefile Makefile`)

	makeRule     = text.Pattern(`(?m)^((?:[\w./-]+[ \t]*)+)::?(?:([^=\n].*))?\n((?:\t.*\n|#.*\n)*)`)
	makeVariable = text.Pattern(`(?m)^(?:export +)?(\w+) *[:?+]?= *(.*)`)
	makeRecurses = text.Pattern(`\bmake((?: +[\w-]+)+)`)
)

func (r Root) makefile() string { return text.Decode(r.Files[r.first(makefileNames...)]) }

// testRecipe gives the lines that `make test` runs, with plain variables filled in. Found says whether there is such a target.
func (r Root) testRecipe() (recipe string, found bool) {
	makefile := strings.ReplaceAll(r.makefile(), "\\\n", " ") + "\n"
	if !strings.Contains(makefile, "test") {
		return "", false
	}
	values := []string{"$(MAKE)", "make"}
	for _, variable := range makeVariable().FindAllStringSubmatch(makefile, -1) {
		values = append(values, "$("+variable[1]+")", variable[2], "${"+variable[1]+"}", variable[2])
	}
	fill, rules := strings.NewReplacer(values...).Replace, makeRule().FindAllStringSubmatch(makefile, -1)
	seen := map[string]bool{}
	for targets := []string{"test"}; len(targets) > 0; targets = targets[1:] {
		if seen[targets[0]] {
			continue
		}
		seen[targets[0]] = true
		for _, rule := range rules {
			if !slices.Contains(strings.Fields(rule[1]), targets[0]) {
				continue
			}
			needs, _, _ := strings.Cut(rule[2], "#")
			needs, inline, _ := strings.Cut(needs, ";")
			lines := fill(fill(inline + "\n" + rule[3]))
			found, recipe = true, recipe+lines
			targets = append(targets, strings.Fields(fill(needs))...)
			for _, again := range makeRecurses().FindAllStringSubmatch(lines, -1) {
				targets = append(targets, strings.Fields(again[1])...)
			}
		}
	}
	return recipe, found
}

func (r Root) makesTests() bool {
	_, found := r.testRecipe()
	return found
}

var (
	// Flags and loops with which a runner reaches more tests than by default.
	widens = text.Pattern(`\s-?-(?:tags|features|all-features|include-ignored|doctest-\w+|C)\b|\b(?:for \w+ in|cd|xargs) `)
	// A line that starts a runner, or a program of the project's that is named for tests.
	runsTests = text.Pattern(`(?i)\b(?:(?:go|cargo|npm|pnpm|yarn|bun)(?: run)? test|pytest|unittest|ctest|bats|prove|jest|vitest|mocha)\b|` +
		`(?:^\s*[@-]?|[;&] *)(?:(?:(?:ba)?sh|python3?|node) +|\./)\S*test`)
	// What a fresh checkout on any machine cannot count on.
	needsMore = text.Pattern(`\b(?:docker|podman|sudo|kubectl|curl|wget|tox|nox|(?:go|pip3?) install)\b`)
)

// withMake lets the project's own `make test` run where nothing else has tests, or where it runs tests that the
// languages' commands do not. It takes the place of each command whose tests it runs as well.
func (r Root) withMake(stacks []Stack) []Stack {
	recipe, found := r.testRecipe()
	if !found {
		return stacks
	}
	if HasTests(stacks) && (needsMore().MatchString(recipe) || !addsTests(recipe, stacks)) {
		return stacks
	}
	for i, s := range stacks {
		if s.runsAll != nil && slices.ContainsFunc(strings.Split(recipe, "\n"), s.runsAll) {
			stacks[i].Test = Tool{}
		}
	}
	return append(stacks, Stack{Marker: r.first(makefileNames...), Test: Tool{Line: "make test"}})
}

func addsTests(recipe string, stacks []Stack) bool {
	for line := range strings.Lines(recipe) {
		detected := slices.ContainsFunc(stacks, func(s Stack) bool { return s.runner != nil && s.runner().MatchString(line) })
		if detected && widens().MatchString(line) || !detected && runsTests().MatchString(line) {
			return true
		}
	}
	return false
}
