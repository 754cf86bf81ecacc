package proc

import (
	"os"
	"slices"
	"strings"
)

// An outer `make -i` would turn a red `make test` green, and a GIT_DIR would
// aim every git command at another repository.
var inherited = []string{
	"MAKEFLAGS", "GNUMAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES", "MAKEFILES", "MAKE_TERMOUT", "MAKE_TERMERR",
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_QUARANTINE_PATH",
}

// ToolEnv is the environment for git, gh and makegood's own tools.
func ToolEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(inherited, name)
	})
}

// UserEnv is the environment for agents and project commands: the user's, without our settings.
func UserEnv() []string {
	return slices.DeleteFunc(ToolEnv(), func(pair string) bool {
		return strings.HasPrefix(pair, "MAKEGOOD_") || strings.HasPrefix(pair, "THROUGHLINE_") || strings.HasPrefix(pair, "CI_CHECKS_")
	})
}
