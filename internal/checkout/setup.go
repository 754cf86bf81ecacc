package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/project"
	"makegood/internal/text"
)

// installation remembers what copy and setup did in a checkout, so that it is done again only when the outcome could differ.
type installation struct {
	Recipe string            `json:"recipe"` // names the command and the copied files
	Commit git.Hash          `json:"commit"`
	Made   []string          `json:"made"`  // untracked files, and wholly untracked folders
	Marks  map[string]string `json:"marks"` // of everything in those
	Reads  reading           `json:"reads"`
	Edits  bool              `json:"edits"` // it wrote where a reset undoes its work
}

// reading says which tracked files an installation may have read.
type reading string

const (
	readsNothing   reading = "nothing"
	readsManifests reading = "manifests"
	readsAnything  reading = "anything"
)

func installationPath(at git.Repo) string { return filepath.Join(at.OwnDir(), "makegood-setup.json") }

// SetupError is a setup command that failed.
type SetupError struct{ Result }

func (e *SetupError) Error() string {
	return fmt.Sprintf("setup failed: %s (%s): exit %d\n%s", e.Command.Line, e.Command.Source, e.Exit, e.Output)
}

func (cs *Checkouts) recipe(copies *copies) string {
	return text.Digest(cs.Command(project.Setup).Line, copies.digest())
}

// installedFor returns the checkout's last installation, and whether one for commit would come out the same.
func (cs *Checkouts) installedFor(ctx context.Context, at git.Repo, commit git.Hash) (last installation, current bool) {
	copies, err := cs.toCopy(ctx)
	if err != nil || disk.ReadJSON(installationPath(at), &last) != nil || last.Recipe != cs.recipe(copies) {
		return last, false
	}
	return last, last.Reads == readsNothing || !cs.differs(ctx, last.Commit, commit, func(file string) bool {
		return last.Reads == readsAnything || project.AffectsSetup(file) || cs.Kind(file) == project.Manifest
	})
}

func (cs *Checkouts) differs(ctx context.Context, from, to git.Hash, matters func(file string) bool) bool {
	if from == to {
		return false
	}
	diffs, err := cs.Repo.DiffEach(ctx, from, []git.Hash{to})
	return err != nil || slices.ContainsFunc(diffs[to], func(c git.Change) bool { return matters(c.Path) })
}

func (cs *Checkouts) install(ctx context.Context, at git.Repo, commit git.Hash) error {
	copies, err := cs.toCopy(ctx)
	if err != nil {
		return err
	}
	command := cs.Command(project.Setup)
	if command.Line == "" && len(copies.files) == 0 {
		return nil
	}
	if at.Dir != cs.Repo.Dir { // the originals are there
		if err := copies.into(at.Dir); err != nil {
			return err
		}
	}
	done := installation{Recipe: cs.recipe(copies), Commit: commit, Reads: readsNothing}
	if command.Line != "" {
		result, err := cs.execute(ctx, at, commit, command)
		if err != nil {
			return err
		}
		if !result.Passed() {
			return &SetupError{result}
		}
		edited, err := at.Modified(ctx)
		if err != nil {
			return err
		}
		done.Edits = len(edited) > 0 || cs.Setup != nil && disk.Exists(filepath.Join(at.Dir, ".gitmodules"))
	}
	if done.Made, err = at.Untracked(ctx); err != nil {
		return err
	}
	// Python trusts cached bytecode whose source has the same size and second.
	done.Made = slices.DeleteFunc(done.Made, isBytecode)
	done.Marks = map[string]string{}
	done.walk(at.Dir, cs.Caches, func(path, mark string) { done.Marks[path] = mark })
	if command.Line != "" {
		done.Reads = cs.readBySetup(ctx, commit, done.Made)
	}
	return disk.WriteLightly(installationPath(at), done)
}

// What package managers write when they only install.
var dependencyFolders = strings.Fields(`node_modules .yarn .pnp.* .venv *.egg-info`)

// A package's own scripts that run when it is installed. Husky's is switched off.
const installScript = `"((pre|post)?install|(pre|post)?prepare)" *: *"([^h]|h[^u]|husky[^"]*[&;|])`

// readBySetup trusts only a detected install that built nothing to have read just the manifests.
func (cs *Checkouts) readBySetup(ctx context.Context, commit git.Hash, made []string) reading {
	built := slices.ContainsFunc(made, func(path string) bool {
		path = strings.TrimSuffix(path, "/")
		return !project.Matches(slices.Concat(dependencyFolders, project.Lockfiles, cs.Copy, cs.Caches), path)
	})
	if cs.Setup != nil || built {
		return readsAnything
	}
	if scripted, err := cs.Repo.Matches(ctx, commit, installScript, "*package.json"); scripted || err != nil {
		return readsAnything
	}
	return readsManifests
}

// restore removes what commands have added to the installation. It fails if they changed or removed a part of it.
func (i installation) restore(dir string, caches []string) bool {
	intact, removed := 0, true
	i.walk(dir, caches, func(path, mark string) {
		if original, known := i.Marks[path]; !known {
			removed = git.RemoveAll(filepath.Join(dir, path)) == nil && removed
		} else if original == mark {
			intact++
		}
	})
	return removed && intact == len(i.Marks) && !i.Edits
}

func isBytecode(path string) bool { return filepath.Base(path) == "__pycache__" }

// walk visits all that was made, but for caches. The bytecode of an unchanged dependency is one.
func (i installation) walk(dir string, caches []string, visit func(path, mark string)) {
	for _, made := range i.Made {
		_ = filepath.WalkDir(filepath.Join(dir, made), func(full string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // what cannot be read has no mark, and so counts as changed
			}
			path, _ := filepath.Rel(dir, full) // both are absolute
			if entry.IsDir() && (isBytecode(path) || slices.Contains(caches, path) || slices.Contains(caches, path+"/")) {
				return fs.SkipDir
			}
			if info, err := entry.Info(); err == nil {
				visit(path, markOf(info))
			}
			return nil
		})
	}
}

// markOf changes whenever the file is written.
func markOf(info fs.FileInfo) string {
	if info.IsDir() {
		return info.Mode().String()
	}
	return fmt.Sprintf("%o %x %x %x", info.Mode(), info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ino)
}
