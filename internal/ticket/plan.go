package ticket

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/project"
	"makegood/internal/text"
)

// The plan stands between these marks, in the issue and again in its pull request.
const (
	planOpening = "<!-- makegood:plan -->"
	planClosing = "<!-- makegood:plan-end -->"
)

// Split finds the plan in a body. What is around it belongs to people.
func Split(body string) (before, plan, after string) {
	end := strings.LastIndex(body, planClosing)
	start := strings.LastIndex(body[:max(end, 0)], planOpening)
	if start < 0 {
		return body, "", ""
	}
	// Zero-width spaces kept it from mentioning people and closing issues.
	plan = strings.ReplaceAll(text.Decode([]byte(body[start+len(planOpening):end])), "\u200b", "")
	return body[:start], strings.TrimSpace(plan), body[end+len(planClosing):]
}

// WithPlan puts a plan in a body, in place of an earlier one.
func WithPlan(body, plan string) string {
	before, _, after := Split(body)
	if before == body && body != "" {
		before += "\n\n"
	}
	return before + planOpening + "\n" + strings.TrimSpace(plan) + "\n\n" + planClosing + after
}

// MarkerOf is the marker of an issue or a pull request. The plan is read on
// its own too, so that a code block left open above it hides nothing.
func MarkerOf(body string) string {
	_, plan, _ := Split(body)
	inPlan, _ := doc.Marker(plan)
	inBody, _ := doc.Marker(body)
	return cmp.Or(inPlan, inBody)
}

// MarkerFor is the marker that a document has, or else the one that its files call for, or "".
func MarkerFor(d doc.Document, settings config.Tickets) string {
	if marker, _ := doc.Marker(d.Text); marker != "" {
		return marker
	}
	files := slices.DeleteFunc(slices.Clone(d.Touched), func(file string) bool { return !project.Matches(settings.NeedSession(), file) })
	for i, file := range files {
		files[i] = text.Code(file)
	}
	if len(files) == 0 {
		return ""
	}
	return doc.MarkerOpening + " changes " + text.List(files) + ", which an unattended agent cannot edit"
}

var closes = text.Pattern(`(?m)^Closes #(\d{1,9})\s*$`)

// IssueOf is the issue that a pull request's body closes. It is 0 for one without a plan, which is not ours.
func IssueOf(body string) (issue int) {
	before, plan, _ := Split(body)
	if match := closes().FindStringSubmatch(before); match != nil && plan != "" {
		issue, _ = strconv.Atoi(match[1]) // they are digits
	}
	return issue
}
