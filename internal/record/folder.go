package record

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
)

// Folder is the checkout's link to the runs. They are kept in the git folder, out of reach of `git clean`.
const Folder = doc.Folder + "/.implement-logs"

const latest = "latest"

func home(repo git.Repo) string  { return repo.Private("runs") }
func shown(repo git.Repo) string { return filepath.Join(repo.Dir, Folder) }

// folders is where runs are: in the git folder and, until Gather has moved those of format 1's first release, in the checkout.
func folders(repo git.Repo) []string {
	if info, err := os.Lstat(shown(repo)); err == nil && info.IsDir() && len(namesIn(shown(repo))) > 0 {
		return []string{home(repo), shown(repo)}
	}
	return []string{home(repo)}
}

// ErrNoRun means that the repository has no run.
var ErrNoRun = errors.New("there is no run in this repository")

// Latest opens the repository's most recent run.
func Latest(repo git.Repo) (*Run, error) {
	folders := folders(repo)
	link := filepath.Join(folders[len(folders)-1], latest)
	if _, err := os.Stat(link); errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Input("start one with `make implement`", "%w", ErrNoRun)
	}
	return openIn(repo, link)
}

// Named opens a run by its name.
func Named(repo git.Repo, name string) (*Run, error) {
	for _, dir := range All(repo) {
		if filepath.Base(dir) == name {
			return openIn(repo, dir)
		}
	}
	return nil, fault.Input("implement-status names the runs", "there is no run %q", name)
}

// Resumable opens the runs that are going or could go on, newest first.
func Resumable(repo git.Repo) (runs []*Run) {
	for _, dir := range slices.Backward(All(repo)) {
		if r, unreadable := openIn(repo, dir); unreadable == nil && r.Resumable {
			runs = append(runs, r)
		}
	}
	return runs
}

func openIn(repo git.Repo, dir string) (*Run, error) {
	r, err := Open(dir)
	if err == nil && (r.Repo.Common != repo.Common || !disk.Exists(r.Repo.Dir)) { // its checkout has been moved or removed
		r.Repo = repo
	}
	return r, err
}

// adopt marks the runs that the first release could go on with, which it knew by their links.
func adopt(folder string) (err error) {
	for _, link := range []string{latest, "set-aside"} {
		if r, none := Open(filepath.Join(folder, link)); none == nil && r.State != Finished {
			r.Resumable = true
			err = cmp.Or(err, r.Save())
		}
	}
	return err
}

// DirOf is the folder of the run with this name.
func DirOf(repo git.Repo, name string) string { return filepath.Join(home(repo), name) }

// All lists the folders of the repository's runs, oldest first.
func All(repo git.Repo) (dirs []string) {
	for _, folder := range folders(repo) {
		for _, name := range namesIn(folder) {
			dirs = append(dirs, filepath.Join(folder, name))
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Compare(filepath.Base(a), filepath.Base(b)) })
	return dirs
}

// namesIn leaves out links.
func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // there may be none
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Gather moves any runs that are in the checkout to the git folder, and leaves the link in their place.
func Gather(repo git.Repo) error {
	if err := os.MkdirAll(home(repo), 0o755); err != nil {
		return err
	}
	if info, err := os.Lstat(shown(repo)); err == nil && info.IsDir() {
		if newest, err := os.Readlink(filepath.Join(shown(repo), latest)); err == nil {
			if err := cmp.Or(adopt(shown(repo)), MakeLatest(repo, newest)); err != nil {
				return err
			}
		}
		entries, err := os.ReadDir(shown(repo))
		for _, entry := range entries {
			if name := entry.Name(); entry.Type() != fs.ModeSymlink && name != ".gitignore" {
				err = cmp.Or(err, move(filepath.Join(shown(repo), name), DirOf(repo, name)))
			}
		}
		if err != nil {
			return err
		}
		if err := os.RemoveAll(shown(repo)); err != nil {
			return err
		}
	}
	return Link(repo)
}

func move(from, to string) error {
	err := os.Rename(from, to)
	if errors.Is(err, syscall.EXDEV) { // a linked worktree may be on another disk
		return cmp.Or(os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)))
	}
	return err
}

// Link gives the checkout its link to the runs, which git is told to ignore.
func Link(repo git.Repo) error {
	parent := filepath.Dir(shown(repo))
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return err
	}
	target, _ := filepath.Rel(parent, home(repo)) // both are absolute
	if linked, _ := os.Readlink(shown(repo)); linked == target {
		return nil
	}
	if err := repo.Exclude(path.Base(Folder)); err != nil {
		return err
	}
	return renameio.Symlink(target, shown(repo))
}

// MakeLatest points `latest` at the run with this name.
func MakeLatest(repo git.Repo, name string) error {
	return renameio.Symlink(name, filepath.Join(home(repo), latest))
}

// IsLatest reports whether no run has begun since this one.
func (r *Run) IsLatest() bool {
	name, _ := os.Readlink(filepath.Join(filepath.Dir(r.Dir), latest)) // a copy of a run has none
	return name == r.Name()
}

// Shown is the run's folder as the user knows it: through the checkout's link, while that is there.
func (r *Run) Shown() string {
	if link := filepath.Join(shown(r.Repo), r.Name()); disk.Exists(link) {
		return link
	}
	return r.Dir
}
