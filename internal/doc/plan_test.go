package doc_test

import (
	"fmt"
	"strings"
	"testing"

	"makegood/internal/doc"
	"makegood/internal/pick"
)

// md lets a raw string hold backticks, written as ´.
func md(s string) []byte { return []byte(strings.ReplaceAll(s, "´", "`")) }

func firstLines(steps []doc.Step) string {
	var lines []string
	for _, step := range steps {
		line, _, _ := strings.Cut(step.Text, "\n")
		lines = append(lines, pick.If(step.Done, "✓", "")+line)
	}
	return strings.Join(lines, "; ")
}

func TestPlans(t *testing.T) {
	for _, c := range []struct{ why, name, plan, want string }{
		{"prose", "notes/idea.md", "Make it faster.", "idea|idea|draft||[]|[]"},
		{"task headings", "p/cache.md", `# Cache Implementation Plan
### Task 1: Store
- Create: ´a.go´
- Modify: ´b.go:3,9-12´
- [x] write
### Task 2: Evict
- [X] write
- [ ] run
### Task 3: Tidy
´´´
### Task 4: Sample
´´´`,
			"cache|Cache|draft|✓Task 1: Store; Task 2: Evict; Task 3: Tidy|[a.go b.go]|[]"},
		{"numbered boxes", "specs/albums/tasks.md", `# Aufgaben
- [ ] 1. Base
  - [x] 1.1 Schema
  - [-] 1.2 API
- [ ] 2. UI
- [ ]* 2.1 List
- [ ] 3. Docs`,
			"albums|albums|draft|✓1.1 Schema; 1.2 API; 2.1 List; 3. Docs|[]|[]"},
		{"all ticked", "specs/001-log/tasks.md", `# Tasks: Logging
- [x] T001 Create go.mod
- [x] T002 [P] Add levels in src/log.go (debug/info)`,
			"001-log|Logging|implemented|✓T001 Create go.mod; ✓T002 [P] Add levels in src/log.go (debug/info)|[go.mod src/log.go]|[]"},
		{"an open box under a ticked one", "a.md", "- [x] parse\n  - [ ] errors", "a|a|draft|parse|[]|[]"},
		{"ticks that are not the work", "a.md", "## Decided\n- [x] use Go\n## Steps\n1. parse", "a|a|draft|parse|[]|[]"},
		{"ticked prerequisites", "a.md", "Add a parser.\n## Prerequisites\n- [x] Go", "a|a|draft||[]|[]"},
		{"a heading per file", "x/plan.md", `---
packages:
  - api
  - "@a/web"
---
# Login
## Files to Create
### ´a.ts´
- ´b.ts´ is the model
## Files to Move
### ´c.ts´ → ´d.ts´`,
			"x|Login|draft||[a.ts c.ts d.ts]|[api @a/web]"},
		{"a list of files", "a.md", "---\npackages: [api, 'web'] # two\n---\n## Files\n1. **Create ´a.js´** — like ´b.js´",
			"a|a|draft|**Create `a.js`** — like `b.js`|[a.js]|[api web]"},
	} {
		d, err := doc.ParsePlan(c.name, md(c.plan))
		got := fmt.Sprintf("%s|%s|%s|%s|%v|%v", d.Slug, d.Title, d.Status, firstLines(d.Steps), d.Touched, d.Packages)
		if err != nil || got != c.want {
			t.Errorf("%s: got %s, %v\nwant %s", c.why, got, err, c.want)
		}
	}
}

func TestPhases(t *testing.T) {
	const head = "# Overview\n## Phases\n| # | File | Scope |\n|---|---|---|\n"
	for rows, want := range map[string]string{
		"| 1 | ´b.md´ | ´x.go´ |\n| 2 | [first](./a.md) | |\n| 3 | c.md | |": "[b.md a.md c.md] <nil>",
		"": "o.md:2: no table of phases",
		"| 1 | ´a.md´ | |\n| 2 | ´./a.md´ | |": `o.md:6: "a.md" is already a phase`,
		"| 1 | later | |":                      "o.md:5: this phase names no file",
	} {
		if got := fmt.Sprint(doc.Phases("o.md", md(head+rows))); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", rows, got, want)
		}
	}
}

func TestPlanFiles(t *testing.T) {
	for names, want := range map[string]string{
		"plan.md tasks.md spec.md checklists/a.md": "tasks.md [plan.md spec.md]",
		"tasks.md specs/cli/spec.md proposal.md":   "tasks.md [proposal.md specs/cli/spec.md]",
		"phase1.md overview.md tasks.md":           "overview.md []",
		"old/plan.md spec.md":                      " []",
	} {
		if plan, context := doc.PlanFiles(strings.Fields(names)); fmt.Sprint(plan, " ", context) != want {
			t.Errorf("%s: got %s %v, want %s", names, plan, context, want)
		}
	}
}

func TestSections(t *testing.T) {
	reply := string(md(`# Goal
Ship.
# Report
## Verdict: PASS
### **2. GAPS found**
one
´´´
## Risks
´´´
#### Deep
two
## Other
**Notes:** three
four

**Risks**
five`))
	for titles, want := range map[string]string{
		"Gaps found,Goal,Absent": "### **2. GAPS found**\none\n```\n## Risks\n```\n#### Deep\ntwo\n\n# Goal\nShip.",
		"verdict,Gaps found":     "## Verdict: PASS\n### **2. GAPS found**\none\n```\n## Risks\n```\n#### Deep\ntwo",
		"Risks,Notes":            "**Risks**\nfive\n\n**Notes:** three\nfour",
	} {
		if got := doc.Sections(reply, strings.Split(titles, ",")...); got != want {
			t.Errorf("%s: got %q, want %q", titles, got, want)
		}
	}
}
