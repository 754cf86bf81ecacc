package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/text"
)

// Exclude has git ignore a pattern in every worktree of this clone, without a change to any tracked file.
func (r Repo) Exclude(pattern string) error {
	file := filepath.Join(r.Common, "info", "exclude")
	patterns, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Split(text.Decode(patterns), "\n"), pattern) {
		return nil
	}
	return disk.Write(file, fmt.Appendf(patterns, "\n%s\n", pattern))
}
