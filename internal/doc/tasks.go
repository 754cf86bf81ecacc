package doc

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

var (
	taskHeading = text.Pattern(`(?i)^[^\pL\d]*(?:\[x\]\s*)?(task|iteration|step)\s+#?\d`)
	checkbox    = text.Pattern(`^\s*(?:[-*+]|\d+[.)])\s+\[([ xX~/-])\]\*?\s+([*_]*(?:(\d+(?:\.\d+)*)\b|Step \d))?`)
	notWork     = text.Pattern(`^(?:prerequisites|preconditions|constitution check|progress tracking|open questions|out of scope|non-goals)$` +
		`|(?:review|validation|acceptance) checklist$`)
	tickedTitle = text.Pattern(`(?i)^[*_]*\[x\]`)
)

// box is a checkbox line, with the number that it starts with, if any.
type box struct {
	ticked, labelled bool
	number           string
}

func (p *page) box(line int) (b box, ok bool) {
	match := checkbox().FindStringSubmatch(p.lines[line])
	if match == nil {
		return b, false
	}
	return box{strings.EqualFold(match[1], "x"), match[2] != "", match[3]}, true
}

// allTicked also heeds a labelled box inside a code fence: plans often nest fences wrongly, and so hide real work.
func (p *page) allTicked(s span) (ticked bool) {
	for line := s.start; line < s.end; line++ {
		if b, ok := p.box(line); ok && (p.prose[line] || p.code[line] && b.labelled) {
			if !b.ticked {
				return false
			}
			ticked = true
		}
	}
	return ticked
}

// taskHeadings reads the outermost headings such as "Task 2: Parse".
func (p *page) taskHeadings() (steps []Step) {
	end := 0
	for i, h := range p.headings {
		wholePage := i == 0 && h.level == 1 && p.endOf(i) == len(p.lines)
		if h.line >= end && !wholePage && taskHeading().MatchString(h.title) {
			end = p.endOf(i)
			task := span{h.line, end}
			words := withoutRule(strings.TrimLeft(p.text(task), "# "))
			done := p.allTicked(task) || tickedTitle().MatchString(h.title)
			steps = append(steps, Step{ID: len(steps) + 1, Text: words, Done: done})
		}
	}
	return steps
}

func withoutRule(words string) string { return strings.TrimSpace(strings.TrimSuffix(words, "\n---")) }

// checkboxes makes a step of each box, except that "2." is only the title of "2.1" and "2.2".
func (p *page) checkboxes() (steps []Step) {
	var boxes []item
	var collect func([]item)
	collect = func(items []item) {
		for _, it := range items {
			b, ok := p.box(it.line)
			if ok {
				boxes = append(boxes, it)
			}
			if !ok || slices.ContainsFunc(it.children, func(child item) bool { return p.isSubtask(child, b) }) {
				collect(it.children)
			}
		}
	}
	section, _ := p.section(stepsTopic...)
	collect(p.itemsIn(section))
	if len(boxes) == 0 && len(p.itemsIn(section)) > 0 {
		return nil // the steps are a plain list, so the boxes are about something else
	}
	boxes = nil
	collect(slices.DeleteFunc(slices.Clone(p.items), func(it item) bool { return notWork().MatchString(p.headingAbove(it.line).name) }))
	for i, it := range boxes {
		if b, _ := p.box(it.line); i+1 == len(boxes) || !p.isSubtask(boxes[i+1], b) {
			words := p.text(span{it.line, it.end})
			steps = append(steps, Step{len(steps) + 1, boxMarker().ReplaceAllString(words, ""), p.allTicked(span{it.line, it.end})})
		}
	}
	return steps
}

var boxMarker = text.Pattern(`^\S+\s+\[.\]\*?\s+`)

func (p *page) isSubtask(it item, of box) bool {
	b, _ := p.box(it.line)
	return of.number != "" && strings.HasPrefix(b.number, of.number+".")
}

// fileSteps reads a plan that is only a numbered list of files to change.
func (p *page) fileSteps() []Step {
	section, _ := p.section(fileHeadings().MatchString)
	var starts []int
	for _, it := range p.itemsIn(section) {
		if it.ordered {
			starts = append(starts, it.line)
		}
	}
	return p.stepsAt(starts, section)
}

const (
	pathWithFolder = `(?:^|[\s\x60(])((?:[\w.@-]+/)+[\w.-]*\.[a-zA-Z]\w*)`
	nameAfterVerb  = `(?:Create|Initialize|Update) \x60?([\w-]*\.[\w.-]*[a-z])(?:[\s\x60,]|\.?$)`
)

var (
	fileAction   = text.Pattern(`(?i)^[*_]*(?:create|modify|delete|test)[*_]*:[*_]*\s+`)
	pathInProse  = text.Pattern(pathWithFolder + `|` + nameAfterVerb)
	numberedTask = text.Pattern(`^[*_]*T\d{3}`)
)

// plannedFiles reads sections such as "Files to Create", and items such as "Modify: `a.go`" anywhere.
func (p *page) plannedFiles([]Step) (files []string) {
	var entries []entry
	end := 0
	for i, h := range p.headings {
		if h.line >= end && fileHeadings().MatchString(h.name) {
			end = p.endOf(i)
			entries = append(entries, p.listedIn(span{h.body, end})...)
		}
	}
	for _, it := range p.items {
		if words := p.itemText(it); fileAction().MatchString(words) {
			entries = appendEntry(entries, it.line, fileAction().ReplaceAllString(words, ""))
		}
	}
	for _, e := range entries {
		files = append(files, e.paths...)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return strings.Contains(file, "/.../") || !fileName().MatchString(strings.ReplaceAll(file, " ", ""))
	})
}

// filesInTasks reads tasks such as "T004 Add the logger in src/log.ts", whose convention is to spell out each path.
func (*page) filesInTasks(steps []Step) (files []string) {
	for _, step := range steps {
		if numberedTask().MatchString(step.Text) {
			for _, match := range pathInProse().FindAllStringSubmatch(step.Text, -1) {
				files = append(files, strings.TrimPrefix(match[1]+match[2], "./"))
			}
		}
	}
	return files
}
