// Package mk carries the make files inside the tools.
package mk

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/text"
)

//go:embed *.mk *.sh
var files embed.FS

// Requests declares what users may type.
//
//go:embed requests.toml
var Requests string

// Install puts the make files with the user's data, and returns the path of the entry file. A cache could be
// purged while a run needs them. Each version has its own folder, so an upgrade cannot change a run that is going.
func Install() (string, error) {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		data = filepath.Join(home, ".local", "share")
	}
	return installIn(filepath.Join(data, "makegood"))
}

// Includable is Install for make's `include`, which would split a path at a space. Make reads the file only as it starts.
func Includable() (string, error) {
	entry, err := Install()
	if err != nil || !strings.ContainsAny(entry, " \t\n*?[\\") {
		return entry, err
	}
	dir := fmt.Sprint("/tmp/makegood-mk-", os.Getuid())
	_ = os.Mkdir(dir, 0o700) // it may be there
	info, err := os.Lstat(dir)
	if err != nil || info.Mode()&(fs.ModeType|fs.ModePerm) != fs.ModeDir|0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", fault.New("set XDG_DATA_HOME to a folder with no space in its path", "make cannot include %s, and %s is not yours", entry, dir)
	}
	return installIn(dir)
}

func installIn(parent string) (string, error) {
	names, _ := fs.Glob(files, "*")
	contents := make([]string, len(names))
	for i, name := range names {
		content, _ := files.ReadFile(name)
		contents[i] = string(content)
	}
	dir := filepath.Join(parent, "mk-"+text.Digest(contents...)[:12])
	for i, name := range names {
		if there, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(there, []byte(contents[i])) {
			if err := disk.Write(filepath.Join(dir, name), []byte(contents[i])); err != nil {
				return "", err
			}
		}
	}
	return filepath.Join(dir, "implement.mk"), nil
}
