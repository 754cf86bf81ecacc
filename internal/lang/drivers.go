package lang

import (
	"path"
	"slices"
	"strings"

	"makegood/internal/text"
)

var (
	startedScript = text.Pattern(`(?m)(?:^|[;&|(]|\b(?:then|do|exec)\s)\s*[@-]?(?:\w+=\S*\s+)*` +
		`(?:(?:(?:ba|z|da)?sh|python[\d.]*|node|ruby|perl|\.)\s+(?:-\w+\s+)*)?([\w./-]*[./][\w./-]+)`)
	driverName = text.Pattern(`(?i)(?:^|[^a-z])(?:tests?|checks?|specs?|ci|verify|suite|unit|all|runner|scripts?|tools|hack)(?:[^a-z]|$)`)
	checkRule  = text.Pattern(`(?m)^(?:test|check)\b.*\n(?:\t.*\n?)*`)
)

// Drivers lists the scripts that the test command starts. One that a Makefile or
// a package script starts could be the program under test, so its name must say otherwise.
func (r Root) Drivers(command string) (scripts []string) {
	indirect := r.testScript() + "\n" + checkRule().FindString(r.makefile())
	direct := startedScript().FindAllStringSubmatch(command, -1)
	for i, match := range append(direct, startedScript().FindAllStringSubmatch(indirect, -1)...) {
		if script := path.Clean(match[1]); driverName().MatchString(script) || i < len(direct) && path.Ext(script) == ".sh" {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// Steering is what a manifest or a driving script says about the tests that command runs.
func (r Root) Steering(command, file string, content []byte) string {
	drivers, name := r.Drivers(command), path.Base(file)
	mentions := func(word string) bool { return strings.Contains(command+" "+r.testScript(), word) }
	switch {
	case slices.Contains(drivers, file):
		return text.Decode(content)
	case named(makefiles, name) && !mentions("make") && len(drivers) == 0,
		named(taskFiles, name) && !slices.ContainsFunc([]string{"just", "task", "rake"}, mentions):
		return ""
	}
	return RunnerPart(file, content)
}
