package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/config"
	"makegood/internal/lang"
	"makegood/internal/pick"
)

// Kind is the part that a file plays in the test-first proof.
type Kind int

// The kinds of file.
const (
	Other    Kind = iota // documents, images, editor settings
	Source               // what the tests are about
	Manifest             // travels with the source, but a change to it alone needs no test
	TestCode             // tests, helpers and the runner's settings
	TestData             // fixtures, snapshots and golden files
)

// IsTest is true of both test code and test data.
func (k Kind) IsTest() bool { return k == TestCode || k == TestData }

// Lockfiles are the globs of every language's lockfiles.
var Lockfiles = lang.AllFiles().Lockfiles

var (
	dataFolders = strings.Fields(`testdata test-data test_data fixtures __fixtures__ __snapshots__ goldens`)
	testFolders = strings.Fields(`test tests __tests__ __mocks__ spec e2e testscript testutil testutils Tests unittests unit_tests
		integration_tests testsuite cypress`)
	docPackages = strings.Fields(`doc/** docs/**`)
)

// Matches reports whether any of the globs matches file. A glob with no slash matches its name in any folder.
func Matches(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		switch {
		case strings.HasSuffix(glob, "/"):
			glob += "**"
		case !strings.Contains(glob, "/"):
			glob = "**/" + glob
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "/"), file)
	})
}

func inFolder(names []string, file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(names, folder) })
}

func isData(file string) bool {
	return inFolder(dataFolders, file) || strings.Contains(path.Base(file), ".golden.")
}

// AffectsSetup reports whether a change to file calls for installing dependencies again.
func AffectsSetup(file string) bool {
	return Matches(Lockfiles, file) || Matches(lang.AllFiles().Manifests, file)
}

// IsRunnerSetting reports whether file says how tests are run.
func IsRunnerSetting(file string) bool { return Matches(lang.AllFiles().RunnerSettings, file) }

// KindOf sorts a file; the user's globs win over the built-in ones.
func KindOf(globs config.Files, file string) Kind {
	known, test := lang.AllFiles(), TestData
	if IsRunnerSetting(file) || slices.Contains(known.Endings, path.Ext(file)) && !isData(file) {
		test = TestCode
	}
	switch {
	case Matches(globs.SourceFiles, file):
		return Source
	case Matches(globs.OtherFiles, file):
		return Other
	case Matches(globs.TestFiles, file), isData(file):
		return test
	case lang.Of(file).PackagesInDocs && Matches(docPackages, file):
		return pick.If(Matches(known.TestNames, file), TestCode, Source)
	case strings.HasPrefix(file, "docs/"), strings.HasPrefix(file, ".github/"):
		return Other
	case Matches(known.Vendored, file):
		return Manifest
	case inFolder(testFolders, file), IsRunnerSetting(file), Matches(known.TestNames, file) && path.Ext(file) != ".md":
		return test
	case AffectsSetup(file), Matches(known.BuildFiles, file):
		return Manifest
	case Matches(known.Others, file):
		return Other
	}
	return Source
}
