package lang

import (
	"slices"
	"strings"

	"makegood/internal/text"
)

// fallback holds what many languages share, and the little that is known of those with no file of their own.
var fallback = Language{
	Files: Files{
		Endings: strings.Fields(`.java .kt .scala .groovy .cs .swift .rb .php .sh .bash .bats .pl .t .lua .ex .exs .erl .hs .ml .dart .zig
			.clj .r .jl`),
		TestNames: strings.Fields(`*_test.* *.test.* test_*.{sh,rb,lua} *_spec.{rb,lua,sh} *.bats *_SUITE.erl *.t *.snap *.golden *.feature
			*{Test,Tests,Spec}.{java,kt,scala,groovy,cs,swift,php} test{,s}.sh *-{test,spec}.sh test-*.sh`),
		RunnerSettings: strings.Fields(`.rspec phpunit.xml* run{-,_,}test{,s}{,.sh,.py,.js,.mjs}`),
		Lockfiles:      strings.Fields(`Gemfile.lock composer.lock mix.lock flake.lock packages.lock.json Package.resolved`),
		Manifests:      strings.Fields(`Gemfile *.gemspec composer.json mix.exs pom.xml *.gradle *.gradle.kts *.csproj Package.swift`),
		BuildFiles:     slices.Concat(makefiles, taskFiles, strings.Fields(`.gitmodules .*-version .tool-versions`)),
		Others: strings.Fields(`*.{md,mdx,rst,adoc,png,jpg,jpeg,gif,svg,ico,pdf} doc/** .github/** .circleci/** .vscode/** .idea/**
			.git* .editorconfig .*ignore /.*.{yml,yaml,toml,json} .mailmap .devcontainer/** mkdocs.yml codecov.yml renovate.json{,5}
			CITATION.cff example{,s}/** benchmark{,s}/** *.bench.* makegood.toml LICEN{S,C}E-*
			{LICENSE,LICENCE,COPYING,NOTICE,AUTHORS,CONTRIBUTORS,CODEOWNERS,CHANGELOG,CHANGES,HISTORY,NEWS,NOTES,TODO,README}{,.txt}`),
	},
	Lines: linePatterns{
		Skip:      `\b(?:skip|Skip)(?:If|Unless|if|Test)?\b\s*[(:]|@(?:Disabled|Ignore)\b|^\s*skip\b`,
		BailOut:   `^\s*(?:return(?: 0)?;?|(?:os\.|sys\.|process\.)?_?[eE]xit\b.*|if \(?(?:false|False|0)\b.*)\s*$`,
		Muffle:    `^\s*/\*.*\s*$`,
		Import:    `^\s*(?:import\b|$)`,
		Open:      `^\s*(?:@test |\w+\(\) \{)`,
		Test:      `^\s*\w[\w.]*!?\(.*[{(\[]\s*$`,
		CutsShort: `(?i)(?:\b|_)exit\b`,
	},
	Markers:     makefileNames,
	BreakScript: endingWith("exit 1", ".sh", ".bash", ".rb"),
	RunnerPart:  taskRunnerPart,
}

var (
	makefiles = strings.Fields(`{M,m,GNUm}akefile *.mk`)
	taskFiles = strings.Fields(`{J,j,.j}ustfile Taskfile.y*ml Rakefile`)

	buildSwitch = text.Pattern(`(?im)^.*(?:skip_?tests?|test\.skip|ignoreFailures|FailureIgnore|<exclude>|excludeTests|` +
		`add_test|DISABLED|WILL_FAIL).*\n?`)
)

func taskRunnerPart(name, manifest string) string {
	if named(makefiles, name) || named(taskFiles, name) {
		return manifest
	}
	return buildSwitchesOf("pom.xml", "*.gradle{,.kts}")(name, manifest)
}

// buildSwitchesOf picks, from these build files, the lines that add, skip or excuse tests.
func buildSwitchesOf(globs ...string) func(name, manifest string) string {
	return func(name, manifest string) string {
		if !named(globs, name) {
			return ""
		}
		return strings.Join(buildSwitch().FindAllString(manifest, -1), "")
	}
}
