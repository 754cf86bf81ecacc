package doc_test

import (
	"fmt"
	"strings"
	"testing"

	"makegood/internal/doc"
	"makegood/internal/pick"
)

const (
	stepList = "1. Count calls.\n2. Refuse the excess.\n"
	fileList = "- ´src/limit.go´ — the bucket\n- ´Makefile´ — a target\n"
	sizeList = "- ´src/limit.go´ — 1200 lines\n- ´Makefile´ — 5 lines\n"
	tidy     = "# TDD 0007: Rate limit\nStatus: draft\nDepends on: 0003, 0004\nPRD refs: FR-1, FR-2\n\n## Approach\nA bucket.\n\n" +
		"## Sequencing / implementation plan\n" + stepList + "\n## Verification plan\nIt prints 429.\n\n" +
		"## Requirement traceability\n| Requirement | Design |\n|---|---|\n| FR-1 | a |\n| FR-2 | b |\n\n" +
		"## Touched files\n" + fileList + "\n## Expected diff size\n" + sizeList
	tidyReading = "Rate limit|draft|[3 4]|[FR-1 FR-2]|[FR-1 FR-2]|" +
		"2 steps|It prints 429.|[src/limit.go Makefile]|src/limit.go=1200 Makefile=5"
)

func reading(raw []byte) string {
	d, err := doc.Parse("7-limit.md", raw)
	if err != nil {
		return err.Error()
	}
	var sizes []string
	for _, e := range d.Expected {
		sizes = append(sizes, e.Path)
		if e.Lines != nil {
			sizes[len(sizes)-1] += fmt.Sprint("=", *e.Lines, pick.If(e.Exception, "!", ""))
		}
	}
	header := fmt.Sprintf("%s|%s|%v|%v|%v", d.Title, d.Status, d.DependsOn, d.PRDRefs, d.Requirements)
	return fmt.Sprintf("%s|%d steps|%s|%v|%s", header, len(d.Steps), d.Verification, d.Touched, strings.Join(sizes, " "))
}

