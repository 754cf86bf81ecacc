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
	Unsaid bool // the work was changed, and no commit says what for
	Why    string
	Commit git.Hash
}

// Said is a revision's answers, by the names of the findings.
type Said map[string]Answer

var answerLine = text.Pattern(`(?m)^(Fixed|Skipped): *([A-Z][\w-]*(?:, *[A-Z][\w-]*\d)*)[ ,:]*(.*)$`)

// Answers reads a revision's commits, and lists the open findings that they leave out.
func Answers(ctx context.Context, j *job.Job) (answers Said, missing []string, err error) {
	if len(j.Ticket.Threads) == 0 {
		return nil, nil, nil
	}
	answers, err = AnswersSince(ctx, j, j.Ticket.Pushed)
	for _, thread := range j.Ticket.Threads {
		if _, answered := answers[thread.Name]; !answered {
			missing = append(missing, thread.Name)
		}
	}
	return answers, missing, err
}

// AnswersSince reads the job's own commits that were not yet pushed. Those of the base, and pushed ones, answer other reviews.
func AnswersSince(ctx context.Context, j *job.Job, pushed git.Hash) (Said, error) {
	own, err := j.Repo.Log(ctx, j.Base, j.Head)
	if err != nil {
		return nil, err
	}
	unpushed, err := j.Repo.Log(ctx, pushed, j.Head)
	answers := Said{}
	for _, commit := range unpushed {
		if !slices.ContainsFunc(own, func(c git.Commit) bool { return c.Commit == commit.Commit }) {
			continue
		}
		for _, match := range answerLine().FindAllStringSubmatch(commit.Message, -1) {
			for name := range strings.SplitSeq(match[2], ",") {
				answers[strings.TrimSpace(name)] = Answer{Fixed: match[1] == "Fixed", Why: match[3], Commit: commit.Commit}
			}
		}
	}
	return answers, err
}

// SessionCommand starts an operator's session under a name that says what it is for.
func SessionCommand(name, title string) string {
	words := strings.Fields(text.Line(title, 60))
	return "claude -n " + text.Quote(name+": "+strings.Join(words[:min(len(words), 5)], " "))
}
