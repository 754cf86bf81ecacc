package lang

import (
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"makegood/internal/text"
)

// hookJavaScript has node load a module before each program, which hooks node's own runner, jest, vitest and mocha.
func hookJavaScript(l *Listener) error {
	const folder = "node_modules" // what lies there does not count in the project's coverage
	l.prepend("NODE_OPTIONS", `--require "`+l.path(folder, "preload.cjs")+`"`, " ")
	var err error
	for _, name := range []string{"preload.cjs", "runners.cjs", "jest.cjs", "vitest.mjs"} {
		err = errors.Join(err, l.write(path.Join(folder, name), hookText("node/"+name)))
	}
	return errors.Join(err, l.shim("node.sh", "node"), hookBun(l))
}

// hookBun has bun write JUnit XML. It takes parts of paths as filters, and any folder may be its own.
func hookBun(l *Listener) error {
	if l.Only != nil {
		words := []string{"--pass-with-no-tests"}
		var patterns []string
		for _, file := range l.Only.files() {
			words = append(words, strings.TrimLeft(path.Base(file), ".-"))
			for _, title := range l.titlesIn(file) {
				patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(title), " > ", " (> )?")+"$")
			}
		}
		if len(l.Only.Files) == 0 {
			words = append(words, "--test-name-pattern="+strings.Join(patterns, "|"))
		}
		if err := l.write("bun-only", strings.Join(words, "\n")+"\n"); err != nil {
			return err
		}
	}
	return l.shim("bun.sh", "bun")
}

func readJavaScript(l *Listener, _ string) error {
	return errors.Join(l.readEvents(l.typeScriptOf, "node", "jest", "vitest", "mocha"), readBun(l))
}

// readBun takes logs that hold the folder that bun ran in, and then its XML.
func readBun(l *Listener) error {
	logs, err := l.heard("bun")
	for _, log := range logs {
		folder, content, _ := strings.Cut(log, "\n")
		var events []event
		readJUnit(content).each(nil, func(c junitCase, around []junitSuite) {
			var titles []string
			for _, group := range around[min(2, len(around)):] { // after the run and the file
				titles = append(titles, group.Name)
			}
			e := event{filepath.Join(folder, c.File), strings.Join(append(titles, c.Name), " > "), c.outcome()}
			if e.Title == "(unhandled error)" {
				e.Outcome = ""
			}
			events = append(events, e)
		})
		l.addEvents(events, l.typeScriptOf)
	}
	return err
}

var outputFolder = text.Pattern(`^(|.*?/)\.?(?:dist|build|out|lib)[\w-]*/(.*)`)

// typeScriptOf gives the file that a test was compiled from, if it lies in one of the usual places.
func (l *Listener) typeScriptOf(file string) string {
	stem, isScript := strings.CutSuffix(file, "js")
	if !isScript {
		return file
	}
	places := []string{stem}
	if output := outputFolder().FindStringSubmatch(stem); output != nil {
		places = append(places, output[1]+output[2], output[1]+"src/"+output[2])
	}
	for _, place := range places {
		for _, ending := range []string{"ts", "tsx"} {
			if l.has(place + ending) {
				return place + ending
			}
		}
	}
	return file
}
