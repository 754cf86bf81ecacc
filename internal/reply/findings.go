package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

var (
	findingField = text.Pattern("(?i)^[\\s*_`-]*(severity|structural|structural_reason|region|region_lines|pattern_tags|summary|evidence)" +
		"[*_`]*:[*_]*\\s*(.*)$")
	oneLineField  = text.Pattern(`(\w+)=(\S+)`)
	lineRange     = text.Pattern(`:(\d+)(?:\s*[-–]\s*(\d+))?`)
	leadingDigits = text.Pattern(`^\d{1,6}`)
)

// Findings reads every finding. In doubt a finding counts: one that is cut short is kept, and one with no known severity is major.
func Findings(reply string) (findings []job.Finding) {
	for _, lines := range blocks(reply, "FINDING", true) {
		fields, key := map[string]string{}, ""
		for _, line := range lines {
			// Quoted evidence may look like a field; the first of each name is the real one.
			if match := findingField().FindStringSubmatch(line); match != nil && fields[strings.ToLower(match[1])] == "" {
				key, line = strings.ToLower(match[1]), match[2]
			}
			fields[key] += line + "\n"
		}
		findings = append(findings, finding(fields))
	}
	for _, line := range Values(reply, "REVIEW_FINDING") {
		head, summary, _ := strings.Cut(line, "|")
		fields := map[string]string{"summary": summary, "structural_reason": summary}
		for _, pair := range oneLineField().FindAllStringSubmatch(head, -1) {
			fields[strings.Replace(pair[1], "ref", "region", 1)] = pair[2]
		}
		findings = append(findings, finding(fields))
	}
	return findings
}

func finding(fields map[string]string) job.Finding {
	word := func(key string) string {
		first, _, _ := strings.Cut(fields[key], "\n")
		return strings.Trim(first, "*` \t.\"")
	}
	f := job.Finding{
		Severity: job.Severity(strings.ToLower(word("severity"))),
		Region:   text.Line(strings.ReplaceAll(word("region"), "`", ""), 300),
		Summary:  text.Line(cmp.Or(fields["summary"], fields[""], "(no summary)"), 1000),
		Evidence: text.Clip(strings.Trim(text.Plain(strings.TrimPrefix(fields["evidence"], "|\n")), "\n"), 2000),
	}
	if f.Severity.Rank() < 0 {
		f.Severity = job.Major
	}
	if reason := word("structural_reason"); strings.EqualFold(word("structural"), "true") && !strings.EqualFold(reason, "none") {
		f.Structural = text.Line(reason, 500)
	}
	f.Lines, _ = strconv.Atoi(leadingDigits().FindString(word("region_lines")))
	if match := lineRange().FindStringSubmatch(f.Region); f.Lines == 0 && match != nil {
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2])
		f.Lines = min(max(last-first+1, 1), 1e6)
	}
	for tag := range strings.SplitSeq(strings.Trim(word("pattern_tags"), "[]"), ",") {
		tag = strings.Join(strings.Fields(strings.ToLower(strings.Trim(text.Line(tag, 60), "\"'`[]"))), "-")
		if tag != "" && tag != "none" && !slices.Contains(f.Tags, tag) {
			f.Tags = append(f.Tags, tag)
		}
	}
	return f
}

// SelfReview reads the findings of a builder's last self-review.
func SelfReview(reply string) []job.Finding {
	all := blocks(reply, "SELF_REVIEW", true)
	if len(all) == 0 {
		return nil
	}
	return Findings(strings.Join(all[len(all)-1], "\n"))
}

// Reviewed reports whether the reply accounts for file, with a finding or a line that says it has none.
func Reviewed(reply string) func(file string) bool {
	clean := map[string]bool{}
	for line := range strings.Lines(reply) {
		// Underscores are not taken for emphasis here: they begin too many file names.
		if _, name, found := strings.Cut(line, "FILE_REVIEWED_NO_FINDINGS"); found {
			name = strings.Trim(name, ":*` \t\r\n")
			if unquoted, err := strconv.Unquote(name); err == nil { // as git prints unusual names
				name = unquoted
			}
			clean[strings.TrimPrefix(name, "./")] = true
		}
	}
	for _, f := range Findings(reply) {
		clean[strings.TrimPrefix(FileOf(f.Region), "./")] = true
	}
	return func(file string) bool { return clean[file] }
}

// SaysFixed reports whether a line says, with nothing to qualify it, that the earlier finding with this number is fixed.
func SaysFixed(reply string, number int) bool {
	return slices.ContainsFunc(Values(reply, "FINDING_FIXED"), func(value string) bool {
		return strings.Trim(value, emphasis+"#.") == strconv.Itoa(number)
	})
}

// FileOf is the file that a region such as "a.go:3-9" is in.
func FileOf(region string) string {
	if at := lineRange().FindStringIndex(region); at != nil {
		return region[:at[0]]
	}
	return region
}

// Coverage reads the last whole coverage map, as the reviewer gave it.
func Coverage(reply string) (rows []job.Coverage) {
	all := blocks(reply, "COVERAGE_MAP", false)
	if len(all) == 0 {
		return nil
	}
	for _, value := range Values(strings.Join(all[len(all)-1], "\n"), "COVERAGE") {
		if fields := strings.Fields(value); len(fields) >= 2 {
			status := job.CoverageStatus(strings.ToLower(strings.Trim(fields[1], emphasis+":")))
			evidence := text.Line(strings.Join(fields[2:], " "), 400)
			rows = append(rows, job.Coverage{Requirement: strings.Trim(fields[0], emphasis+":"), Status: status, Evidence: evidence})
		}
	}
	return rows
}
