package checkout

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/proc"
)

var importPaths = []string{"PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "CLASSPATH"}

// Lists where Python imports from, including the two kinds of editable install.
const listImportRoots = `
import os, sys
roots = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        roots += [os.path.dirname(path) for path in getattr(module, "MAPPING", {}).values()]
print("\n".join(root for root in roots if root))
`

// Env is the user's environment for a command in dir, with every import path
// that leads into the user's own checkout led into dir instead.
func (cs *Checkouts) Env(ctx context.Context, dir string) []string {
	env := proc.UserEnv()
	for _, name := range importPaths {
		paths := filepath.SplitList(os.Getenv(name))
		for i, path := range paths {
			if twin := cs.twin(path, dir); twin != "" {
				paths[i] = twin
			}
		}
		if name == "PYTHONPATH" {
			for i, folder := range cs.PythonPath {
				paths = slices.Insert(paths, i, filepath.Join(dir, folder))
			}
			for _, root := range cs.pythonRoots(ctx) {
				if twin := cs.twin(root, dir); twin != "" && !slices.Contains(paths, twin) {
					paths = append(paths, twin)
				}
			}
		}
		if len(paths) > 0 {
			env = append(env, name+"="+strings.Join(paths, string(filepath.ListSeparator)))
		}
	}
	// A folder of programs may also hold ignored ones, so the user's stays behind its twin.
	var programs []string
	for _, path := range filepath.SplitList(os.Getenv("PATH")) {
		if twin := cs.twin(path, dir); twin != "" {
			programs = append(programs, twin)
		}
		programs = append(programs, path)
	}
	return append(env, "PATH="+strings.Join(programs, string(filepath.ListSeparator)))
}

// twin is the place in dir that matches a place in the user's checkout, if both exist.
func (cs *Checkouts) twin(path, dir string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	resolved, err := filepath.EvalSymlinks(path)
	inside, _ := filepath.Rel(cs.Repo.Top(), resolved)
	if twin := filepath.Join(cs.Repo.At(dir).Top(), inside); err == nil && filepath.IsLocal(inside) && disk.Exists(twin) {
		return twin
	}
	return ""
}

func (cs *Checkouts) pythonRoots(ctx context.Context) []string {
	if cs.editable == nil {
		cs.editable = []string{}
		if python := cs.Python(); python != "" {
			// With no Python there is nothing to lead astray, and the test command will say so.
			out, _ := proc.Cmd{Args: []string{python, "-c", listImportRoots}, Dir: "/", Env: proc.UserEnv(), Timeout: time.Minute}.Output(ctx)
			cs.editable = strings.Split(string(out), "\n")
		}
	}
	return cs.editable
}
