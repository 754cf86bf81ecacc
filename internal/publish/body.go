package publish

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"makegood/internal/job"
	"makegood/internal/record"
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

// body is the account of the jobs of one branch.
type body struct {
	changes []render.Change
	secrets secret.Set
}

func bodyOf(ctx context.Context, jobs []*job.Job, secrets secret.Set) (body, error) {
	b := body{secrets: secrets}
	charges, err := job.Charges(jobs[0].Run)
	for _, j := range jobs {
		change := render.Change{Job: j, Stat: record.Diffstat(ctx, j), LeftOpen: record.LeftOpen(j), Spend: job.Total(charges, j.Slug)}
		b.changes = append(b.changes, change)
	}
	return b, err
}

// Body puts the account of a job in the body of its pull request, in place of an earlier one.
func Body(ctx context.Context, existing string, j *job.Job, secrets secret.Set) (string, error) {
	b, err := bodyOf(ctx, []*job.Job{j}, secrets)
	return b.into(existing), err
}

// into puts the proof in a body, in place of an earlier one.
func (b body) into(existing string) string {
	before, after := around(existing)
	room := longestBody - len(before+opening+"\n"+closing+after)
	var all strings.Builder
	for i, change := range b.changes {
		all.WriteString(b.fit(change, (room-all.Len())/(len(b.changes)-i)))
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

const evidenceLabel = "Evidence"

// fit shortens output and diffs first, so that one long diff does not push out the other evidence.
// Then it leaves out whole sections, since a cut could open a code block.
func (b body) fit(change render.Change, room int) string {
	const notice = "Part of this did not fit here. It is in the run's report.md.\n\n"
	var overview, evidence []string
	for _, longestQuote := range []int{longestBody, 4000, 400, 1} {
		overview, evidence = b.sections(change, longestQuote)
		whole := strings.Join(overview, "") + render.Fold(evidenceLabel, strings.Join(evidence, ""))
		if longestQuote < longestBody {
			whole += notice
		}
		if len(whole) <= room {
			return whole
		}
	}
	room -= len(notice + render.Fold(evidenceLabel, " "))
	if room < 0 {
		return ""
	}
	first := within(overview, room)
	return first + render.Fold(evidenceLabel, within(evidence, room-len(first))) + notice
}

func within(sections []string, room int) (kept string) {
	for _, section := range sections {
		if len(kept)+len(section) <= room {
			kept += section
		}
	}
	return kept
}

func (b body) sections(change render.Change, longestQuote int) (overview, evidence []string) {
	heading := fmt.Sprintf("## %s\n\n", text.Inline(titleOf(change.Job, b.secrets)))
	change = shown(change, b.secrets, longestQuote)
	if change.InGit {
		heading += fmt.Sprintf("Implements %s.\n\n", text.Code(change.Path))
	}
	if below := change.Below(); below != "" {
		heading += fmt.Sprintf("It was built on %s, and is to be merged after that.\n\n", text.Code(below))
	}
	overview, evidence = append([]string{heading}, change.Overview()...), change.Evidence()
	for _, sections := range [][]string{overview, evidence} {
		for i, section := range sections {
			sections[i] = Defuse(section)
		}
	}
	return overview, evidence
}

// titleOf leaves the user's own words alone, unless they have the shape of a credential.
func titleOf(j *job.Job, secrets secret.Set) string {
	return Hide(secrets.Except(j.Title), cmp.Or(j.Title, j.Slug))
}
