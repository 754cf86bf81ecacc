package project

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/config"
)

var namesByKind = map[Kind]string{
	Source: "calc.go calc.py latest.js contest.rs Latest.java README-gen.py app.config.ts schema.sql page.html",
	TestCode: "calc_test.go test_calc.py calc.spec.ts calc-test.js CalcTest.java calc.bats tests/helper.py " +
		"conftest.py jest.config.js run-tests.sh",
	TestData: "testdata/a.go fixtures/package.json tests/input.txt a.golden a.golden.go a.golden.json __snapshots__/a.snap",
	Manifest: "go.mod package.json yarn.lock Cargo.toml Makefile rules.mk requirements-dev.txt vite.config.ts .yarn/sdks/test/a.js",
	Other:    "README.md LICENSE logo.png .gitignore calc.bench.ts calc.d.ts calc.pyi prettier.config.js biome.json",
}

var plainFolder = rapid.Custom(func(t *rapid.T) string {
	names := rapid.SampledFrom([]string{"src", "my lib", "é", "[x]", "attest", "testing"})
	return path.Join(rapid.SliceOfN(names, 0, 3).Draw(t, "folders")...)
})

func anyFile(t *rapid.T) (string, Kind) {
	kind := rapid.SampledFrom(slices.Sorted(maps.Keys(namesByKind))).Draw(t, "kind")
	return path.Join(plainFolder.Draw(t, "folder"), rapid.SampledFrom(strings.Fields(namesByKind[kind])).Draw(t, "name")), kind
}

func TestAPlainFolderDoesNotChangeAKind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if file, want := anyFile(t); KindOf(config.Files{}, file) != want {
			t.Fatalf("%s is kind %d, want %d", file, KindOf(config.Files{}, file), want)
		}
	})
}

func TestTheUsersGlobsWin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file, _ := anyFile(t)
		glob := []string{path.Base(file)}
		if KindOf(config.Files{SourceFiles: glob}, file) != Source || KindOf(config.Files{OtherFiles: glob}, file) != Other ||
			!KindOf(config.Files{TestFiles: glob}, file).IsTest() {
			t.Fatalf("%s kept its built-in kind", file)
		}
	})
}

func TestKindsAtTheRoot(t *testing.T) {
	for file, want := range map[string]Kind{
		"docs/conf.py": Other, "doc/man.go": Source, "doc/man_test.go": TestCode, "examples/a.py": Other,
		".gitlab-ci.yml": Other, "src/.rules.json": Source,
	} {
		if got := KindOf(config.Files{}, file); got != want {
			t.Errorf("%s is kind %d, want %d", file, got, want)
		}
	}
}
