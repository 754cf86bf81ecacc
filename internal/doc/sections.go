package doc

import (
	"slices"
	"strings"
)

// Sections returns the named sections of a reply verbatim, headings included, in the order asked.
// A heading may go on after its name, as "Verdict: PASS" does. Missing sections are left out.
func Sections(markdown string, titles ...string) string {
	p, err := readPage("the reply", []byte(markdown))
	if err != nil {
		return markdown // too much is better than nothing
	}
	var found []span
	for _, title := range titles {
		s, ok := p.replySection(plainName(title))
		if ok && !slices.ContainsFunc(found, func(had span) bool { return had.start <= s.start && s.end <= had.end }) {
			found = append(found, s)
		}
	}
	var parts []string
	for _, s := range found {
		parts = append(parts, p.text(s))
	}
	return strings.Join(parts, "\n\n")
}

// replySection prefers a heading with just that name, then one that goes on, then a bold line that stands for one.
func (p *page) replySection(name string) (span, bool) {
	label := func(title string) string {
		return plainName(separator().Split(strings.ReplaceAll(title, "*", ""), 2)[0])
	}
	at := slices.IndexFunc(p.headings, func(h heading) bool { return h.name == name })
	if at < 0 {
		at = slices.IndexFunc(p.headings, func(h heading) bool { return label(h.title) == name })
	}
	if at >= 0 {
		return span{p.headings[at].line, p.endOf(at)}, true
	}
	for start, line := range p.lines {
		if p.prose[start] && strings.HasPrefix(line, "**") && label(line) == name {
			end := start + 1
			for end < len(p.lines) && (!p.prose[end] || !boldLabel().MatchString(p.lines[end]) && !strings.HasPrefix(p.lines[end], "#")) {
				end++
			}
			return span{start, end}, true
		}
	}
	return span{}, false
}
