package run

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/guard"
	"makegood/internal/record"
)

// The mark names the guard, so that it says nothing of a later resume.
const endingMark = ".ending"

// MarkEnding says that the run in dir needs no more checkouts. Of runs that end together, the last can so remove those that they share.
func MarkEnding(dir string) error {
	return disk.Write(filepath.Join(dir, endingMark), fmt.Append(nil, guard.Holder(dir)))
}

// AtWork names the runs that are going, and are not about to end.
func AtWork(repo git.Repo) []string {
	var ending []string
	for _, dir := range record.All(repo) {
		if mark, err := os.ReadFile(filepath.Join(dir, endingMark)); err == nil && string(mark) == fmt.Sprint(guard.Holder(dir)) {
			ending = append(ending, filepath.Base(dir))
		}
	}
	return slices.DeleteFunc(Live(repo), func(name string) bool { return slices.Contains(ending, name) })
}
