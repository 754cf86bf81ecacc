package report

import (
	"bytes"
	"context"
	"time"

	"makegood/internal/disk"
	"makegood/internal/proc"
	"makegood/internal/record"
)

// Notify gives the run's status, as JSON, to the command that the user has set for that.
func Notify(ctx context.Context, r *record.Run) error {
	if r.Notify == "" {
		return nil
	}
	status, err := Look(r)
	if err != nil {
		return err
	}
	line, err := disk.JSON(status)
	if err != nil {
		return err
	}
	tell := proc.Cmd{Args: proc.Sh(r.Notify), Dir: r.Repo.Dir, Env: proc.UserEnv(), Stdin: bytes.NewReader(line), Timeout: 30 * time.Second}
	_, err = tell.Output(ctx)
	return err
}
