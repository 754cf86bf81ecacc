package reply

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/job"
	"makegood/internal/text"
)

// Report is the JSON object with which an agent that edits, and does not commit, ends its work.
type Report struct {
	Status          ReportStatus   `json:"status"`
	Summary         string         `json:"summary"`
	Friction        []job.Friction `json:"friction"`
	TestChange      string         `json:"testChange"`
	NoNewBehaviour  string         `json:"noNewBehaviour"`
	Interpretation  string         `json:"interpretationNotes"`
	Reconciliations []string       `json:"reconciliations"`
	Question        string         `json:"question"`
}

// ReportStatus says how the work ended.
type ReportStatus string

// The statuses that are no termination. The others blame the plan.
const (
	Complete ReportStatus = "complete"
	Failed   ReportStatus = "failed"
)

var reportStatuses = []ReportStatus{Complete, Failed, "terminated:ambiguity", "terminated:stale-references", "terminated:scope"}

// ReadReport reads the object that a reply ends with. One that is only quoted earlier does not count.
func ReadReport(reply string) (report Report, err error) {
	body := strings.Trim(reply, "` \t\r\n")
	for at := len(body); at > 0; {
		at = strings.LastIndex(body[:at], "\n{")
		if candidate := []byte(body[at+1:]); json.Valid(candidate) {
			if err := json.Unmarshal(candidate, &report); err != nil {
				return report, err
			}
			if !slices.Contains(reportStatuses, report.Status) {
				return report, fmt.Errorf("its status is %q, which is none of %v", report.Status, reportStatuses)
			}
			return report, nil
		}
	}
	return report, errors.New("it does not end with a JSON object")
}

var listNumber = text.Pattern(`(?m)^[ \t]*(?:\d+[.)]|\+|#+)[ \t]+`)

// Said returns what follows key on each line or list item that opens with it, unless that is "none".
func Said(reply, key string) (values []string) {
	for _, value := range Values(listNumber().ReplaceAllString(reply, ""), key) {
		if value = Something(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Something is s on one line, or "" if s only says that there is nothing to say.
func Something(s string) string {
	if s = text.Line(s, 20000); slices.Contains([]string{"none", "n/a", "no", "null"}, strings.ToLower(strings.Trim(s, ".*_` "))) {
		return ""
	}
	return s
}

var score = text.Pattern(`(?i)\b(convention|tests|patterns|completeness)\W{1,3}([0-3])\b`)

// Scores reads an evaluator's last SCORES line; it is nil unless all four marks are there.
func Scores(reply string) *job.Scores {
	lines := append([]string{""}, Values(reply, "SCORES")...)
	scores := job.Scores{-1, -1, -1, -1}
	for _, match := range score().FindAllStringSubmatch(lines[len(lines)-1], -1) {
		if at := slices.IndexFunc(job.Dimensions[:], func(name string) bool { return strings.EqualFold(name, match[1]) }); at >= 0 {
			scores[at], _ = strconv.Atoi(match[2])
		}
	}
	if slices.Contains(scores[:], -1) {
		return nil
	}
	return &scores
}
