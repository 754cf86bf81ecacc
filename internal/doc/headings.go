package doc

import (
	"slices"
	"sort"
	"strings"

	"makegood/internal/text"
)

type heading struct {
	level, line, body int    // body is the first line under it
	title, name       string // the name is the title, plain and in lower case
}

var (
	hashes       = text.Pattern(`^\s*#+[\s\x{a0}]*|\s+#+\s*$`)
	sentence     = text.Pattern(`[.|]\s*$|:[*_]*\s+\S`)
	headingNoise = text.Pattern("^[^\\pL]*(?:[IVX]+\\.\\s)?|[*_`:]|\\(.*\\)|\\{.*\\}|\\s[—–]\\s.*|[^\\pL\\d)}]+$")
	boldLabel    = text.Pattern(`^(?:\*\*|__)[^*]+(?::(?:\*\*|__)|(?:\*\*|__)(?::|\s*$))`)
	loneLabel    = text.Pattern(`^(?:(?:\*\*|__)[\pL /]+:?(?:\*\*|__):?|\p{Lu}[\pL /]+:)\s*$`)
)

// addHeading passes over text that is a heading only because a rule follows it.
func (p *page) addHeading(level int, lines span) {
	title, body := p.shown(lines.start), lines.end
	if !strings.HasPrefix(strings.TrimSpace(p.lines[lines.start]), "#") {
		body++ // past the rule
		if level > 1 && (lines.end-lines.start > 1 || sentence().MatchString(title)) {
			return
		}
	}
	title = strings.TrimSpace(hashes().ReplaceAllString(title, ""))
	p.headings = append(p.headings, heading{level, lines.start, body, title, plainName(title)})
}

func plainName(title string) string {
	words := strings.ToLower(headingNoise().ReplaceAllString(text.Clip(title, 300), ""))
	return strings.Join(strings.Fields(strings.ReplaceAll(words, "-", " ")), " ")
}

// title is the first heading, if it is a top-level one or names a TDD.
func (p *page) title() (heading, bool) {
	if len(p.headings) == 0 || p.headings[0].level > 1 && !titlePrefix().MatchString(p.headings[0].title) {
		return heading{}, false
	}
	return p.headings[0], true
}

// topic is the names that a section goes by. The first are its own. The
// others could mean something else, and count only for a main section.
type topic []func(name string) bool

func named(names ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}

// section returns what is under the outermost heading with the best of the names.
func (p *page) section(names ...func(string) bool) (found span, ok bool) {
	title, titled := p.title()
	level := 7
	for _, accept := range names {
		for i, h := range p.headings {
			if h.level < level && (!titled || h != title) && accept(h.name) {
				level = h.level
				found, ok = span{h.body, p.endOf(i)}, true
			}
		}
		if ok {
			return found, true
		}
		level = 3 // the other names count only for a main section
	}
	return p.labelled(names[0])
}

// labelled finds a section under a line such as "**Touched files**" in place of a heading.
func (p *page) labelled(accept func(string) bool) (found span, ok bool) {
	for _, line := range p.labels {
		name := plainName(p.lines[line])
		if ok && line < found.end && namesSection(name) {
			found.end = line
		} else if !ok && strings.Contains(name, " ") && accept(name) {
			found, ok = span{line + 1, len(p.lines)}, true
			level := max(2, p.headingAbove(line).level)
			for _, next := range p.headings[p.headingAfter(line):] {
				if next.level <= level {
					found.end = min(found.end, next.line)
				}
			}
		}
	}
	return found, ok
}

func namesSection(name string) bool {
	topics := []topic{stepsTopic, verificationTopic, traceabilityTopic, touchedTopic, expectedTopic}
	return slices.ContainsFunc(topics, func(t topic) bool { return t[0](name) })
}

func (p *page) headingAfter(line int) int {
	return sort.Search(len(p.headings), func(i int) bool { return p.headings[i].line > line })
}

func (p *page) headingAbove(line int) heading {
	if next := p.headingAfter(line); next > 0 {
		return p.headings[next-1]
	}
	return heading{}
}

func (p *page) endOf(heading int) int {
	for _, next := range p.headings[heading+1:] {
		if next.level <= p.headings[heading].level {
			return next.line
		}
	}
	return len(p.lines)
}
