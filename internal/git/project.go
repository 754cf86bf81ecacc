package git

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
)

// A project may be one folder of its repository. Git always runs at the top, and this file is the seam:
// every path that goes into or comes out of a Repo counts from the project's folder, and one outside it starts with "../".

// What makes a folder a project of its own.
var projectMarks = []string{"makegood.toml", ".makegood", "docs/tdd"}

// nearestProject is the Prefix of the project that holds a folder of the checkout at top.
func nearestProject(top, folder string) string {
	for folder = path.Clean(folder); folder != "."; folder = path.Dir(folder) {
		if slices.ContainsFunc(projectMarks, func(mark string) bool { return disk.Exists(filepath.Join(top, folder, mark)) }) {
			return folder
		}
	}
	return ""
}

// At is the same project in another worktree, named by its top or by the project's folder in it.
func (r Repo) At(dir string) Repo {
	r.Dir = dir
	if r.Prefix == "" {
		return r
	}
	if !disk.Exists(filepath.Join(dir, ".git")) {
		dir = r.Top()
	}
	r.Dir = filepath.Join(dir, r.Prefix)
	return r
}

// Top is the worktree's own folder.
func (r Repo) Top() string {
	if r.Prefix == "" {
		return r.Dir
	}
	return strings.TrimSuffix(r.Dir, "/"+r.Prefix)
}

// Whole is the repository that the project is in.
func (r Repo) Whole() Repo { return Repo{Dir: r.Top(), Common: r.Common} }

// FromTop is the name by which git and GitHub know a file of the project.
func (r Repo) FromTop(file string) string {
	if r.Prefix == "" {
		return file
	}
	return keepSlash(file, path.Join(r.Prefix, file))
}

// FromProject undoes FromTop.
func (r Repo) FromProject(file string) string {
	if r.Prefix == "" || file == "" {
		return file
	}
	relative, _ := filepath.Rel("/"+r.Prefix, "/"+file) // both are absolute
	return keepSlash(file, relative)
}

func keepSlash(was, is string) string {
	if strings.HasSuffix(was, "/") {
		return is + "/"
	}
	return is
}

func (r Repo) allFromTop(files []string) (names []string) {
	for _, file := range files {
		names = append(names, r.FromTop(file))
	}
	return names
}

func (r Repo) allFromProject(files []string, err error) ([]string, error) {
	for i, file := range files {
		files[i] = r.FromProject(file)
	}
	return files, err
}

// objectName puts the project's folder into a name such as "main:docs/PRD.md".
func (r Repo) objectName(name string) string {
	if rev, file, isFile := strings.Cut(name, ":"); isFile {
		return rev + ":" + r.FromTop(file)
	}
	return name
}
