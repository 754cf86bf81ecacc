package agent

import (
	"cmp"
	"os"
	"path/filepath"

	"makegood/internal/disk"
	"makegood/internal/proc"
)

// downloads is where package managers keep what they fetch, if not in the user's cache folder.
// It names none of the folders that hold their programs, settings or logins.
var downloads = []struct {
	program  string
	variable string // moves root
	root     string // under the home folder
	folder   string // under root
}{
	{"npm", "npm_config_cache", ".npm", ""},
	{"yarn", "YARN_GLOBAL_FOLDER", ".yarn/berry", ""},
	{"pnpm", "PNPM_HOME", ".local/share/pnpm", "store"},
	{"bun", "BUN_INSTALL", ".bun", "install/cache"},
	{"go", "GOPATH", "go", "pkg"},
	{"go", "GOMODCACHE", "go/pkg/mod", ""},
	{"cargo", "CARGO_HOME", ".cargo", "registry"},
	{"cargo", "CARGO_HOME", ".cargo", "git"},
	{"mvn", "", ".m2", "repository"},
}

// caches lists the folders that building and installing a dependency write. A sandbox can open only those that exist.
func caches() (dirs []string) {
	if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(cache, 0o700) == nil {
		dirs = append(dirs, cache)
	}
	home, _ := os.UserHomeDir() // without one, only the variables give absolute paths
	for _, d := range downloads {
		root := cmp.Or(os.Getenv(d.variable), filepath.Join(home, d.root))
		dir := filepath.Join(filepath.SplitList(root)[0], d.folder)
		if filepath.IsAbs(dir) && (disk.Exists(dir) || proc.Found(d.program) && os.MkdirAll(dir, 0o755) == nil) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
