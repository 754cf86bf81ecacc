package queue

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

func readSmall(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return nil, fault.Input("check the path", "%s: no such file", file)
	}
	if info.Size() > doc.MaxBytes {
		return nil, fault.Input("split it into smaller documents", "%s is larger than %d MiB", file, doc.MaxBytes>>20)
	}
	return os.ReadFile(file)
}

// locatePlan returns the files to build, in order, and those that are only background.
func locatePlan(repo git.Repo, request PlanRequest) (files, background []string, err error) {
	plan, dir := filepath.Clean(request.Path), filepath.Dir(request.Path)
	if info, err := os.Stat(plan); err == nil && info.IsDir() {
		dir = plan
	}
	// Beside a plan with a name of its own lie other plans, not its specifications.
	if generic, _ := doc.PlanFiles([]string{filepath.Base(plan)}); dir == plan || generic != "" && dir != "." {
		names := filesIn(dir)
		main, specifications := doc.PlanFiles(names)
		if dir == plan && main == "" {
			return nil, nil, fault.Input("name the plan's file", "%s holds no overview.md, tasks.md or plan.md", dir)
		}
		plan = pick.If(dir == plan, filepath.Join(dir, main), plan)
		// A plan that was saved among downloads, or at the top of the repository, lies beside files that no model should be sent.
		if folder := repo.Relative(dir); dir != filepath.Clean(request.Path) && (folder == "." || !filepath.IsLocal(folder)) {
			names = nil
		}
		for _, name := range slices.Concat(specifications, names) { // those come first, while there is room to quote them
			background = appendNew(background, filepath.Join(dir, name))
		}
	}
	if request.Overview != "" {
		background = appendNew([]string{filepath.Clean(request.Overview)}, background...)
	}
	files = []string{plan}
	if strings.EqualFold(filepath.Base(plan), "overview.md") {
		if files, err = phasesOf(plan); err != nil {
			return nil, nil, err
		}
		background = appendNew([]string{plan}, background...)
	}
	return files, slices.DeleteFunc(background, func(file string) bool { return slices.Contains(files, file) }), nil
}

func appendNew(files []string, more ...string) []string {
	for _, file := range more {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func phasesOf(overview string) ([]string, error) {
	raw, err := readSmall(overview)
	if err != nil {
		return nil, err
	}
	phases, err := doc.Phases(overview, raw)
	for i, phase := range phases {
		phases[i] = filepath.Join(filepath.Dir(overview), phase)
	}
	return phases, err
}

// A plan's folder is small; one that is not is a repository's root, or the wrong folder.
func filesIn(dir string) (names []string) {
	const most = 200
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return fs.SkipAll
		case entry.IsDir() && (hidden || entry.Name() == "node_modules" || len(names) > most):
			return fs.SkipDir
		case entry.Type().IsRegular() && !hidden:
			names = append(names, name)
		}
		return nil
	})
	return names
}

// attach quotes the background while there is room, and says where to read the rest.
func attach(repo git.Repo, files []string) (attachments []job.Attachment, err error) {
	room := int64(256 << 10)
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, fault.Input("check the path", "%s: no such file", file)
		}
		var content string
		if info.Size() <= room {
			raw, err := readSmall(file)
			if err != nil {
				return nil, err
			}
			content = text.Decode(raw)
		}
		if path := repo.Relative(file); content != "" && !strings.ContainsRune(content, 0) {
			attachments = append(attachments, job.Attachment{Path: path, Text: content})
			room -= info.Size()
		} else if info.Size() > 0 {
			attachments = append(attachments, job.Attachment{Path: filepath.Join(repo.Dir, path)})
		}
	}
	return attachments, nil
}
