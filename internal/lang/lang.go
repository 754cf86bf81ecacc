// Package lang holds all that makegood knows about programming languages and their test runners: which files are whose,
// which commands check a project, where a file's tests are, and how to hear their results by name (see Listener and Report).
//
// A new language is a new file with a Language in it, and an entry in the list below.
package lang

import (
	"path"
	"slices"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/text"
)

// The order is that of a project's commands. C and Python step in mostly where those before them found no tests.
var languages = []*Language{&golang, &rust, &javascript, &clang, &python, &fallback}

// Language is what is known of one language. An empty field means that the thing is not known.
type Language struct {
	Files
	Lines  linePatterns
	Syntax Syntax
	// PackagesInDocs says that code in a folder named doc or docs is a package like any other.
	PackagesInDocs bool

	// Markers are the files and folders that Detect reads.
	Markers []string
	// Detect gives the commands of a folder, or nil if it holds no such project. Tested says that an earlier language has tests there.
	Detect func(r Root, tested bool) *Stack

	// Cases finds the tests of a file, in order. Break gives the body of one that fails once it has run.
	Cases func(source string) []Case
	Break func(opening, body string) string
	// BreakScript makes a test that is a plain program fail after its last line. It gives "" if it cannot.
	BreakScript func(file, source string) string
	// Split parts a source file from the tests inside it, which InlineMark gives away.
	Split      func(whole string) (source, tests string)
	InlineMark string

	// Runners hear the results of tests by name, and run a part of a suite.
	Runners runners

	// RunnerPart is what a manifest says about which tests run.
	RunnerPart func(name, manifest string) string
	// SteeredAs gives a manifest with the runner settings of old, or nil if only the whole of old will do.
	SteeredAs func(name string, manifest, old []byte) []byte
}

// Files are globs, but for Endings. A glob with no slash matches a file's name in any folder.
type Files struct {
	Endings        []string
	TestNames      []string
	RunnerSettings []string // say how tests are run
	Lockfiles      []string
	Manifests      []string // list dependencies
	BuildFiles     []string
	Vendored       []string // a package manager's own, whatever their names
	Others         []string // neither source nor tests
}

// AllFiles joins the files of every language.
var AllFiles = sync.OnceValue(func() (all Files) {
	for _, l := range languages {
		all.Endings = append(all.Endings, l.Endings...)
		all.TestNames = append(all.TestNames, l.TestNames...)
		all.RunnerSettings = append(all.RunnerSettings, l.RunnerSettings...)
		all.Lockfiles = append(all.Lockfiles, l.Lockfiles...)
		all.Manifests = append(all.Manifests, l.Manifests...)
		all.BuildFiles = append(all.BuildFiles, l.BuildFiles...)
		all.Vendored = append(all.Vendored, l.Vendored...)
		all.Others = append(all.Others, l.Others...)
	}
	all.Lockfiles = slices.Clip(all.Lockfiles)
	return all
})

// Of is the language of a file, by its ending.
func Of(file string) *Language {
	for _, l := range languages {
		if slices.Contains(l.Endings, path.Ext(file)) {
			return l
		}
	}
	return &fallback
}

// InlineMarks gives, for each glob of source files that may hold tests, the text that shows that one does.
func InlineMarks() map[string]string {
	marks := map[string]string{}
	for _, l := range languages {
		if l.InlineMark != "" {
			marks["*"+l.Endings[0]] = l.InlineMark
		}
	}
	return marks
}

// RunnerPart is what a manifest says about which tests run.
func RunnerPart(file string, content []byte) (part string) {
	for _, l := range languages {
		if l.RunnerPart != nil {
			part += l.RunnerPart(path.Base(file), text.Decode(content))
		}
	}
	return part
}

// SteeredAs gives manifest with the runner settings of old and, as far as the format allows, its own dependencies.
func SteeredAs(file string, manifest, old []byte) []byte {
	for _, l := range languages {
		if l.SteeredAs == nil {
			continue
		}
		if steered := l.SteeredAs(path.Base(file), manifest, old); steered != nil {
			return steered
		}
	}
	return old
}

func named(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
