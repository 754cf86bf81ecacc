package lang

import (
	"cmp"
	"errors"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"makegood/internal/pick"
	"makegood/internal/text"
)

// hookGo has every test program started through a script. The script's path is new each time, so Go's
// test cache never answers: it cannot see what a program reads that a test has started.
func hookGo(l *Listener) error {
	err := errors.Join(l.shim("go.sh", "go"), l.install("go-test.sh"))
	if l.Only == nil || err != nil {
		return err
	}
	tests := map[string][]string{}
	for _, file := range l.selected(".go") {
		tests[path.Dir(file)] = append(tests[path.Dir(file)], goPatterns(l.source(file), l.titlesIn(file))...)
	}
	err = os.Mkdir(l.path("go-only"), 0o700)
	packages, oneModule := "", true
	for dir, patterns := range tests {
		err = errors.Join(err, l.write(path.Join("go-only", l.Checkout, dir, ".run"), "^("+strings.Join(patterns, "|")+")$\n"))
		packages += pick.If(dir == ".", ".", "./"+dir+"/...") + "\n"
		oneModule = oneModule && l.has(dir) && l.nearest(dir, "go.mod") == "."
	}
	if !oneModule {
		return err
	}
	return errors.Join(err, l.write("go-packages", packages), os.Symlink(filepath.Join(l.Checkout, "go.mod"), l.path("go-module")))
}

// nearest is the closest folder, from dir upwards, that holds a file of this name; or "".
func (l *Listener) nearest(dir, name string) string {
	for !l.has(path.Join(dir, name)) {
		if dir == "." {
			return ""
		}
		dir = path.Dir(dir)
	}
	return dir
}

// goPatterns match the top-level tests that must run for these titles or, with none, for the whole file.
func goPatterns(source string, titles []string) (patterns []string) {
	for _, title := range titles {
		top, _, _ := strings.Cut(title, "/")
		patterns = append(patterns, regexp.QuoteMeta(top))
	}
	if len(titles) > 0 {
		return patterns
	}
	for _, c := range goCases(source) {
		patterns = append(patterns, pick.If(isMethod(c), ".*", c.Name))
	}
	if len(patterns) == 0 { // a helper or a table may serve any test of its package
		return []string{".*"}
	}
	return patterns
}

func isMethod(c Case) bool { return strings.HasPrefix(c.Whole, "func (") }

var goBuildFailure = text.Pattern(`(?m)(?:^FAIL\t|"Output":"FAIL\\t)(\S+) \[(?:build|setup) failed\]`)

func readGo(l *Listener, output string) error {
	logs, err := l.heard("go")
	for _, log := range logs {
		folder, rest, _ := strings.Cut(log, "\n")
		if dir := l.inside(folder); dir != "" {
			l.addGoPackage(dir, rest)
		}
	}
	if len(logs) == 0 || !strings.Contains(output, " failed]") {
		return err
	}
	modules := l.goModules()
	for _, match := range goBuildFailure().FindAllStringSubmatch(output, -1) {
		for module, root := range modules {
			inner, within := strings.CutPrefix(match[1]+"/", module+"/")
			if dir := path.Join(root, inner); within && l.nearest(dir, "go.mod") == root {
				l.report.Unloaded = append(l.report.Unloaded, l.goTestFiles(dir)...)
			}
		}
	}
	return err
}

func (l *Listener) addGoPackage(dir, log string) {
	results, crashed := parseGoLog(log)
	files := l.goTestFiles(dir)
	if crashed && len(results) == 0 {
		l.report.Unloaded = append(l.report.Unloaded, files...)
	}
	fileOf := map[string]string{} // a suite's methods have a slash before them
	for _, file := range files {
		for _, c := range goCases(l.source(file)) {
			if key := pick.If(isMethod(c), "/", "") + c.Name; fileOf[key] == "" || l.buildsHere(file) {
				fileOf[key] = file
			}
		}
	}
	for _, t := range results {
		levels := strings.Split(t.Name, "/")
		t.File = fileOf[levels[0]]
		if len(levels) > 1 {
			t.File = cmp.Or(fileOf["/"+levels[1]], t.File)
		}
		t.Name = testName(dir, strings.ReplaceAll(t.Name, l.Checkout+"/", ""))
		l.report.Tests = append(l.report.Tests, t)
	}
}

