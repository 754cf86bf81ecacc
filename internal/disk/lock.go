package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked")

// Lock waits for the lock at path. Closing the file releases it.
func Lock(ctx context.Context, path string) (*os.File, error) {
	return lock(ctx, path, syscall.LOCK_EX)
}

// TryLock takes the lock at path or returns ErrLocked.
func TryLock(ctx context.Context, path string) (*os.File, error) {
	return lock(ctx, path, syscall.LOCK_EX|syscall.LOCK_NB)
}

// AwaitFree returns once nobody holds the lock at path.
func AwaitFree(ctx context.Context, path string) error {
	file, err := lock(ctx, path, syscall.LOCK_SH)
	if err != nil {
		return err
	}
	return file.Close()
}

// Held reports whether somebody holds the lock at path. It writes nothing.
func Held(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func lock(ctx context.Context, path string, how int) (*os.File, error) {
	file, err := open(path, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	taken := make(chan error, 1)
	go func() { taken <- syscall.Flock(int(file.Fd()), how) }()
	select {
	case err = <-taken:
	case <-ctx.Done():
		go func() {
			_, _ = <-taken, file.Close() // the lock may yet be granted, and must not then be kept
		}()
		return nil, ctx.Err()
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return file, nil
}