// spellings maps parts of the tidy document to other ways of saying the same.
var spellings = map[string][]string{
	"# TDD 0007: Rate limit\n": {
		"TDD 0007: Rate limit\n====\n", "# TDD-0007 — Rate limit #\n\n", "<!-- Status: superseded -->\n# Rate limit\n",
		"## TDD 0007: Rate limit\n", "# **TDD 0007: Rate limit**\n", "#TDD 0007: Rate limit\n",
		"---\n# a comment\nauthor: x\n---\n# Rate limit\n", "+++\nauthor = 'x'\n+++\n# Rate limit\n",
		"# Rate limit\n## Metadata\n", "# Rate limit\n<!-- fill this in -->\n", "# Rate limit\n<img src=\"a.png\">\n", "# Rate limit\n\n<br>\n",
	},
	"Status: draft\n": {
		"**Status:** Draft\n", "**Status**: ´DRAFT´\n", "- Status: draft (waits for review)\n", "> Status : 🚧 draft\n",
		"Status:\u00a0draft  \n", "Status：draft\n", "Author: x | Status: draft | Date: 2025-01-01\n",
		"**Author:** x · **Status:** draft\n", "Status:\ndraft\n", "Status - draft\n", "Status: <!-- ready later --> draft\n",
		"\n| Status | draft |\n|---|---|\n\n", "\n| Field | Value |\n|---|---|\n| **Status** | Draft |\n\n",
		"\n| Status | Owner |\n|---|---|\n| draft | x |\n\n", "\n| Owner | Status |\n|---|---|\n| x | draft |\n\n",
		"### Status: draft\n", "´Status: draft´\n", "Status: draft-2\n", "📌 Status: draft\n", "<b>Status:</b> draft<br>\n",
		"Status: ~~implemented~~ draft\n", "\n## Status\n\nDraft\n\n", "Status: draft\nBuild status: green\n",
		"Status: draft\n\nIt answers with\nstatus: 429 when full.\n\n",
	},
	"Depends on: 0003, 0004\n": {
		"**Depends on:** TDD 0003 and TDD-0004\n", "Depends-On: [3, 4]\n", "depends_on:\n  - 3\n  - 4\n\n",
		"Depends on: 0003 (needs 2 fields); 0004\n", "Depends on: 0003,\n0004\n",
		"Depends on: [0003](0003-a.md), [the store](./0004-store-v2.md)\n",
		"Depends on: docs/tdd/0003-oauth-2.md, 0004-store.md\n", "Depends on: TDD0003, TDD0004\n",
		"Depends on: 0003\nDepends on: 0004\n", "Depends on:\n\n- TDD 0003: 2 new fields\n- 0004\n\n",
		"Depends on: 0003, 0004, ADR 0009, PR #12, Go 1.22\n", "Depends on: 0003–0004\n",
		"Depends on: 0003, 0004 — both due in 2 weeks\n", "Depends on: 0003, 0004 <!-- not 0005 -->\n",
		"Depends on: 0003, 0004 | Blocks: 0009\n", "Depends upon: 3, 4\n", "dependsOn: 3, 4\n",
		"Depends on: 0003 - 2 fields, 0004\n", "Depends on: 0003, 0004, ADRs 0009 and 0010\n",
		"Depends on: 0003, 0004. Blocks 0009.\n",
	},
	"PRD refs: FR-1, FR-2\n": {
		"PRD refs: FR-1 (see FR-9); FR-2\n", "PRD refs: FR-1,\n  FR-2\n", "PRD ref: FR-1, FR-2\n",
		"PRD references: FR\u20111, FR\u20112\n", "PRD refs: FR-1, FR-2\n---\n",
	},
	"## Sequencing / implementation plan\n": {
		"## 4. Implementation Plan\n", "## Sequencing\n", "## Implementation plan / sequencing\n", "## Implementation\n",
		"**Implementation plan**\n", "## Tasks\n", "## Plan\nIn outline.\n## Sequencing\n", "## Step-by-step plan\n",
	},
	stepList: {
		"1) Count\n1) Refuse\n", "- Count\n- Refuse\n", "- [ ] Count\n- [x] Refuse\n",
		"### Step 1: Count\n1. a\n2. b\n3. c\n### Step 2: Refuse\n", "**Step 1:** Count\n\n**Step 2:** Refuse\n",
		"1. Count\n   1. a\n   2. b\n1b. Refuse\n", "| # | Step |\n|---|---|\n| 1 | Count |\n| 2 | Refuse |\n",
		"Step 1 — Count\n\nStep 2 — Refuse\n", "• Count\n• Refuse\n",
		"1. Count\n  1. a\n  2. b\n2. Refuse\n", "1.Count\n2.Refuse\n", "(1) Count\n(2) Refuse\n", "1\\. Count\n\n2\\. Refuse\n",
		"### Count\n- a\n- b\n- c\n### Refuse\n- d\n", "**Step 1: Count**\n1. a\n2. b\n\n**Step 2: Refuse**\n1. c\n",
		"1. Count\n```\n3. no\n```\n2. Refuse\n",
	},
	"## Verification plan\n": {
		"## Verification\n", "## Test plan\n", "Verification Plan\n---\n", "## Verification plan (runtime)\n",
		"## Verification & testing\n",
	},
	"| FR-1 | a |\n| FR-2 | b |\n": {"| **FR-1** (and not FR-7) | a |\n| [FR-2](../PRD.md) | b |\n", "| FR-1, FR-2 | a |\n"},
	"## Touched files\n": {
		"## Touched Files:\n", "### 📁 Touched files (2)\n", "## Files changed\n", "## Affected files\n", "##Touched files\n",
		"**Touched files**\n", "## Touched files ✅\n", "## Touched files {#touched}\n", "##\u00a0Touched\u00a0files\n",
		"## Touched-files\n", "## <a id=\"t\"></a>Touched files\n", "## Touched files — 2 in all\n", "## Files\n",
		"## VII. Touched files\n",
	},
	fileList: {
		"* src/limit.go - the ´bucket´\n* Makefile\n", "1. **src/limit.go**: a\n2. ´Makefile´ (new)\n",
		"- ´src/limit.go´, ´Makefile´ — both\n", "src/limit.go\nMakefile\n", "```\nsrc/limit.go   # a\nMakefile\n```\n",
		"| File | Why |\n|---|---|\n| ´src/limit.go´ | a |\n| Makefile | b |\n",
		"| Change | File |\n|---|---|\n| new | ´src/limit.go´ |\n| edit | Makefile |\n",
		"- Source:\n  - [src/limit.go](../../src/limit.go)\n- Build: ´Makefile´\n", "- ´.\\src\\limit.go´\n- ´./Makefile:3´\n",
		"- NEW: ´src/limit.go´\n- ✏️ ´Makefile´\n", "- ´src/limit.go´ (new), ´Makefile´ (edit)\n",
		"- src/limit.go and Makefile\n", "• src/limit.go\n• Makefile\n", "-src/limit.go\n-Makefile\n",
		"- 'src/limit.go'\n- “Makefile”\n", "- *src/limit.go* — a\n- <code>Makefile</code>\n",
		"- [limit.go](../../src/limit.go)\n- [´Makefile´](../../Makefile)\n",
		"### ´src/limit.go´\n- ´Allow()´ is new\n### ´Makefile´\n",
		"- ´src/limit.go´\n  - ´Allow()´ is new, like ´src/old.go´\n- ´Makefile´\n\nTotal: 2 files.\n",
		"- ´src/limit.go´\n- ´Makefile´\n- ~~´gone.go´~~\n<!-- - ´no.go´ -->\n- e.g. nothing else\n",
		"- ´src/limit.go´\n- ´Makefile´\n\nNot touched:\n- ´src/old.go´\n",
		"- ´src/limit.go´\n- ´Makefile´\n- No change to ´go.mod´\n- Unchanged: ´go.sum´\n",
		"- M src/limit.go\n- A Makefile\n", "### ´limit´ package\n- ´src/limit.go´\n### Build\n- ´Makefile´\n",
		"<details>\n<summary>Files</summary>\n\n- ´src/limit.go´\n- ´Makefile´\n</details>\n",
	},
	"## Expected diff size\n": {"## Estimated diff size\n", "## Expected diff-size (lines)\n"},
	sizeList: {
		"- src/limit.go: ~1,200 lines added\n- Makefile: **+5 LOC**\n",
		"- ´src/limit.go´ — 1.2k lines\n- ´Makefile´ — 5\n\nTotal: 1205 lines\n",
		"| File | Lines |\n|---|--:|\n| src/limit.go | 1,200 |\n| Makefile | ~5 |\n",
		"| File | Change | Lines |\n|---|---|---|\n| src/limit.go | new | 1 200 |\n| Makefile | 2 targets | 5 |\n",
		"- ´src/limit.go´ — 1000–1200 lines\n- ´Makefile´ (5 lines)\n",
		"- ´src/limit.go´ — about 1200\n- ´Makefile´ — 5 source lines\n",
		"- ´src/limit.go´ — 1\u00a0200\u00a0lines\n- ´Makefile´ — lines: 5\n",
		"- 1200 lines — ´src/limit.go´\n- ~5 lines in ´Makefile´\n",
		"- ´src/limit.go´ — +1200 / -200 lines\n- ´Makefile´ — +3/−5\n",
		"- ´src/limit.go´\n  - 1200 lines\n- ´Makefile´ —\n  5 lines\n",
		"- ´limit.go´ — 1200 lines\n- ´Makefile´ — 5 lines\n",
	},
}

func TestSpellingsReadAlike(t *testing.T) {
	for part, others := range spellings {
		for _, other := range others {
			if got := reading(md(strings.Replace(tidy, part, other, 1))); got != tidyReading {
				t.Errorf("%q\n got %s", other, got)
			}
		}
	}
}
