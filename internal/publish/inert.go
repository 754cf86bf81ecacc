package publish

import (
	"strings"

	"makegood/internal/render"
	"makegood/internal/secret"
	"makegood/internal/text"
)

var (
	mention   = text.Pattern(`@(\w)`)
	reference = text.Pattern(`(?i)(#|gh-|/issues/|/pull/)(\d)`)
)

// Defuse breaks mentions, issue references and the proof's own marks with a zero-width space.
// Code blocks get it too: a squash merge can make the body a commit message, which has none.
func Defuse(markdown string) string {
	markdown = strings.ReplaceAll(markdown, "<!-- makegood:", "<!--\u200b makegood:")
	return reference().ReplaceAllString(mention().ReplaceAllString(markdown, "@\u200b$1"), "$1\u200b$2")
}

// Hide must come before Markdown escapes or a cut make a secret impossible to recognise.
func Hide(secrets secret.Set, words string) string { return secrets.HideText(text.Plain(words)) }

// shown is a copy of the change that holds no secret, and no output or diff longer than longestQuote.
func shown(change render.Change, secrets secret.Set, longestQuote int) render.Change {
	change = change.Redacted(func(words string) string { return Hide(secrets, words) })
	for _, v := range change.Verdicts {
		for i := range v.Exceptions {
			v.Exceptions[i].Diff = text.Clip(v.Exceptions[i].Diff, longestQuote)
		}
		for i, e := range v.Evidence {
			v.Evidence[i].Output = text.Clip(e.Output, longestQuote)
			v.Evidence[i].Diff = text.Clip(e.Diff, longestQuote)
		}
	}
	return change
}
