package doc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/text"
)

// The conventions of the planning tools that people use. Within a row, the first that fits wins.
var (
	genericNames  = []string{"overview", "tasks", "plan"}
	genericTitles = named("", "plan", "implementation plan", "tasks", "task list", "overview")
	taskReaders   = []func(*page) []Step{(*page).taskHeadings, (*page).checkboxes, (*page).steps, (*page).fileSteps}
	fileReaders   = []func(*page, []Step) []string{(*page).plannedFiles, (*page).filesInTasks}
	fileHeadings  = text.Pattern(`^(?:files|file map|changes|(?:touched|implementation|affected|changed|new) files` +
		`|files (?:touched|changed|affected|to (?:create|modify|change|edit|delete|move|touch)\b.*))$`)
	checkHeadings = []func(string) bool{
		verificationTopic[0],
		named("validation commands", "validation", "acceptance tests"),
		named("success criteria", "acceptance criteria", "testing strategy", "test plan", "testing"),
	}
)

// ParsePlan reads any Markdown as a plan. It is implemented once every one of its tasks is ticked.
func ParsePlan(name string, raw []byte) (Document, error) {
	p, err := readPage(name, raw)
	if err != nil {
		return Document{}, err
	}
	if p.text(span{p.front, len(p.lines)}) == "" {
		return Document{}, fault.Input("write down what to build", "%s:1: the plan is empty", name)
	}
	d := Document{Path: name, Status: Draft, Text: strings.Join(p.lines, "\n"), Packages: p.packages(), Touched: []string{}}
	d.Slug, d.Title = p.planNames()
	for _, read := range taskReaders {
		if d.Steps = read(p); len(d.Steps) > 0 {
			break
		}
	}
	if len(d.Steps) > 0 && !slices.ContainsFunc(d.Steps, func(s Step) bool { return !s.Done }) {
		d.Status = Implemented
	}
	for _, read := range fileReaders {
		if len(d.Touched) == 0 {
			d.Touched = unique(append(d.Touched, slices.DeleteFunc(read(p, d.Steps), outside)...))
		}
	}
	d.Verification = p.planChecks()
	d.Expected, _ = p.expected(d.Touched) // sizes are optional in a plan
	return d, nil
}

var checkLine = text.Pattern(`^[\s*_-]*(?:Independent Test|Run|Expected)[*_]*:`)

// planChecks is the section on how to check the work, or else the lines that say so task by task.
func (p *page) planChecks() string {
	for _, accept := range checkHeadings {
		section, _ := p.section(accept)
		for _, h := range p.headings {
			if h.line >= section.start && taskHeading().MatchString(h.title) {
				section.end = min(section.end, h.line)
			}
		}
		if words := p.text(section); words != "" {
			return words
		}
	}
	var lines []string
	for i, line := range p.lines {
		if p.prose[i] && checkLine().MatchString(line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

var planTitleNoise = text.Pattern(`(?i)^(?:implementation plan|plan|tasks)\s*[:—–]\s*|[\s:—–-]+implementation plan$`)

func (p *page) planNames() (slug, title string) {
	h, _ := p.title()
	title = planTitleNoise().ReplaceAllString(p.titleText(), "")
	if genericTitles(strings.ToLower(title)) {
		title = ""
	}
	folder := path.Base(path.Dir(p.name))
	if genericRank(p.name) < 0 || strings.Trim(folder, "./") == "" {
		return Slug(p.name), cmp.Or(title, Slug(p.name))
	}
	if title == h.title && path.Base(p.name) == "tasks.md" { // "Implementation Plan", in whatever language
		title = ""
	}
	return Slug(folder + ".md"), cmp.Or(title, folder)
}

func genericRank(name string) int {
	return slices.Index(genericNames, strings.TrimSuffix(strings.ToLower(path.Base(name)), ".md"))
}

func (p *page) packages() (names []string) {
	if p.fieldsIn(packagesKey, span{0, p.front}) == nil {
		return nil
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(p.value(packagesKey), "\n", ","), ",") {
		entry, _, _ = strings.Cut(entry, " #")
		if entry = strings.Trim(entry, "[]\"' \t"); entry != "" {
			names = append(names, entry)
		}
	}
	return unique(names)
}

// PlanFiles picks, from the Markdown paths in a plan's folder, the one to run and those that explain it.
// The plan is "" if there is none.
func PlanFiles(names []string) (plan string, context []string) {
	for _, name := range names {
		if rank := genericRank(name); rank >= 0 && path.Dir(name) == "." && (plan == "" || rank < genericRank(plan)) {
			plan = name
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if plan != "" && name != plan && specFile().MatchString(name) {
			context = append(context, name)
		}
	}
	return plan, context
}

const specNames = `plan|spec|requirements|bugfix|design|proposal|research|data-model|quickstart`

var (
	specFile  = text.Pattern(`(?i)^(?:(?:` + specNames + `)\.md$|(?:specs|contracts)/)`)
	phaseFile = text.Pattern("(?i)\\]\\(<?([^)#>]+\\.md)|`([^`]+)`|^[*_]*(\\S+\\.md)[*_]*$")
)

// Phases returns the files of an overview's Phases table in row order, relative to the overview.
func Phases(name string, raw []byte) (files []string, err error) {
	const advice = "give each phase a row under `## Phases`: | 1 | `phase1-core.md` | what it does |"
	p, err := readPage(name, raw)
	if err != nil {
		return nil, err
	}
	section, _ := p.section(named("phases"))
	seen := map[string]bool{}
	for _, r := range p.tableRows(section) {
		var match []string
		for _, column := range []int{1, 0} {
			if match == nil && column < len(r.cells) {
				match = phaseFile().FindStringSubmatch(r.cells[column])
			}
		}
		if match == nil {
			return nil, fault.Input(advice, "%s:%d: this phase names no file", name, r.line+1)
		}
		file := path.Clean(cmp.Or(match[1:]...))
		if seen[file] {
			return nil, fault.Input("give each phase a file of its own", "%s:%d: %q is already a phase", name, r.line+1, file)
		}
		files = append(files, file)
		seen[file] = true
	}
	if files == nil {
		return nil, fault.Input(advice, "%s:%d: no table of phases", name, max(section.start, 1))
	}
	return files, nil
}
