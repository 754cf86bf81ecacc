package github

import (
	"fmt"
	"strings"

	"makegood/internal/job"
	"makegood/internal/proof"
	"makegood/internal/text"
)

// GitHub refuses a longer body. It counts characters, so counting bytes is safe.
const longestBody = 65536

// What people write outside these marks is kept.
const (
	opening = "<!-- makegood:begin -->\n"
	closing = "<!-- makegood:end -->"
)

// withProof puts the jobs' proof in a body, in place of an earlier one.
func withProof(body string, jobs []*job.Job, charges []job.Charge) string {
	before, rest, _ := strings.Cut(strings.ReplaceAll(body, "\r\n", "\n"), opening)
	after := ""
	if at := strings.LastIndex(rest, closing); at >= 0 {
		after = rest[at+len(closing):]
	}
	if rest == "" && before != "" {
		before += "\n\n"
	}
	room := longestBody - len(before+opening+closing+after)
	var all strings.Builder
	for i, j := range jobs {
		all.WriteString(fit(sections(j, job.Total(charges, j.Slug)), (room-all.Len())/(len(jobs)-i)))
	}
	if all.Len() == 0 {
		return body
	}
	return before + opening + all.String() + closing + after
}

// sections is the proof, with what matters most first.
func sections(j *job.Job, spend job.Spend) []string {
	var summary strings.Builder
	fmt.Fprintf(&summary, "## %s\n\nImplements %s. The gates judged %s; the commit after that only marks the document implemented. Agents cost %s.\n\n",
		text.Inline(j.Title), text.Code(j.Path), text.Code(j.Base.Short()+".."+j.Head.Short()), proof.Cost(spend))
	if below := j.Below(); below != "" {
		fmt.Fprintf(&summary, "Built on %s, so merge that first.\n\n", text.Code(below))
	}
	summary.WriteString("| Gate | Verdict | |\n|---|---|---|\n")
	for _, stage := range j.Stages() {
		if v := j.Verdicts[stage]; stage.IsGate() {
			fmt.Fprintf(&summary, "| %s | %s | %s |\n", text.Inline(string(stage)), text.Inline(string(v.Status)), text.Inline(v.Reason))
		}
	}
	all := []string{summary.String() + "\n"}
	if coverage := proof.Coverage(j); coverage != "" {
		all = append(all, "### Requirement coverage\n\nThe reviewer's map, with its citations checked. A gap does not stop the flip; it is for you to judge.\n\n"+coverage)
	}
	return append(all, proof.Gates(j)...)
}

// fit leaves out whole sections, since a cut could open a code block and let the text in it loose.
func fit(sections []string, room int) string {
	const notice = "Part of the proof did not fit here. It is in the run's report.md.\n\n"
	var kept strings.Builder
	cut := false
	for _, section := range sections {
		if kept.Len()+len(section)+len(notice) <= room {
			kept.WriteString(section)
		} else {
			cut = true
		}
	}
	if cut && len(notice) <= room {
		kept.WriteString(notice)
	}
	return kept.String()
}
