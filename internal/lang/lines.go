package lang

import (
	"regexp"
	"strings"
	"sync"

	"makegood/internal/text"
)

// linePatterns are regular expressions for one line of a test or of source.
type linePatterns struct {
	Skip      string // skips a test, or expects it to fail
	BailOut   string // ends a test early, or takes it out of the build
	Muffle    string // can do so too, but mostly does not
	Import    string
	Define    string // defines a name that a later definition silently replaces
	Open      string // opens a test, a group of tests or a helper
	Test      string // shows that a file still has a test
	CutsShort string // in source: ends the test run, or skips the test that calls it
}

// Each pattern is that of every language at once, since a test of one language often holds text of another.
var (
	SkipMarker   = inAnyLanguage(func(p linePatterns) string { return p.Skip })
	BailsOut     = inAnyLanguage(func(p linePatterns) string { return p.BailOut })
	Muffler      = inAnyLanguage(func(p linePatterns) string { return p.Muffle })
	ImportLine   = inAnyLanguage(func(p linePatterns) string { return p.Import })
	Definition   = inAnyLanguage(func(p linePatterns) string { return p.Define })
	OpensTest    = inAnyLanguage(func(p linePatterns) string { return p.Open })
	MentionsTest = inAnyLanguage(func(p linePatterns) string { return p.Test })
	CutsShort    = inAnyLanguage(func(p linePatterns) string { return p.CutsShort })
)

// EndsProcess matches source that may end the process that runs it.
var EndsProcess = text.Pattern(`(?i)(?:\b|_)(?:exit|reallyExit|quit|halt|SystemExit)\b`)

func inAnyLanguage(field func(linePatterns) string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		var choices []string
		for _, l := range languages {
			if pattern := field(l.Lines); pattern != "" {
				choices = append(choices, "(?:"+pattern+")")
			}
		}
		return regexp.MustCompile(strings.Join(choices, "|"))
	})
}
