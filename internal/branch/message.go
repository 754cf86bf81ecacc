package branch

import (
	"context"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"makegood/internal/config"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// commitlint's usual rules allow no longer line.
const longestLine = 100

// trailer folds a long value onto further lines, as git allows.
func trailer(key, value string) string {
	return strings.ReplaceAll(wordwrap.WrapString(key+value, longestLine-1), "\n", "\n ")
}

func unfold(message string) string { return strings.ReplaceAll(message, "\n ", " ") }

func committing(repo git.Repo, settings *config.Settings) git.Committing {
	return git.Committing{Timeout: settings.CommitTimeout.Duration(), SignOff: settings.SignOff, Hooks: settings.MessageHooks, Source: repo}
}

// commit runs the user's hooks in the job's worktree once it has one, since they may ask for the branch's name.
func (m merger) commit(ctx context.Context, tree git.Hash, message string, parents ...git.Hash) (git.Hash, error) {
	return m.workplace().Commit(ctx, committing(m.Repo, m.settings), tree, message, parents...)
}

func (m merger) workplace() git.Repo {
	if own := m.Repo.At(m.Worktree); m.Worktree != "" && own.OwnDir() != "" {
		return own
	}
	return m.Repo
}

func mergeMessage(what string) string { return text.Line("chore: merge "+what, longestLine) }

// CheckMessages fails if the user's hooks would refuse the job's flip, which is better known before it is built.
func CheckMessages(ctx context.Context, j *job.Job, settings *config.Settings) error {
	return merger{j, settings}.workplace().CheckMessage(ctx, committing(j.Repo, settings), Flipper{}.message(j, j.Head))
}