// buildsHere tells apart files for different systems that hold the same test.
func (l *Listener) buildsHere(file string) bool {
	matches, _ := build.Default.MatchFile(filepath.Join(l.Checkout, path.Dir(file)), path.Base(file))
	return matches
}

var goEvent = text.Pattern(`^(?:=== (RUN|PAUSE|CONT) +(\S+)| *--- (PASS|FAIL|SKIP): (\S+) \(.*\))\s*$`)

// parseGoLog reads the verbose output of one test program, with its exit status as the last line.
// Tests that were running when it crashed have failed; being killed is no crash.
func parseGoLog(log string) (results []TestResult, crashed bool) {
	const marker = "\x16" // comes before the lines that the testing package wrote itself, unless the user asked for -v
	marked := strings.Contains(log, marker)
	outcomes := map[string]Outcome{"PASS": Passed, "FAIL": Failed, "SKIP": Skipped}
	running, inner := map[string]bool{}, map[string]bool{}
	last := ""
	for line := range strings.Lines(log) {
		last = line
		at := strings.LastIndex(line, marker)
		if marked && at < 0 {
			continue
		}
		if !marked { // a test may have left its own line open
			at = max(strings.LastIndex(line, "--- "), 0) - 1
		}
		switch event := goEvent().FindStringSubmatch(line[at+1:]); {
		case event == nil:
		case event[1] != "":
			inner[event[2]] = inner[event[2]] || event[1] == "RUN" && startsInside(event[2], running)
			running[event[2]] = event[1] != "PAUSE"
		default:
			delete(running, event[4])
			results = append(results, TestResult{Name: event[4], Outcome: outcomes[event[3]]})
		}
	}
	status, _ := strconv.Atoi(last)
	crashed = status > 0 && status <= 128
	for _, name := range slices.Sorted(maps.Keys(running)) {
		if crashed && running[name] {
			results = append(results, TestResult{Name: name, Outcome: Failed})
		}
	}
	return withoutSamples(results, inner), crashed
}

// startsInside reports whether a top-level test starts while another runs, which only testing.RunTests brings about.
func startsInside(name string, running map[string]bool) bool {
	if strings.Contains(name, "/") {
		return false
	}
	for other, runs := range running {
		if runs && other != name {
			return true
		}
	}
	return false
}

// withoutSamples drops the tests that another ran in its own process to watch them. Their failure did not fail it.
func withoutSamples(results []TestResult, inner map[string]bool) []TestResult {
	failed := map[string]bool{}
	for _, t := range results {
		failed[t.Name] = failed[t.Name] || t.Outcome == Failed
	}
	return slices.DeleteFunc(results, func(t TestResult) bool {
		top, _, _ := strings.Cut(t.Name, "/")
		topFailed, topEnded := failed[top]
		return inner[top] || t.Outcome == Failed && topEnded && !topFailed
	})
}

func (l *Listener) goTestFiles(dir string) (files []string) {
	entries, _ := os.ReadDir(filepath.Join(l.Checkout, dir)) // a folder that is gone has none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			files = append(files, path.Join(dir, entry.Name()))
		}
	}
	return files
}

var goModuleLine = text.Pattern(`(?m)^module\s+"?([^\s"]+)`)

// goModules gives the folder of each module in the checkout, by its path.
func (l *Listener) goModules() map[string]string {
	modules := map[string]string{}
	_ = fs.WalkDir(os.DirFS(l.Checkout), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules", "vendor", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if entry.Name() == "go.mod" {
			if match := goModuleLine().FindStringSubmatch(l.source(file)); match != nil {
				modules[match[1]] = path.Dir(file)
			}
		}
		return nil
	})
	return modules
}
