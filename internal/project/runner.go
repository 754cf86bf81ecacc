package project

import (
	"path"
	"slices"
	"strings"

	"makegood/internal/text"
)

var (
	startedScript = text.Pattern(`(?m)(?:^|[;&|(]|\b(?:then|do|exec)\s)\s*[@-]?(?:\w+=\S*\s+)*(?:(?:(?:ba|z|da)?sh|python[\d.]*|node|ruby|perl|\.)\s+(?:-\w+\s+)*)?([\w./-]*[./][\w./-]+)`)
	driverName    = text.Pattern(`(?i)(?:^|[^a-z])(?:tests?|checks?|specs?|ci|verify|suite|unit|all|runner|scripts?|tools|hack)(?:[^a-z]|$)`)
	testRecipe    = text.Pattern(`(?m)^(?:test|check)\b.*\n(?:\t.*\n?)*`)
)

// drivers lists the scripts that the test command starts. One that a Makefile or
// a package script starts could be the program under test, so its name must say otherwise.
func (r root) drivers(command string) (scripts []string) {
	indirect := readPackage(r.files["package.json"].Data).Scripts["test"] + "\n" + string(testRecipe().Find(r.files[r.first(makefileNames...)].Data))
	direct := startedScript().FindAllStringSubmatch(command, -1)
	for i, match := range append(direct, startedScript().FindAllStringSubmatch(indirect, -1)...) {
		if script := path.Clean(match[1]); driverName().MatchString(script) || i < len(direct) && path.Ext(script) == ".sh" {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

var (
	pytestSection = text.Pattern(`(?m)^\[tool[.:]pytest.*\n?(?:[^\[\n].*\n?|\n)*`)
	cargoSwitch   = text.Pattern(`(?m)^\s*(?:autotests|test|doctest|harness|default-members)\s*=.*\n?`)
	buildSwitch   = text.Pattern(`(?im)^.*(?:skip_?tests?|test\.skip|ignoreFailures|FailureIgnore|<exclude>|excludeTests|add_test|DISABLED|WILL_FAIL).*\n?`)
	runnerKeys    = []string{"jest", "mocha", "ava", "vitest", "tap"}
)

// RunnerPart is what a manifest says about which tests run.
func RunnerPart(file string, content []byte) string {
	switch name, whole := path.Base(file), text.Decode(content); {
	case name == "pyproject.toml" || name == "setup.cfg":
		return strings.Join(pytestSection().FindAllString(whole, -1), "")
	case name == "Cargo.toml":
		return strings.Join(cargoSwitch().FindAllString(whole, -1), "")
	case name == "package.json":
		var sections []byte
		for _, key := range runnerKeys {
			sections = append(append(sections, field(content, key)...), '\n')
		}
		return string(sections)
	case Matches(Makefiles, file) || Matches(taskFiles, file):
		return whole
	case Matches([]string{"pom.xml", "*.gradle{,.kts}", "CMakeLists.txt"}, file):
		return strings.Join(buildSwitch().FindAllString(whole, -1), "")
	}
	return ""
}

// Steering is what a manifest or a driving script says about the tests that this project's command runs.
func (p *Project) Steering(file string, content []byte) string {
	line := p.Command(Test).Line + " " + readPackage(p.root.files["package.json"].Data).Scripts["test"]
	mentions := func(word string) bool { return strings.Contains(line, word) }
	switch {
	case slices.Contains(p.drivers, file):
		return text.Decode(content)
	case Matches(Makefiles, file) && !mentions("make") && len(p.drivers) == 0,
		Matches(taskFiles, file) && !slices.ContainsFunc([]string{"just", "task", "rake"}, mentions):
		return ""
	}
	return RunnerPart(file, content)
}

// SteeredAs gives manifest with the runner settings of old and, as far as the format allows, its own dependencies.
func SteeredAs(file string, manifest, old []byte) []byte {
	switch path.Base(file) {
	case "pyproject.toml", "setup.cfg":
		return []byte(pytestSection().ReplaceAllString(text.Decode(manifest), "") + "\n" + RunnerPart(file, old))
	case "Cargo.toml":
		if RunnerPart(file, old) == "" {
			return cargoSwitch().ReplaceAll(manifest, nil)
		}
	case "package.json":
		for _, key := range runnerKeys {
			manifest = withField(manifest, key, field(old, key))
		}
		return manifest
	}
	return old
}
