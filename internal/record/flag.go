package record

import (
	"context"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
)

// Flag is the flag of the commands that read a run.
type Flag struct {
	Dir string `name:"run" aliases:"logdir" env:"MAKEGOOD_RUN" placeholder:"DIR" help:"The run's folder or name (default: the latest)."`
}

// Open reads the run that the flag names.
func (f Flag) Open(ctx context.Context) (*Run, error) {
	if disk.Exists(f.Dir) || strings.Contains(f.Dir, "/") {
		return Open(f.Dir)
	}
	repo, err := git.Open(ctx, "")
	switch {
	case err != nil:
		return nil, err
	case f.Dir != "":
		return Named(repo, f.Dir)
	}
	return Latest(repo)
}
