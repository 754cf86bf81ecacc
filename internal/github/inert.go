package github

import (
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

var (
	mention   = text.Pattern(`@(\w)`)
	reference = text.Pattern(`(?i)(#|gh-|/issues/|/pull/)(\d)`)
)

// defuse breaks mentions, issue references and the proof's own marks with a zero-width space.
// Code blocks get it too: a squash merge can make the body a commit message, which has none.
func defuse(markdown string) string {
	markdown = strings.ReplaceAll(markdown, "<!-- makegood:", "<!--\u200b makegood:")
	return reference().ReplaceAllString(mention().ReplaceAllString(markdown, "@\u200b$1"), "$1\u200b$2")
}

func (d dossier) hide(words string) string {
	return string(d.secrets.Hide([]byte(text.Plain(words))))
}

// shown is a copy of the job that is fit to be seen. Secrets must go before
// Markdown escapes or a cut make them impossible to recognise.
func (d dossier) shown(j *job.Job, longestQuote int) *job.Job {
	hide := func(fields ...*string) {
		for _, field := range fields {
			*field = d.hide(*field)
		}
	}
	quote := func(field *string) { *field = text.Clip(d.hide(*field), longestQuote) }
	copied := &job.Job{Document: j.Document, Place: j.Place}
	hide(&copied.Title)
	for stage, original := range j.Verdicts {
		v := original.Copy()
		hide(&v.Reason, &v.Next)
		v.Notes = edited(v.Notes, func(note *string) { hide(note) })
		v.Findings = edited(v.Findings, func(f *job.Finding) { hide(&f.Summary, &f.Region) })
		v.Coverage = edited(v.Coverage, func(c *job.Coverage) { hide(&c.Requirement, &c.Evidence) })
		v.Exceptions = edited(v.Exceptions, func(e *job.Exception) {
			hide(&e.Why)
			quote(&e.Diff)
		})
		v.Evidence = edited(v.Evidence, func(e *job.Evidence) {
			hide(&e.Claim, &e.Command, &e.Source)
			quote(&e.Output)
			quote(&e.Diff)
		})
		copied.Add(stage, v)
	}
	return copied
}

func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
