package role

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/text"
)

func requirementsOf(j *job.Job) []string {
	if len(j.Requirements) > 0 {
		return j.Requirements
	}
	return j.PRDRefs
}

// checkCoverage gives the verdict one row for each requirement, believing the reviewer only as far as the diff bears it out.
func checkCoverage(ctx context.Context, p *project.Project, facts reviewFacts, claimed []job.Coverage, verdict *job.Verdict) error {
	for _, row := range claimed {
		if !slices.Contains(facts.Mapped, row.Requirement) {
			verdict.Notes = append(verdict.Notes, "the coverage map named "+text.Line(row.Requirement, 40)+", which the document does not trace; it is left out")
		}
	}
	for _, id := range facts.Mapped {
		row := job.Coverage{Requirement: id, Status: job.Gap, Evidence: "the reviewer left it out"}
		if at := slices.IndexFunc(claimed, func(c job.Coverage) bool { return c.Requirement == id }); at >= 0 {
			row = claimed[at]
		}
		doubt := ""
		switch row.Status {
		case job.Pinned:
			var err error
			if doubt, err = doubtCitation(ctx, p, facts, row.Evidence); err != nil {
				return err
			}
		case job.Proposed, job.NoSurface, job.Gap:
		default:
			doubt = "unknown status " + string(row.Status)
		}
		if doubt != "" {
			row.Status, row.Evidence = job.Gap, doubt+": "+row.Evidence
		}
		verdict.Coverage = append(verdict.Coverage, row)
	}
	return nil
}

var (
	citation  = text.Pattern("^`?(?:\\./)?([^:`]+?)(?:::(?:\"([^\"]+)\"|'([^']+)'|([^\\s`,;(\\[]+))|:(\\d+))")
	qualifier = text.Pattern(`::|[./>]`)
)

// doubtCitation is "" if the evidence names a test that exists in the change.
func doubtCitation(ctx context.Context, p *project.Project, facts reviewFacts, evidence string) (string, error) {
	match := citation().FindStringSubmatch(evidence)
	if match == nil {
		return "pinned-without-citation", nil
	}
	file, name := match[1], match[2]+match[3]+match[4]
	if !slices.ContainsFunc(facts.Changed, func(c git.Change) bool { return c.Path == file && c.New.IsRegular() }) {
		return "pinned-citation-not-in-diff", nil
	}
	content, err := p.Repo.File(ctx, facts.Head, file)
	if !p.Kind(file).IsTest() && !bytes.Contains(content.Data, []byte("#[cfg(test)]")) {
		return "pinned-citation-not-a-test", err
	}
	line, _ := strconv.Atoi(match[5])
	exists := name != "" || line >= 1 && line <= bytes.Count(bytes.TrimSpace(content.Data), []byte("\n"))+1
	for _, part := range qualifier().Split(name, -1) { // Go writes a subtest's spaces as underscores
		exists = exists && (bytes.Contains(content.Data, []byte(part)) || bytes.Contains(content.Data, []byte(strings.ReplaceAll(part, "_", " "))))
	}
	if !exists {
		return "pinned-test-not-found", err
	}
	return "", err
}
