package lang

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"makegood/internal/text"
)

// hookRust has every test program started through a script. Cargo selects by parts of names, so it may run a few more.
func hookRust(l *Listener) error {
	err := errors.Join(l.shim("cargo.sh", "cargo"), l.install("cargo-test.sh"))
	if l.Only == nil || err != nil {
		return err
	}
	var filters []string
	for _, file := range l.selected(".rs") {
		titles := l.titlesIn(file)
		if len(titles) > 0 {
			filters = append(filters, titles...)
			continue
		}
		source := l.source(file)
		cases := rustCases(source)
		if len(cases) == 0 || len(cases) != len(rustTestMark().FindAllString(source, -1)) || rustMacroCall().MatchString(source) {
			return nil // the file's tests cannot all be named, so all run
		}
		for _, c := range cases {
			filters = append(filters, c.Name)
		}
	}
	return l.write("cargo-only", strings.Join(append(filters, ""), "\n"))
}

var (
	rustTestMark  = text.Pattern(`#\[(?:\w+::)?\w*test\w*\b`)
	rustMacroCall = text.Pattern(`(?m)^(?:    )?\w+! *[{(]\s*(?:\w+[,:]|$)|^\s*macro_rules!`)
	rustError     = text.Pattern(`(?m)^error\b.*\n +--> (.+?\.rs):\d+|^(\S+\.rs):\d+:\d+: error\b`)
	libtestResult = text.Pattern(`(?m)^test (\S+)(?: - should panic)? \.\.\. (?:(ok$|FAILED$|ignored\b)|.*)|^(ok|FAILED)$`)
)

func readRust(l *Listener, output string) error {
	logs, err := l.heard("cargo")
	for _, log := range logs {
		if parts := strings.SplitN(log, "\n", 3); len(parts) == 3 && l.inside(parts[0]) != "" {
			target, _, _ := strings.Cut(path.Base(parts[1]), "-")
			l.addRustTarget(l.inside(parts[0]), target, parseLibtest(parts[2]))
		}
	}
	if len(logs) == 0 {
		return err
	}
	// The compiler's paths start at a workspace, which is the checkout or a folder in it.
	manifests, _ := fs.Glob(os.DirFS(l.Checkout), "*/Cargo.toml")
	for _, match := range rustError().FindAllStringSubmatch(output, -1) {
		for _, manifest := range append([]string{"Cargo.toml"}, manifests...) {
			if file := l.inside(path.Join(path.Dir(manifest), match[1]+match[2])); file != "" && l.has(file) {
				l.report.Unloaded = append(l.report.Unloaded, file)
				break
			}
		}
	}
	return err
}

// parseLibtest reads the output of one test program. Under --nocapture, what a test prints comes between its name and its outcome.
func parseLibtest(log string) (results []TestResult) {
	outcomes := map[string]Outcome{"ok": Passed, "FAILED": Failed, "ignored": Skipped}
	log, _, _ = strings.Cut(text.Plain(log), "\nfailures:\n") // the rest repeats what tests printed
	open := ""
	for _, match := range libtestResult().FindAllStringSubmatch(log, -1) {
		open = cmp.Or(match[1], open)
		if outcome := outcomes[match[2]+match[3]]; outcome != "" && open != "" {
			results = append(results, TestResult{Name: open, Outcome: outcome})
			open = ""
		}
	}
	return results
}

func (l *Listener) addRustTarget(dir, target string, results []TestResult) {
	roots := l.rustRoots(dir, target)
	for _, t := range results {
		t.File = l.rustFileOf(roots, strings.Split(t.Name, "::"))
		t.Name = testName(path.Join(dir, target), t.Name)
		l.report.Tests = append(l.report.Tests, t)
	}
}

// rustRoots lists the files at which a target may start.
func (l *Listener) rustRoots(dir, target string) (roots []string) {
	name := strings.ReplaceAll(target, "_", "[-_]")
	for _, glob := range []string{"{tests,src/bin,examples,benches}/" + name + "{.rs,/main.rs}", "src/{lib,main}.rs"} {
		files, _ := doublestar.Glob(os.DirFS(filepath.Join(l.Checkout, dir)), glob)
		for _, file := range files {
			roots = append(roots, path.Join(dir, file))
		}
	}
	return roots
}

// rustFileOf follows the path of a test through the files of its modules. It gives "" if the file that it ends in lacks the test.
func (l *Listener) rustFileOf(roots, names []string) string {
	for _, file := range roots {
		folder, rest := path.Dir(file), names
		for i, module := range names[:len(names)-1] {
			folder = path.Join(folder, module)
			for _, own := range []string{folder + ".rs", folder + "/mod.rs"} {
				if l.has(own) {
					file, rest = own, names[i+1:]
				}
			}
		}
		// A macro may add a level to the name, for each case of a table.
		if source := l.source(file); strings.Contains(source, rest[len(rest)-1]) || strings.Contains(source, "fn "+rest[max(len(rest)-2, 0)]) {
			return file
		}
	}
	return ""
}
