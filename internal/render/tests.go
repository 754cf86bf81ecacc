package render

import (
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

// testGroup is the tests of which one thing is true.
type testGroup struct {
	label string
	names []string
	count int
}

func testGroups(p job.Proof) []testGroup {
	var turned []string
	for _, test := range p.TurnedGreen {
		turned = append(turned, test.Name)
	}
	return slices.DeleteFunc([]testGroup{
		{"Failing", p.Failing, len(p.Failing)},
		{"From red to green", turned, len(turned)},
		{"Stayed green", nil, p.StayedGreen},
		{"Failing on the base too", p.OldFailures, len(p.OldFailures)},
		{"Flaky", p.FlakyTests, len(p.FlakyTests)},
	}, func(g testGroup) bool { return g.count == 0 })
}

func (g testGroup) describe(quote func(string) string) string {
	const shown = 20
	if len(g.names) == 0 {
		return g.label + ": " + text.Count(g.count, "test")
	}
	var names []string
	for _, name := range g.names[:min(g.count, shown)] {
		names = append(names, quote(text.Line(name, 160)))
	}
	line := g.label + ": " + strings.Join(names, ", ")
	switch {
	case g.count >= job.MostTests:
		return fmt.Sprintf("%s and at least %d more", line, g.count-shown)
	case g.count > shown:
		return fmt.Sprintf("%s and %d more", line, g.count-shown)
	}
	return line
}
