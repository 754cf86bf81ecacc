package suite

import (
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/text"
)

const longestName = 300

// Listed gives tests as a verdict holds them. If they are too many, one case stands for each test that has several.
func Listed(tests []lang.TestResult) (listed []job.Test) {
	seen := map[string]bool{}
	for _, test := range tests {
		if family := Family(test); len(tests) <= job.MostTests || !seen[family] {
			seen[family] = true
			listed = append(listed, job.Test{Name: text.Clip(test.Name, longestName), File: test.File})
		}
	}
	return job.Capped(listed)
}

func clipped(names []string) (short []string) {
	for _, name := range job.Capped(names) {
		short = append(short, text.Clip(name, longestName))
	}
	return short
}

// Family is a test's name without its parameters or subtest, which the code under test may supply.
func Family(test lang.TestResult) string {
	place, title, placed := strings.Cut(test.Name, "::")
	if !placed {
		place, title = "", test.Name
	}
	if cut := strings.IndexAny(title, "[/("); cut > 0 && !strings.Contains(strings.TrimSpace(title[:cut]), " ") {
		title = title[:cut]
	}
	return place + "::" + strings.TrimSpace(title)
}

// Names gives the first few tests for a reason, which is one line. The verdict lists the rest.
func Names(names []string) string { return list(names, 3) }

// MoreNames gives enough tests for someone to rule on.
func MoreNames(names []string) string { return list(names, 30) }

func list(names []string, most int) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, text.Line(name, 100))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// IsKnown reports whether `known-failures` covers a test: by its name or title, or by that of its file, group or subtest.
func (s *Suite) IsKnown(name string) bool {
	within := func(inner, outer string) bool {
		rest, found := strings.CutPrefix(inner, outer)
		return found && (rest == "" || slices.ContainsFunc([]string{"::", "/", "[", " > ", " ("}, func(mark string) bool {
			return strings.HasPrefix(rest, mark)
		}))
	}
	return slices.ContainsFunc(s.KnownFailures, func(known string) bool {
		for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "::") {
			if within(rest, known) || within(known, rest) {
				return true
			}
		}
		return false
	})
}
