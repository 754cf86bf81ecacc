package record

import (
	"context"

	"makegood/internal/git"
)

// Flag is the flag of the commands that read a run.
type Flag struct {
	Dir string `name:"run" aliases:"logdir" placeholder:"DIR" help:"The run's folder (default: the latest)."`
}

// Open reads the run that the flag names.
func (f Flag) Open(ctx context.Context) (*Run, error) {
	if f.Dir != "" {
		return Open(f.Dir)
	}
	repo, err := git.Open(ctx, "")
	if err != nil {
		return nil, err
	}
	return Latest(repo)
}
