package github

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"makegood/internal/text"
)

// MayPush asks for a user's real permission. GitHub tells only a caller who may push; for any other it is not known.
func (c *Client) MayPush(ctx context.Context, login string) (may, known bool, err error) {
	var answer struct{ Permission string } // maintain is given as write, and triage as read
	err = c.rest(ctx, "GET", "collaborators/"+url.PathEscape(login)+"/permission", nil, &answer)
	switch {
	case Refused(err, 404):
		return false, true, nil
	case Refused(err, 403) && !strings.Contains(err.Error(), "rate limit"):
		return false, false, nil
	}
	return answer.Permission == "admin" || answer.Permission == "write", true, err
}

var actionsJob = text.Pattern(`/actions/runs/\d+/jobs?/(\d+)`)

// Log is the log of a check that ran on GitHub Actions. It is "" for any other, and for one that has expired or may not be read.
func (c *Client) Log(ctx context.Context, check Check) (string, error) {
	match := actionsJob().FindStringSubmatch(check.Details)
	if match == nil {
		return "", nil
	}
	log, err := c.gh(ctx, nil, nil, "api", fmt.Sprintf("repos/%s/actions/jobs/%s/logs", c.Name, match[1]), "--hostname="+c.Host)
	if err != nil && !strings.Contains(err.Error(), "HTTP 5") {
		return "", nil
	}
	return log, err
}
