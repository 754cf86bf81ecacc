package lang

import (
	"bytes"
	"path/filepath"
	"slices"

	"makegood/internal/proc"
)

// Root is the telling files at the top of a commit.
type Root struct {
	Files   map[string][]byte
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
}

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
	tested := false
	for _, l := range languages {
		if l.Detect == nil {
			continue
		}
		if s := l.Detect(r, tested); s != nil {
			found = append(found, *s)
			tested = tested || s.Test.Line != ""
		}
	}
	return found
}
