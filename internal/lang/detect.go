package lang

import (
	"bytes"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"makegood/internal/proc"
	"makegood/internal/text"
)

// Root is the telling files of one folder of a commit.
type Root struct {
	Files   map[string][]byte
	Dir     string // empty for the top
	UserDir string // the same folder in the user's own checkout
}

// Markers lists the files that a Root should hold, if the commit has them.
func Markers() (names []string) {
	for _, l := range languages {
		names = append(names, l.Markers...)
	}
	return names
}

func (r Root) first(names ...string) string {
	for _, name := range names {
		if _, found := r.Files[name]; found {
			return name
		}
	}
	return ""
}

func (r Root) has(names ...string) bool { return r.first(names...) != "" }

func (r Root) mentions(phrase string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(r.Files[name], []byte(phrase)) })
}

// Stack is the commands of one language in a project.
type Stack struct {
	Marker                       string // the file that gave the language away
	Setup, Test, Typecheck, Lint Tool
	Caches                       []string // folders that may survive between commits
	PythonPath                   []string // folders that Test must find on PYTHONPATH; an agent may not run a line that sets it
	Provided                     *Search  // what the commit must hold for Test to run anything

	runner  func() *regexp.Regexp  // matches a line of shell that starts the same runner as Test
	runsAll func(line string) bool // and one that runs all the tests that Test does
}

// Search is an extended regular expression, and a pathspec of the files to look for it in.
type Search struct{ Pattern, Files string }

// Tool is a line of shell, or the name of an optional program that is not installed.
type Tool struct{ Line, Absent string }

func optional(program, line string) Tool {
	if proc.Found(program) {
		return Tool{Line: line}
	}
	return Tool{Absent: filepath.Base(program)}
}

// Detect finds every language of the project, so that none goes untested.
// Linters run only where the project has settings for them.
func (r Root) Detect() (found []Stack) {
	for _, l := range languages {
		if l.Detect == nil {
			continue
		}
		if s := l.Detect(r, HasTests(found)); s != nil {
			found = append(found, *s)
		}
	}
	found = r.withMake(found)
	if r.Dir != "" {
		for i := range found {
			found[i].moveTo(r.Dir)
		}
	}
	return found
}

// HasTests reports whether any of the stacks has a test command.
func HasTests(stacks []Stack) bool {
	return slices.ContainsFunc(stacks, func(s Stack) bool { return s.Test.Line != "" })
}

// moveTo uses no subshell, so that each part of a line can be allowed to an agent by itself.
func (s *Stack) moveTo(dir string) {
	s.Marker = path.Join(dir, s.Marker)
	for _, tool := range []*Tool{&s.Setup, &s.Test, &s.Typecheck, &s.Lint} {
		if tool.Line != "" {
			tool.Line = "cd " + text.Quote("./"+dir) + " && " + tool.Line + " && cd .."
		}
	}
	for _, folders := range [][]string{s.Caches, s.PythonPath} {
		for i, folder := range folders {
			folders[i] = path.Join(dir, folder)
		}
	}
}
