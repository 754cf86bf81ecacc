package ticket

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Answer is what a revision says of one finding. It is a line of a commit message, whoever does the work.
type Answer struct {
	Fixed  bool
	Why    string
	Commit git.Hash
}

var answerLine = text.Pattern(`(?m)^(Fixed|Skipped): *([A-Z][\w-]*(?:, *[A-Z][\w-]*\d)*)[ ,:]*(.*)$`)

// Answers reads a revision's commits, and lists the open findings that they leave out.
func Answers(ctx context.Context, j *job.Job) (answers map[string]Answer, missing []string, err error) {
	if len(j.Ticket.Threads) == 0 {
		return nil, nil, nil
	}
	// Commits that came in with the base answer other pull requests, and pushed ones earlier reviews.
	own, err := j.Repo.Log(ctx, j.Base, j.Head)
	if err != nil {
		return nil, nil, err
	}
	unpushed, err := j.Repo.Log(ctx, j.Ticket.Pushed, j.Head)
	answers = map[string]Answer{}
	for _, commit := range unpushed {
		if !slices.ContainsFunc(own, func(c git.Commit) bool { return c.Commit == commit.Commit }) {
			continue
		}
		for _, match := range answerLine().FindAllStringSubmatch(commit.Message, -1) {
			for name := range strings.SplitSeq(match[2], ",") {
				answers[strings.TrimSpace(name)] = Answer{match[1] == "Fixed", match[3], commit.Commit}
			}
		}
	}
	for _, thread := range j.Ticket.Threads {
		if _, answered := answers[thread.Name]; !answered {
			missing = append(missing, thread.Name)
		}
	}
	return answers, missing, err
}

// SessionCommand starts an operator's session under a name that says what it is for.
func SessionCommand(name, title string) string {
	words := strings.Fields(text.Line(title, 60))
	return "claude -n " + text.Quote(name+": "+strings.Join(words[:min(len(words), 5)], " "))
}
