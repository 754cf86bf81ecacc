package github

import (
	"fmt"
	"slices"
	"strings"

	"makegood/internal/job"
	"makegood/internal/render"
	"makegood/internal/secret"
	"makegood/internal/text"
)

// GitHub refuses a longer body. It counts characters, so counting bytes is safe.
const longestBody = 65536

// What people write outside these marks is kept.
const (
	opening = "<!-- makegood:begin -->"
	closing = "<!-- makegood:end -->"
)

// dossier is the proof for the jobs of one branch.
type dossier struct {
	jobs    []*job.Job
	charges []job.Charge
	secrets secret.Set
}

// into puts the proof in a body, in place of an earlier one.
func (d dossier) into(body string) string {
	before, after := around(body)
	room := longestBody - len(before+opening+"\n"+closing+after)
	var all strings.Builder
	for i, j := range d.jobs {
		all.WriteString(d.fit(j, (room-all.Len())/(len(d.jobs)-i)))
	}
	if all.Len() == 0 {
		return body
	}
	return before + opening + "\n" + all.String() + closing + after
}

// around returns what people wrote. Beside a mark that has lost its partner, all of the text may be theirs.
func around(body string) (before, after string) {
	for end := strings.LastIndex(body, closing); end >= 0; end = strings.LastIndex(body[:end], closing) {
		if start := strings.LastIndex(body[:end], opening); start >= 0 && !strings.Contains(body[start:end], closing) {
			return body[:start], body[end+len(closing):]
		}
	}
	if body != "" {
		body += "\n\n"
	}
	return body, ""
}

// fit shortens output and diffs first, so that one long diff does not push out the exceptions and
// findings. Then it leaves out whole sections, since a cut could open a code block.
func (d dossier) fit(j *job.Job, room int) string {
	const notice = "Part of the proof did not fit here. It is in the run's report.md.\n\n"
	if whole := strings.Join(d.sections(j, longestBody), ""); len(whole) <= room {
		return whole
	}
	if room -= len(notice); room < 0 {
		return ""
	}
	var sections []string
	for _, longestQuote := range []int{4000, 400, 1} {
		if sections = d.sections(j, longestQuote); len(strings.Join(sections, "")) <= room {
			break
		}
	}
	var kept strings.Builder
	for _, section := range sections {
		if kept.Len()+len(section) <= room {
			kept.WriteString(section)
		}
	}
	return kept.String() + notice
}

// sections is one job's proof, with what matters most first.
func (d dossier) sections(j *job.Job, longestQuote int) []string {
	j = d.shown(j, longestQuote)
	var summary strings.Builder
	fmt.Fprintf(&summary, "## %s\n\nImplements %s. The gates judged %s; the commit after that, %s, only marks the document implemented. Agents cost %s.\n\n",
		text.Inline(j.Title), text.Code(j.Path), text.Code(j.Base.Short()+".."+j.Head.Short()), text.Code(j.Flip.Short()), render.Cost(job.Total(d.charges, j.Slug)))
	if below := j.Below(); below != "" {
		fmt.Fprintf(&summary, "It was built on %s, and is to be merged after that.\n\n", text.Code(below))
	}
	summary.WriteString("| Gate | Verdict | |\n|---|---|---|\n")
	for _, stage := range j.Gates() {
		v := j.Verdicts[stage]
		fmt.Fprintf(&summary, "| %s | %s | %s |\n", text.Inline(string(stage)), text.Inline(string(v.Status)), text.Inline(v.Reason))
	}
	all := []string{summary.String() + "\n"}
	if coverage := render.Coverage(j); coverage != "" {
		all = append(all, "### Requirement coverage\n\nThe reviewer's map, with its citations checked. A gap does not stop the flip; it is for you to judge.\n\n"+coverage)
	}
	all = slices.Concat(all, render.Gates(j))
	for i, section := range all {
		all[i] = defuse(section)
	}
	return all
}
