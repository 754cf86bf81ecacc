package project

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
)

// rootOf reads the telling files of the trusted commit. Every
// stage of a job asks for the same ones, so in a run the first keeps them for the rest.
func rootOf(ctx context.Context, j *job.Job) (root lang.Root, err error) {
	const worthKeeping = 32 << 10 // git reads a large lockfile faster than JSON does
	root.UserDir = j.Repo.Dir
	kept := filepath.Join(j.Dir(), ".markers-"+string(j.Trusted()))
	if j.Run != "" && disk.ReadJSON(kept, &root.Files) == nil {
		return root, nil
	}
	root, err = readRoot(ctx, j.Repo, j.Trusted(), "")
	size := 0
	for _, file := range root.Files {
		size += len(file)
	}
	if err == nil && j.Run != "" && size < worthKeeping {
		err = disk.WriteLightly(kept, root.Files)
	}
	return root, err
}

func readRoot(ctx context.Context, repo git.Repo, commit git.Hash, dir string) (lang.Root, error) {
	root := lang.Root{Files: map[string][]byte{}, Dir: dir, UserDir: filepath.Join(repo.Dir, dir)}
	var paths []string
	for _, marker := range lang.Markers() {
		paths = append(paths, path.Join(dir, marker))
	}
	objects, err := repo.Files(ctx, commit, paths...)
	for name, object := range objects {
		root.Files[strings.TrimPrefix(name, dir+"/")] = object.Data
	}
	return root, err
}

// Folders whose manifests are not those of the project's own parts.
var besideTheProject = strings.Fields(`.* doc docs example examples sample samples demo demos template templates bench benches benchmark
	benchmarks vendor third_party third-party external deps node_modules`)

// detect finds the commands at the root of a commit or, if that has no tests, one folder down as well.
func (p *Project) detect(ctx context.Context, commit git.Hash, root lang.Root) ([]lang.Stack, error) {
	stacks, err := p.detectIn(ctx, commit, root)
	if err != nil || lang.HasTests(stacks) || p.Test != nil {
		return stacks, err
	}
	tree, err := p.Repo.Tree(ctx, commit)
	markers, dirs := lang.Markers(), map[string]bool{}
	for file := range tree {
		dir, name, _ := strings.Cut(file, "/")
		if slices.Contains(markers, name) && !Matches(besideTheProject, dir) && !slices.Contains(dataFolders, dir) {
			dirs[dir] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		below, err := readRoot(ctx, p.Repo, commit, dir)
		if err != nil {
			return nil, err
		}
		found, err := p.detectIn(ctx, commit, below)
		if err != nil {
			return nil, err
		}
		if lang.HasTests(found) {
			stacks = append(stacks, found...)
			p.below = append(p.below, below)
		}
	}
	return stacks, err
}

// detectIn drops a test command that would pass by running nothing.
func (p *Project) detectIn(ctx context.Context, commit git.Hash, root lang.Root) ([]lang.Stack, error) {
	stacks := root.Detect()
	for i, s := range stacks {
		if s.Provided == nil || s.Test.Line == "" || p.Test != nil {
			continue
		}
		found, err := p.Repo.Matches(ctx, commit, s.Provided.Pattern, path.Join(root.Dir, s.Provided.Files))
		if err != nil {
			return nil, err
		}
		if !found {
			stacks[i].Test = lang.Tool{}
		}
	}
	return stacks, nil
}

// findCommands takes each command from the settings, or else from the trusted commit.
func (p *Project) findCommands(ctx context.Context, head git.Hash) error {
	stacks, err := p.detect(ctx, p.Trusted, p.root)
	if err != nil || lang.HasTests(stacks) || p.Test != nil || head == p.Trusted {
		p.resolve(stacks, "")
		return err
	}
	// The first build of a project brings the files that say how it is tested.
	root, err := readRoot(ctx, p.Repo, head, "")
	if err == nil {
		stacks, err = p.detect(ctx, head, root)
	}
	p.resolve(stacks, " at the head; the base has no tests")
	return err
}

func toolFor(s lang.Stack, purpose Purpose) lang.Tool {
	return map[Purpose]lang.Tool{Setup: s.Setup, Test: s.Test, Typecheck: s.Typecheck, Lint: s.Lint}[purpose]
}

func (p *Project) resolve(found []lang.Stack, where string) {
	p.commands, p.Caches = map[Purpose]Command{}, p.Keep
	given := map[Purpose]*string{
		Test: p.Test, Typecheck: p.Typecheck, Lint: p.Lint, Setup: p.Setup,
		Build: &p.Build, Coverage: &p.Coverage, Format: &p.Format,
	}
	if p.SkipDeps {
		given[Setup] = new("")
	}
	for _, s := range found {
		p.Caches = slices.Concat(p.Caches, s.Caches)
		if p.Test == nil {
			p.PythonPath = append(p.PythonPath, s.PythonPath...)
		}
	}
	for _, purpose := range append(Checks, Setup) {
		if line := given[purpose]; line != nil {
			p.commands[purpose] = Command{Purpose: purpose, Line: strings.TrimSpace(*line), Source: p.Source(string(purpose))}
			continue
		}
		var lines, sources []string
		for _, s := range found {
			if line := toolFor(s, purpose).Line; line != "" {
				lines, sources = append(lines, line), append(sources, s.Marker)
			}
			if tool := toolFor(s, purpose).Absent; tool != "" {
				p.NotRun = append(p.NotRun, string(purpose)+" was not run: "+tool+" is not installed")
			}
		}
		source := "detected from " + strings.Join(sources, ", ") + where
		p.commands[purpose] = Command{Purpose: purpose, Line: strings.Join(lines, " && "), Source: source}
	}
}
