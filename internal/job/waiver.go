package job

import (
	"cmp"
	"strings"

	"makegood/internal/git"
	"makegood/internal/text"
)

// A long reason goes on in lines that start with one space.
const folded = `(?:\n \S.*)*`

var (
	changeLine = text.Pattern(`(?im)^[ \t]*Test-Change:[ \t]*(\S.*` + folded + `)$`)
	skipLine   = text.Pattern(`(?im)^[ \t]*(?:Test[-_]First:[ \t]*skipped\b|TEST_FIRST_SKIPPED:)` +
		`[ \t,:;—–-]*([^\s,:;—–-].*` + folded + `)$`)
)

// Declared lists the exceptions that a commit's message claims, and those that its builder spoke.
func Declared(commit git.Commit, spoken []Waiver) (found []Exception) {
	add := func(kind ExceptionKind, why string) {
		why = text.Line(why, 500)
		if !strings.HasSuffix(why, "<why>") { // our own advice, quoted
			found = append(found, Exception{Kind: kind, Commit: commit.Commit, Why: why})
		}
	}
	for _, match := range changeLine().FindAllStringSubmatch(commit.Message, -1) {
		add(TestChanged, match[1])
	}
	for _, match := range skipLine().FindAllStringSubmatch(commit.Message, -1) {
		add(TestSkipped, match[1])
	}
	for _, waiver := range spoken {
		if waiver.Commit == commit.Commit {
			add(TestSkipped, cmp.Or(waiver.Why, "no reason given"))
		}
	}
	return found
}
