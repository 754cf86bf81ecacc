package doc

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

func stepsHeading(name string) bool {
	return strings.HasPrefix(name, "sequencing") || named("implementation plan", "implementation steps", "steps", "plan")(name)
}

var (
	// Markdown does not know "2b." or "**3.**" as list markers; people do.
	stepLabel   = text.Pattern(`^(?:\*\*)?(?:(?i:step)\s+\d{1,3}[a-z]?[.:)]|\d{1,3}[a-z]?[.)])(?:\*\*)?\s+`)
	stepHeading = text.Pattern(`(?i)^[*_]*(?:step|phase|task)?\s*\d`)
)

// steps prefers numbered headings, then numbered items, then bullets. A plan in prose is one step.
func (p *page) steps() []Step {
	section, _ := p.section(stepsHeading)
	return p.stepsAt(p.stepStarts(section), section)
}

func (p *page) stepsAt(starts []int, section span) []Step {
	steps := []Step{}
	for i, start := range starts {
		end := section.end
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		words := stepLabel().ReplaceAllString(strings.TrimLeft(p.text(span{start, end}), "# "), "")
		steps = append(steps, Step{ID: i + 1, Text: listMarker().ReplaceAllString(words, "")})
	}
	return steps
}

func (p *page) stepStarts(section span) []int {
	var headings, numbered, bullets []int
	level := 0
	for _, h := range p.headings {
		if h.line >= section.start && h.line < section.end && stepHeading().MatchString(h.title) && (level == 0 || h.level == level) {
			headings, level = append(headings, h.line), h.level
		}
	}
	for _, it := range p.itemsIn(section) {
		if it.ordered {
			numbered = append(numbered, it.line)
		} else {
			bullets = append(bullets, it.line)
		}
	}
	for line := section.start; line < section.end; line++ {
		if p.prose[line] && stepLabel().MatchString(p.lines[line]) {
			numbered = append(numbered, line)
		}
	}
	slices.Sort(numbered)
	for _, starts := range [][]int{headings, slices.Compact(numbered), bullets} {
		if len(starts) > 0 {
			return starts
		}
	}
	if p.text(section) != "" {
		return []int{section.start}
	}
	return nil
}
