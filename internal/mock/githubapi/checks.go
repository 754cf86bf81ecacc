package githubapi

import (
	"net/http"
	"os"
	"strings"
)

// rollup reads the file github-checks. Each line is one look at the checks and
// is used up by it, except for the last:
//
//	unit=IN_PROGRESS
//	unit=SUCCESS ci/legacy=PENDING
//
// A name with a slash is a commit status; any other is a check run. A line that
// starts with a commit's hash shows its checks for that commit only.
func (s *state) rollup(commit string) (any, error) {
	script, _ := os.ReadFile(s.path("github-checks")) // without it there is no CI
	look, later, _ := strings.Cut(string(script), "\n")
	if later != "" {
		if err := os.WriteFile(s.path("github-checks"), []byte(later), 0o644); err != nil {
			return nil, err
		}
	}
	var checks []object
	for word := range strings.FieldsSeq(strings.TrimPrefix(look, commit)) {
		switch name, result, isCheck := strings.Cut(word, "="); {
		case !isCheck:
			return nil, nil
		case strings.Contains(name, "/"):
			checks = append(checks, object{"__typename": "StatusContext", "context": name, "state": result})
		case result == "QUEUED" || result == "IN_PROGRESS":
			checks = append(checks, object{"__typename": "CheckRun", "name": name, "status": result})
		default:
			checks = append(checks, object{"__typename": "CheckRun", "name": name, "status": "COMPLETED", "conclusion": result})
			checks[len(checks)-1]["detailsUrl"] = "https://github.com/o/r/actions/runs/1/job/2"
		}
	}
	if checks == nil {
		return nil, nil
	}
	return object{"contexts": connection(checks)}, nil
}

// plain is an answer that is not JSON.
type plain []byte

// jobLog serves the file github-job-log as the log of every check run. Without it, the log has expired.
func (s *state) jobLog(*http.Request, object) (any, error) {
	log, err := os.ReadFile(s.path("github-job-log"))
	if err != nil {
		return nil, refuse(http.StatusGone, "Gone")
	}
	return plain(log), nil
}
