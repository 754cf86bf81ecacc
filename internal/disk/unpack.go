package disk

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// Unpack keeps files, given by name, in a folder that is named after what they hold, and returns it. It writes only
// those that are missing or altered. Each version has its own folder, so an upgrade cannot change a run that is going.
func Unpack(stem string, files map[string]string) (string, error) {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	dir := stem + "-" + text.Digest(parts...)[:12]
	for name, content := range files {
		path := filepath.Join(dir, name)
		if there, _ := os.ReadFile(path); string(there) == content {
			continue
		}
		put := pick.If(strings.HasPrefix(content, "#!"), WriteProgram, Write)
		if err := put(path, []byte(content)); err != nil {
			return "", err
		}
	}
	return dir, nil
}
