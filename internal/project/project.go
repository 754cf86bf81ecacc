// Package project knows the user's project: which commands check it, how its
// dependencies are installed and what part each file plays.
package project

import (
	"context"
	"slices"
	"strings"

	"makegood/internal/config"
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

	PythonPath []string // folders of a checkout that the detected test command imports from
	ScopeNote  []string // says which packages the commands are narrowed to

	commands map[Purpose]Command
	root     lang.Root
	below    []lang.Root // projects one folder down
	drivers  []string    // scripts that the test command starts
}

// Load reads the job's project from its trusted commit.
func Load(ctx context.Context, j *job.Job, settings *config.Settings) (*Project, error) {
	root, err := rootOf(ctx, j)
	if err != nil {
		return nil, err
	}
	p := &Project{Settings: settings, Repo: j.Repo, Trusted: j.Trusted(), root: root}
	if err := p.findCommands(ctx, j.Head); err != nil {
		return nil, err
	}
	if p.TestOnly != "" && !strings.Contains(p.TestOnly, "{files}") {
		return nil, fault.Input(`say where the test files go, as in test-only = "pytest {files}"`,
			"test-only (%s) has no {files}", p.Source("test-only"))
	}
	p.drivers = p.root.Drivers(p.Command(Test).Line)
	return p, p.narrow(ctx, j)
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
	for _, below := range p.below {
		if inner, within := strings.CutPrefix(file, below.Dir+"/"); within {
			return below.Steering(p.Command(Test).Line, inner, content)
		}
	}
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
