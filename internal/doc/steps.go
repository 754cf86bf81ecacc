package doc

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

var stepsTopic = topic{
	matching(`^(?:sequencing|implementation (?:plan|steps))\b`),
	named("steps", "implementation order", "implementation sequence", "build order", "step by step plan", "tasks"),
	named("plan", "implementation"),
}

// Markdown does not know "Step 2:", "2b.", "(2)" or "**3.**" as list markers; people do.
const (
	wordLabel   = `(?i:step)\s+\d{1,3}[a-z]?(?:[.:)]|\*\*:|\s*[—–-])(?:\*\*)?\s+`
	numberLabel = `\(?\d{1,3}[a-z]?\\?[.)](?:\*\*)?(?:\s+|([\p{Lu}\x60]))`
)

var (
	stepLabel   = text.Pattern(`^(?:\*\*)?(?:` + wordLabel + `|` + numberLabel + `)`)
	stepHeading = text.Pattern(`(?i)^[*_]*(?:step|phase|task)?\s*\d`)
	namedStep   = text.Pattern(`(?i)^\**step\b`)
)

func (p *page) steps() []Step {
	section, _ := p.section(stepsTopic...)
	return p.stepsAt(p.stepStarts(section), section)
}

func (p *page) stepsAt(starts []int, section span) []Step {
	steps := []Step{}
	for i, start := range starts {
		end := section.end
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		words := strings.TrimLeft(p.text(span{start, end}), "# ")
		if label := stepLabel().FindStringSubmatch(words); label != nil {
			words = label[1] + words[len(label[0]):]
		}
		steps = append(steps, Step{ID: i + 1, Text: withoutRule(words[len(listMarker().FindString(words)):])})
	}
	return steps
}

// stepStarts takes the first way of listing steps that the section uses. A plan in prose is one step.
func (p *page) stepStarts(section span) []int {
	var numberedHeadings, headings, labelled, numbered, rows, bullets []int
	for _, h := range p.headings {
		if h.line < section.start || h.line >= section.end {
			continue
		}
		if stepHeading().MatchString(h.title) && (numberedHeadings == nil || h.level == p.headingAbove(numberedHeadings[0]).level) {
			numberedHeadings = append(numberedHeadings, h.line)
		}
		if headings == nil || h.level <= p.headingAbove(headings[0]).level {
			headings = append(headings, h.line)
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
			if namedStep().MatchString(p.lines[line]) {
				labelled = append(labelled, line)
			}
		}
	}
	slices.Sort(numbered)
	if labelled != nil && labelled[0] != numbered[0] {
		labelled = nil // remarks on the list above
	}
	if len(headings) < 2 || bullets != nil && bullets[0] < headings[0] {
		headings = nil
	}
	for _, r := range p.tableRows(section) {
		if stepHeading().MatchString(r.cells[0]) {
			rows = append(rows, r.line)
		}
	}
	for _, starts := range [][]int{numberedHeadings, labelled, p.outermost(slices.Compact(numbered)), rows, headings, bullets} {
		if len(starts) > 0 {
			return starts
		}
	}
	if p.text(section) != "" {
		return []int{section.start}
	}
	return nil
}

// outermost drops items that are indented under the first, though by less than Markdown asks for.
func (p *page) outermost(starts []int) []int {
	indent := func(line int) int { return len(p.lines[line]) - len(strings.TrimLeft(p.lines[line], " ")) }
	if len(starts) == 0 {
		return nil
	}
	most := indent(starts[0]) + 1
	return slices.DeleteFunc(starts, func(line int) bool { return indent(line) > most })
}
