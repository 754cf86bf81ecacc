package board

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/github"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

var (
	grades    = []string{"Nit", "Low", "Medium", "Critical"} // by the rank of a severity
	firstLine = text.Pattern(`^:(\d{1,9})`)
	hunk      = text.Pattern(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)
)

// remarks numbers the findings, and counts them by grade.
func (p posting) remarks(findings []job.Finding) (remarks []github.Remark, tally string) {
	var counts []string
	for rank, grade := range slices.Backward(grades) {
		count := 0
		for _, f := range findings {
			if f.Severity.Rank() < 0 {
				f.Severity = job.Major
			}
			if f.Severity.Rank() == rank {
				count++
				remarks = append(remarks, p.remark(f, fmt.Sprintf("**R%d-%c%d** %s", p.Ticket.Cycle, grade[0], count, grade)))
			}
		}
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", grade))
		}
	}
	return remarks, strings.TrimSuffix(fmt.Sprintf("%d open — %s", len(remarks), strings.Join(counts, ", ")), " — ")
}

func (p posting) remark(f job.Finding, name string) github.Remark {
	r := github.Remark{Path: reply.FileOf(f.Region), Side: "RIGHT", Body: name + " — " + text.Inline(p.hide(f.Summary))}
	if match := firstLine().FindStringSubmatch(f.Region[len(r.Path):]); match != nil {
		r.Line, _ = strconv.Atoi(match[1]) // they are digits
	}
	if p.Repo.Prefix != "" && r.Path != "" { // a reviewer may name a file as the project does, or as the diff does
		r.Path = p.Repo.FromTop(strings.TrimPrefix(r.Path, p.Repo.Prefix+"/"))
	}
	return r
}

// inDiff reports whether GitHub will take an inline comment there. One that it will not would cost the review all of them.
func inDiff(patch string, r github.Remark) bool {
	inFile := false
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "diff --git ") {
			inFile = strings.HasSuffix(line, " b/"+r.Path+"\n")
		} else if match := hunk().FindStringSubmatch(line); match != nil && inFile {
			start, _ := strconv.Atoi(match[1]) // they are digits
			length, err := strconv.Atoi(match[2])
			if err != nil { // git leaves out a length of one
				length = 1
			}
			if r.Line >= start && r.Line < start+length {
				return true
			}
		}
	}
	return false
}

func (p posting) submit(ctx context.Context, summary string, remarks []github.Remark) error {
	patch, err := p.Repo.Patch(ctx, p.Base, p.Head)
	if err != nil {
		return err
	}
	err = p.submitOn(ctx, patch, summary, remarks)
	if github.Refused(err, 422) { // it would not take some place, so all go in the body
		err = p.submitOn(ctx, "", summary, remarks)
	}
	return err
}

func (p posting) submitOn(ctx context.Context, patch, summary string, remarks []github.Remark) error {
	body := summary + "\n"
	var inline []github.Remark
	for _, r := range remarks {
		switch path := p.hide(r.Path); {
		case inDiff(patch, r):
			inline = append(inline, r)
		case r.Line > 0:
			file := fmt.Sprintf("%s/blob/%s/%s", p.hub.Name, p.Head, path)
			link := url.URL{Scheme: "https", Host: p.hub.Host, Path: file, Fragment: fmt.Sprint("L", r.Line)}
			body += fmt.Sprintf("\n- %s (<%s>)", r.Body, link.String())
		default:
			body += "\n- " + strings.TrimSpace(r.Body+" "+text.Inline(path))
		}
	}
	return p.hub.PostReview(ctx, p.it.Number, p.Head, body, inline)
}
