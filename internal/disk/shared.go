package disk

import (
	"context"
	"os"
	"syscall"
)

// Share waits for a lock at path that others may hold too, and that keeps Lock waiting.
func Share(ctx context.Context, path string) (*os.File, error) {
	return lock(ctx, path, syscall.LOCK_SH)
}
