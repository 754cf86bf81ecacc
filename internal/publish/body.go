package publish

import (
	"cmp"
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

// body is the proof for the jobs of one branch.
type body struct {
	jobs    []*job.Job
	charges []job.Charge
	secrets secret.Set
}

// into puts the proof in a body, in place of an earlier one.
func (b body) into(existing string) string {
	before, after := around(existing)
	room := longestBody - len(before+opening+"\n"+closing+after)
	var all strings.Builder
	for i, j := range b.jobs {
		all.WriteString(b.fit(j, (room-all.Len())/(len(b.jobs)-i)))
	}
	if all.Len() == 0 {
		return existing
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
func (b body) fit(j *job.Job, room int) string {
	const notice = "Part of the proof did not fit here. It is in the run's report.md.\n\n"
	if whole := strings.Join(b.sections(j, longestBody), ""); len(whole) <= room {
		return whole
	}
	room -= len(notice)
	if room < 0 {
		return ""
	}
	var sections []string
	for _, longestQuote := range []int{4000, 400, 1} {
		sections = b.sections(j, longestQuote)
		if len(strings.Join(sections, "")) <= room {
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
func (b body) sections(j *job.Job, longestQuote int) []string {
	j = shown(j, b.secrets, longestQuote)
	all := []string{b.summary(j)}
	if coverage := render.Coverage(j); coverage != "" {
		const note = "The reviewer's map, with its citations checked. A gap does not stop the flip; it is for you to judge."
		all = append(all, "### Requirement coverage\n\n"+note+"\n\n"+coverage)
	}
	all = slices.Concat(all, render.Gates(j))
	for i, section := range all {
		all[i] = Defuse(section)
	}
	return all
}

func (b body) summary(j *job.Job) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\nImplements %s. ", text.Inline(titleOf(j, b.secrets)), text.Code(j.Path))
	fmt.Fprintf(&out, "The gates judged %s; ", judged(j))
	fmt.Fprintf(&out, "the commit after that, %s, only marks the document implemented. ", text.Code(j.Flip.Short()))
	fmt.Fprintf(&out, "Agents cost %s.\n\n", render.Cost(job.Total(b.charges, j.Slug)))
	if below := j.Below(); below != "" {
		fmt.Fprintf(&out, "It was built on %s, and is to be merged after that.\n\n", text.Code(below))
	}
	out.WriteString("| Gate | Verdict | |\n|---|---|---|\n")
	for _, stage := range j.Gates() {
		v := j.Verdicts[stage]
		fmt.Fprintf(&out, "| %s | %s | %s |\n", text.Inline(string(stage)), text.Inline(string(v.Status)), text.Inline(v.Reason))
	}
	return out.String() + "\n"
}

func judged(j *job.Job) string { return text.Code(j.Base.Short() + ".." + j.Head.Short()) }

// titleOf leaves the user's own words alone, unless they have the shape of a credential.
func titleOf(j *job.Job, secrets secret.Set) string {
	return Hide(secrets.Except(j.Title), cmp.Or(j.Title, j.Slug))
}

// WithVerdicts puts just the gates' verdicts in a body, in place of earlier ones. Those that do not fit are cut to their headings.
func WithVerdicts(existing string, j *job.Job, secrets secret.Set) string {
	const longestQuote = 2000
	before, after := around(existing)
	verdicts := "## Automated checks\n\nThe gates judged " + judged(j) + ".\n\n"
	for _, gate := range render.Gates(shown(j, secrets, longestQuote)) {
		gate = Defuse(gate)
		if len(before+opening+verdicts+gate+closing+after) >= longestBody {
			heading, _, _ := strings.Cut(gate, "\n")
			gate = heading + "\n\n"
		}
		verdicts += gate
	}
	return before + opening + "\n" + verdicts + closing + after
}
