package role

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Mapped lists the requirements of the coverage map.
func (t *Turn) Mapped() []string {
	if len(t.Requirements) > 0 {
		return t.Requirements
	}
	return t.PRDRefs
}

// checkCoverage gives the verdict one row for each requirement, believing the reviewer only as far as the diff bears it out.
func (t *Turn) checkCoverage(verdict *job.Verdict) error {
	claimed := reply.Coverage(t.all)
	for _, row := range claimed {
		if !slices.Contains(t.Mapped(), row.Requirement) {
			note := "the coverage map named " + text.Line(row.Requirement, 40) + ", which the document does not trace; it is left out"
			verdict.Notes = append(verdict.Notes, note)
		}
	}
	for _, id := range t.Mapped() {
		row := job.Coverage{Requirement: id, Status: job.Gap, Evidence: "the reviewer left it out"}
		if at := slices.IndexFunc(claimed, func(c job.Coverage) bool { return c.Requirement == id }); at >= 0 {
			row = claimed[at]
		}
		doubt := ""
		switch row.Status {
		case job.Pinned:
			var err error
			if doubt, err = t.doubtCitation(row.Evidence); err != nil {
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
func (t *Turn) doubtCitation(evidence string) (string, error) {
	match := citation().FindStringSubmatch(evidence)
	if match == nil {
		return "pinned-without-citation", nil
	}
	file, name := match[1], match[2]+match[3]+match[4]
	file = strings.TrimPrefix(file, t.Repo.Prefix+"/") // as the diff names it
	if !slices.ContainsFunc(t.change.Files, func(c git.Change) bool { return c.Path == file && c.New.IsRegular() }) {
		return "pinned-citation-not-in-diff", nil
	}
	content, err := t.Repo.File(t.ctx, t.Head, file)
	if !t.checkouts.Kind(file).IsTest() && !bytes.Contains(content.Data, []byte("#[cfg(test)]")) {
		return "pinned-citation-not-a-test", err
	}
	line, _ := strconv.Atoi(match[5])
	exists := name != "" || line >= 1 && line <= bytes.Count(bytes.TrimSpace(content.Data), []byte("\n"))+1
	for _, part := range qualifier().Split(name, -1) { // Go writes a subtest's spaces as underscores
		spaced := strings.ReplaceAll(part, "_", " ")
		exists = exists && (bytes.Contains(content.Data, []byte(part)) || bytes.Contains(content.Data, []byte(spaced)))
	}
	switch {
	case !exists:
		return "pinned-test-not-found", err
	case !t.sawPass(file, name):
		return "pinned-test-not-seen-to-pass", err
	}
	return "", err
}

// sawPass reports whether a gate saw such a test of the file pass. Where the runner gives no names, it cannot be doubted.
func (t *Turn) sawPass(file, name string) bool {
	named := false
	plain := strings.NewReplacer("_", " ").Replace
	for _, verdict := range t.Verdicts {
		named = named || verdict.Named && len(verdict.Passed) < job.MostTests
		for _, test := range verdict.Passed {
			lacks := func(part string) bool { return !strings.Contains(plain(test.Name), plain(part)) }
			if (test.File == file || test.File == "") && !slices.ContainsFunc(qualifier().Split(name, -1), lacks) {
				return true
			}
		}
	}
	return !named
}
