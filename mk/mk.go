// Package mk carries the make files inside the tools.
package mk

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"makegood/internal/disk"
	"makegood/internal/text"
)

//go:embed *.mk *.sh
var files embed.FS

// Requests declares what users may type.
//
//go:embed requests.toml
var Requests string

// Install puts the make files in the user's cache, and returns the path of the
// entry file. Each version has its own folder, so an upgrade cannot change a run that is going.
func Install() (string, error) {
	names, _ := fs.Glob(files, "*")
	contents := make([]string, len(names))
	for i, name := range names {
		content, _ := files.ReadFile(name)
		contents[i] = string(content)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "makegood", "mk-"+text.Digest(contents...)[:12])
	for i, name := range names {
		if there, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(there, []byte(contents[i])) {
			if err := disk.Write(filepath.Join(dir, name), []byte(contents[i])); err != nil {
				return "", err
			}
		}
	}
	return filepath.Join(dir, "implement.mk"), nil
}
