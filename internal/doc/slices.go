package doc

import (
	"bytes"
	"slices"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// Slice is the open tasks from First to Last, which one agent builds.
type Slice struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// More boxes than this are too much to lose to one halt.
const boxesInSlice = 12

// task is a step with its place in the plan.
type task struct {
	Step
	lines     span
	openBoxes []int
}

// tasksOf finds each step by its opening words.
func (p *page) tasksOf(steps []Step) (tasks []task) {
	from := 0
	for _, step := range steps {
		opening, _, _ := strings.Cut(step.Text, "\n")
		at := from
		for at < len(p.lines) && (!p.prose[at] || !strings.Contains(p.lines[at], opening)) {
			at++
		}
		t := task{Step: step, lines: span{from, from}}
		if at < len(p.lines) {
			t.lines = span{at, min(at+strings.Count(step.Text, "\n")+1, len(p.lines))}
			from = at + 1
		}
		for line := t.lines.start; line < t.lines.end; line++ {
			if b, isBox := p.box(line); isBox && !b.ticked && (p.prose[line] || b.labelled) {
				t.openBoxes = append(t.openBoxes, line)
			}
		}
		tasks = append(tasks, t)
	}
	return tasks
}

// Cut divides a plan's open tasks at its headings, into runs of about a dozen boxes at most.
func (d Document) Cut() []Slice {
	p, err := readPage(d.Path, []byte(d.Text))
	if err != nil {
		return nil
	}
	var cuts []Slice
	room := 0
	for _, phase := range p.phasesOf(d.Steps) {
		total := 0
		for _, t := range phase {
			total += t.size()
		}
		parts := (total + boxesInSlice - 1) / boxesInSlice
		if total > room { // it is not split just to fill up the slice before it
			room = 0
		}
		for _, t := range phase {
			if t.size() > room {
				cuts = append(cuts, Slice{First: t.ID})
				room = pick.If(parts > 1, (total+parts-1)/parts, boxesInSlice)
			}
			cuts[len(cuts)-1].Last = t.ID
			room -= t.size()
		}
	}
	return cuts
}

func (t task) size() int { return max(len(t.openBoxes), 1) }

// phasesOf groups the open tasks by the heading that they stand under.
func (p *page) phasesOf(steps []Step) (phases [][]task) {
	under := -1
	for _, t := range p.tasksOf(steps) {
		if t.Done {
			continue
		}
		if heading := p.headingAbove(t.lines.start).line; heading != under || phases == nil {
			phases, under = append(phases, nil), heading
		}
		phases[len(phases)-1] = append(phases[len(phases)-1], t)
	}
	return phases
}

var openBox = text.Pattern(`\[[ ~/-]\]`)

// Tick returns the saved plan with the boxes of its tasks ticked, and every other byte as it was.
func (d Document) Tick(raw []byte) []byte {
	p, err := readPage(d.Path, raw)
	lines := rawLine().FindAll(bytes.Clone(raw), -1)
	if err != nil || bytes.ContainsRune(raw, 0) { // in UTF-16 a line end is no single byte
		return raw
	}
	for _, t := range p.tasksOf(d.Steps) {
		for _, line := range slices.Concat(t.openBoxes, p.parentBox(t)) {
			if at := openBox().FindIndex(lines[line]); at != nil {
				lines[line][at[0]+1] = 'x'
			}
		}
	}
	return bytes.Join(lines, nil)
}

// parentBox is the box "2." that is only the title of "2.1" and "2.2", if there is one.
func (p *page) parentBox(t task) []int {
	own, _ := p.box(t.lines.start)
	for line := t.lines.start - 1; line >= 0 && strings.Contains(own.number, "."); line-- {
		if b, _ := p.box(line); b.number != "" && strings.HasPrefix(own.number, b.number+".") {
			return pick.If(b.ticked, nil, []int{line})
		}
	}
	return nil
}

var (
	fileWord = text.Pattern(`[\w./-]*[./][\w./-]*[\w/]`)
	// A file that a task only sends its reader to.
	onlyReferred = text.Pattern(`(?i)\b(?:read|see|per|follow\w*|consult|check|against|from|according to|as in|(?:described|defined|` +
		`documented|listed|specified|stated|conventions?|rules?|guidelines?|patterns?) (?:in|of|by))\W+(?:the\W+)?(?:\w+'s\W+)?$`)
)

// FilesToEdit lists the words of a task that look like files, less those that it only refers to.
func (s Step) FilesToEdit() (files []string) {
	for _, at := range fileWord().FindAllStringIndex(s.Text, -1) {
		if !onlyReferred().MatchString(s.Text[max(at[0]-60, 0):at[0]]) {
			files = append(files, strings.TrimPrefix(s.Text[at[0]:at[1]], "./"))
		}
	}
	return files
}
