package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/config"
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

// Globs with no slash match a file's name in any folder.
var (
	Lockfiles = strings.Fields(`go.sum go.work.sum package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock
		Cargo.lock uv.lock poetry.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock mix.lock flake.lock packages.lock.json Package.resolved`)
	dependencyLists = strings.Fields(`go.mod go.work package.json pnpm-workspace.yaml deno.json Cargo.toml pyproject.toml setup.py setup.cfg Pipfile
		*requirements*.{txt,in} **/requirements/*.{txt,in} Gemfile *.gemspec composer.json mix.exs pom.xml *.gradle *.gradle.kts *.csproj Package.swift`)
	Makefiles  = strings.Fields(`{M,m,GNUm}akefile *.mk`)
	taskFiles  = strings.Fields(`{J,j,.j}ustfile Taskfile.y*ml Rakefile`)
	buildFiles = strings.Fields(`CMakeLists.txt meson.build tsconfig*.json MANIFEST.in .gitmodules .npmrc .yarnrc{,.yml} .nvmrc .*-version .tool-versions rust-toolchain{,.toml}`)

	runnerSettings = strings.Fields(`conftest.py pytest.ini .pytest.ini pytest.toml tox.ini noxfile.py {jest,vitest,playwright,cypress,ava}.{config,setup,workspace}.*
		karma.conf.* .mocharc* .taprc .rspec phpunit.xml* nextest.toml setupTests.* run{-,_,}test{,s}{,.sh,.py,.js,.mjs} mocha.opts`)
	testNames = strings.Fields(`*_test.* test_*.{py,c,cc,cpp,sh,rb,lua} *.test.* *.test-d.ts *.spec.{js,jsx,ts,tsx,mjs,cjs,mts,cts} *_spec.{rb,lua,sh} *.bats *_SUITE.erl
		*{Test,Tests,Spec}.{java,kt,scala,groovy,cs,swift,php} test{,s}.{js,mjs,cjs,ts,py,sh,rs} *_tests.{py,rs} *.snap *.golden *.feature
		*-{test,spec}.{js,mjs,cjs,ts,sh} test-*.{js,mjs,cjs,sh} *_spec.{js,ts} *.cy.{js,ts} *_unittest.{cc,cpp,py} *.t mock_*.go *_mock.go`)
	dataFolders = strings.Fields(`testdata test-data test_data fixtures __fixtures__ __snapshots__ goldens`)
	testFolders = strings.Fields(`test tests __tests__ __mocks__ spec e2e testscript testutil testutils Tests unittests unit_tests integration_tests testsuite cypress`)

	otherFiles = strings.Fields(`*.{md,mdx,rst,adoc,png,jpg,jpeg,gif,svg,ico,pdf} doc/** .github/** .circleci/** .vscode/** .idea/** .changeset/**
		.git* .editorconfig .*ignore .golangci.* .eslintrc* eslint.config.* .prettierrc* /.*.{yml,yaml,toml,json} .mailmap .flake8 .coveragerc .pylintrc .husky/** .devcontainer/**
		mkdocs.yml codecov.yml renovate.json{,5} CITATION.cff example{,s}/** benchmark{,s}/** benches/** *.checkouts.* makegood.toml
		{LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,CONTRIBUTORS,CODEOWNERS,CHANGELOG,CHANGES,HISTORY,NEWS,NOTES,TODO,README}{,.txt} LICEN{S,C}E-*`)
	docPackages = strings.Fields(`doc/** docs/**`)
	codeEndings = strings.Fields(`.go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .rs .c .h .cc .cpp .hpp .java .kt .scala .groovy .cs .swift .rb .php
		.sh .bash .bats .pl .t .lua .ex .exs .erl .hs .ml .dart .zig .clj .r .jl`)
)

// Matches reports whether any of the globs matches file.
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

// AffectsSetup reports whether a change to file calls for installing dependencies again.
func AffectsSetup(file string) bool {
	return Matches(Lockfiles, file) || Matches(dependencyLists, file)
}

// IsRunnerSetting reports whether file says how tests are run.
func IsRunnerSetting(file string) bool { return Matches(runnerSettings, file) }

// KindOf sorts a file; the user's globs win over the built-in ones.
func KindOf(globs config.Files, file string) Kind {
	test := TestData
	if IsRunnerSetting(file) || slices.Contains(codeEndings, path.Ext(file)) && !inFolder(dataFolders, file) {
		test = TestCode
	}
	switch {
	case Matches(globs.SourceFiles, file):
		return Source
	case Matches(globs.OtherFiles, file):
		return Other
	case Matches(globs.TestFiles, file), inFolder(dataFolders, file):
		return test
	case path.Ext(file) == ".go" && Matches(docPackages, file): // a package like any other
		return pick.If(strings.HasSuffix(file, "_test.go"), TestCode, Source)
	case strings.HasPrefix(file, "docs/"), strings.HasPrefix(file, ".github/"):
		return Other
	case inFolder(testFolders, file), IsRunnerSetting(file), Matches(testNames, file) && path.Ext(file) != ".md":
		return test
	case AffectsSetup(file), Matches(Makefiles, file), Matches(taskFiles, file), Matches(buildFiles, file):
		return Manifest
	case Matches(otherFiles, file):
		return Other
	}
	return Source
}
