// Package project knows the user's project: which commands check it, how its
// dependencies are installed and what part each file plays.
package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/text"
)

// Purpose says what a command is for. It is also the key of its setting.
type Purpose string

// The purposes.
const (
	Test      Purpose = "test"
	Typecheck Purpose = "typecheck"
	Lint      Purpose = "lint"
	Build     Purpose = "build"
	Coverage  Purpose = "coverage"
	Format    Purpose = "format"
	Setup     Purpose = "setup"
)

// Checks are the purposes that gate-checks runs, in order.
var Checks = []Purpose{Test, Typecheck, Lint, Build, Coverage, Format}

// Command is a line of shell and where it came from. With no Line there is nothing to run.
type Command struct {
	Purpose Purpose
	Line    string
	Source  string
	Only    *lang.Selection // the part of the suite that a Listener narrows it to
}

// Project is the user's project as one trusted commit describes it.
type Project struct {
	*config.Settings
	Repo    git.Repo
	Trusted git.Hash
	Caches  []string // folders that may survive between commits
	NotRun  []string // optional tools that are not installed

	ScopeNote []string // says which packages the commands are narrowed to

	commands map[Purpose]Command
	root     lang.Root
	drivers  []string // scripts that the test command starts
}

// Load reads the job's project from its trusted commit.
func Load(ctx context.Context, j *job.Job, settings *config.Settings) (*Project, error) {
	files, err := rootFiles(ctx, j)
	if err != nil {
		return nil, err
	}
	p := &Project{Settings: settings, Repo: j.Repo, Trusted: j.Trusted(), root: lang.Root{Files: files, UserDir: j.Repo.Dir}}
	p.resolve(p.root, "")
	// The first build of a project brings the files that say how it is tested.
	if p.Command(Test).Line == "" && settings.Test == nil && j.Head != p.Trusted {
		if files, err = readMarkers(ctx, j.Repo, j.Head); err != nil {
			return nil, err
		}
		p.resolve(lang.Root{Files: files, UserDir: j.Repo.Dir}, " at the head; the base has no tests")
	}
	if p.TestOnly != "" && !strings.Contains(p.TestOnly, "{files}") {
		return nil, fault.Input(`say where the test files go, as in test-only = "pytest {files}"`, "test-only (%s) has no {files}", p.Source("test-only"))
	}
	p.drivers = p.root.Drivers(p.Command(Test).Line)
	return p, p.narrow(ctx, j)
}

// rootFiles reads the telling files of the trusted commit. Every
// stage of a job asks for the same ones, so in a run the first keeps them for the rest.
func rootFiles(ctx context.Context, j *job.Job) (files map[string][]byte, err error) {
	const worthKeeping = 32 << 10 // git reads a large lockfile faster than JSON does
	kept := filepath.Join(j.Dir(), ".markers-"+string(j.Trusted()))
	if j.Run != "" && disk.ReadJSON(kept, &files) == nil {
		return files, nil
	}
	files, err = readMarkers(ctx, j.Repo, j.Trusted())
	size := 0
	for _, file := range files {
		size += len(file)
	}
	if err == nil && j.Run != "" && size < worthKeeping {
		err = disk.WriteLightly(kept, files)
	}
	return files, err
}

func readMarkers(ctx context.Context, repo git.Repo, commit git.Hash) (map[string][]byte, error) {
	objects, err := repo.Files(ctx, commit, lang.Markers()...)
	files := map[string][]byte{}
	for name, object := range objects {
		files[name] = object.Data
	}
	return files, err
}

func toolFor(s lang.Stack, purpose Purpose) lang.Tool {
	return map[Purpose]lang.Tool{Setup: s.Setup, Test: s.Test, Typecheck: s.Typecheck, Lint: s.Lint}[purpose]
}

func (p *Project) resolve(r lang.Root, where string) {
	p.commands, p.NotRun, p.Caches = map[Purpose]Command{}, nil, p.Keep
	given := map[Purpose]*string{
		Test: p.Test, Typecheck: p.Typecheck, Lint: p.Lint, Setup: p.Setup,
		Build: &p.Build, Coverage: &p.Coverage, Format: &p.Format,
	}
	if p.SkipDeps {
		given[Setup] = new("")
	}
	found := r.Detect()
	for _, s := range found {
		p.Caches = slices.Concat(p.Caches, s.Caches)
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

// Command returns the command for a purpose.
func (p *Project) Command(purpose Purpose) Command { return p.commands[purpose] }

// Kind sorts a file. A script that drives the tests counts as a Makefile does.
func (p *Project) Kind(file string) Kind {
	kind := KindOf(p.Files, file)
	if (kind == Source || kind == Other) && slices.Contains(p.drivers, file) && !Matches(p.SourceFiles, file) {
		return Manifest
	}
	return kind
}

// Steering is what a manifest or a driving script says about the tests that this project's command runs.
func (p *Project) Steering(file string, content []byte) string {
	return p.root.Steering(p.Command(Test).Line, file, content)
}

// Python is the interpreter that the tests run under, or "" if they seem to need none of the user's.
func (p *Project) Python() string { return p.root.Python(p.Command(Test).Line) }

func withFiles(line string, files []string) string {
	var words []string
	for _, file := range files {
		words = append(words, text.Quote("./"+file))
	}
	return strings.ReplaceAll(line, "{files}", strings.Join(words, " "))
}

// Contents says whether a commit has any source and any tests.
func (p *Project) Contents(ctx context.Context, commit git.Hash) (source []string, tested bool, err error) {
	tree, err := p.Repo.Tree(ctx, commit)
	for file, entry := range tree {
		switch kind := p.Kind(file); {
		case kind == Source && entry.IsRegular():
			source = append(source, file)
		case kind == TestCode && !IsRunnerSetting(file) && !strings.HasSuffix(file, "__init__.py"):
			tested = true
		}
	}
	for glob, mark := range lang.InlineMarks() {
		if err == nil && !tested {
			tested, err = p.Repo.Mentions(ctx, commit, mark, glob)
		}
	}
	return source, tested, err
}
