package lang

import (
	"embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/text"
)

//go:embed hooks
var hooks embed.FS

// runners is how the test runners of a language are heard.
type runners struct {
	// hook puts files in the scratch folder, and adds to the environment.
	hook func(l *Listener) error
	// read adds to the report what the hooks left, and what only the command's output says.
	read func(l *Listener, output string) error
}

// Selection is the part of a suite to run: whole files, or single tests.
// A runner may run more than was asked, and only a whole run shows that the command itself reaches a test.
type Selection struct {
	Files []string
	Tests []TestResult
}

func (s *Selection) files() []string {
	files := slices.Clone(s.Files)
	for _, t := range s.Tests {
		files = append(files, t.File)
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

// CanBeRun reports whether a Listener can narrow a command to the selection.
func (s *Selection) CanBeRun() bool {
	files := s.files()
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return Of(file).Runners.hook == nil })
}

// Listener hears the tests of one run of an unchanged command, however deep in make or npm the runner starts:
//
//	l := &Listener{Checkout: dir, Scratch: empty}
//	env, err := l.Start(env) // run the command with this
//	report, err := l.Report(output)
//
// The outermost runner takes MAKEGOOD_LISTENER out of its environment, which turns the hooks off for runners that its tests start.
type Listener struct {
	Checkout   string
	Scratch    string     // an empty folder outside the checkout, which the caller removes
	Only       *Selection // nil for the whole suite
	ReportGlob string     // JUnit XML or TAP files that the command writes; if set, they are the only source

	env    []string
	stale  map[string]int64 // when the reports that were there before the run were written
	report Report
}

// Start gives the whole environment for the command, which is env with the hooks added.
func (l *Listener) Start(env []string) (_ []string, err error) {
	if l.Checkout, err = filepath.EvalSymlinks(l.Checkout); err != nil {
		return nil, err
	}
	if l.ReportGlob != "" {
		l.stale, err = l.reportFiles()
		return env, err
	}
	l.env = slices.Clone(env)
	l.setenv("MAKEGOOD_LISTENER", l.Scratch)
	err = errors.Join(os.MkdirAll(l.path("heard"), 0o700), l.writeRequest())
	for _, language := range languages {
		if hook := language.Runners.hook; hook != nil && err == nil {
			err = hook(l)
		}
	}
	return l.env, err
}

// Report reads the results once the command has ended. Output is its stdout and stderr together.
func (l *Listener) Report(output io.Reader) (Report, error) {
	const mostOutput = 16 << 20 // it only tells of builds that failed, and they come early
	l.report = Report{}
	said, err := io.ReadAll(io.LimitReader(output, mostOutput))
	if l.ReportGlob != "" {
		err = errors.Join(err, l.readReportFiles())
	} else {
		plain := text.Plain(string(said))
		for _, language := range languages {
			if read := language.Runners.read; read != nil && err == nil {
				err = read(l, plain)
			}
		}
	}
	l.report.tidy()
	if l.Only != nil && len(l.Only.Files) == 0 { // some runners call the others skipped
		l.report.Tests = slices.DeleteFunc(l.report.Tests, func(ran TestResult) bool {
			return !slices.ContainsFunc(l.Only.Tests, func(asked TestResult) bool { return asked.Name == ran.Name })
		})
	}
	return l.report, err
}

func (l *Listener) path(names ...string) string {
	return filepath.Join(l.Scratch, filepath.Join(names...))
}

func (l *Listener) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(l.path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(l.path(name), []byte(content), 0o700)
}

func hookText(name string) string {
	content, _ := hooks.ReadFile("hooks/" + name) // it is compiled in
	return string(content)
}

// install copies hooks to the scratch folder.
func (l *Listener) install(names ...string) (err error) {
	for _, name := range names {
		err = errors.Join(err, l.write(name, hookText(name)))
	}
	return err
}

func (l *Listener) getenv(name string) string {
	for _, pair := range slices.Backward(l.env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

func (l *Listener) setenv(name, value string) {
	l.env = slices.DeleteFunc(l.env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	l.env = append(l.env, name+"="+value)
}

func (l *Listener) prepend(name, value, separator string) {
	if old := l.getenv(name); old != "" {
		value += separator + old
	}
	l.setenv(name, value)
}

// shim puts a script before each of these programs that is on PATH. Unlike a variable, it survives a command that sets its own.
func (l *Listener) shim(hook string, programs ...string) (err error) {
	folders := filepath.SplitList(l.getenv("PATH"))
	bin := strings.TrimSuffix(hook, ".sh") + "-bin"
	for _, program := range programs {
		if slices.ContainsFunc(folders, func(folder string) bool { return disk.Exists(filepath.Join(folder, program)) }) {
			script := strings.Replace(hookText("shim.sh"), "# HOOK\n", hookText(hook), 1)
			err = errors.Join(err, l.write(filepath.Join(bin, program), script))
		}
	}
	if disk.Exists(l.path(bin)) {
		l.prepend("PATH", l.path(bin), ":")
	}
	return err
}

// heard gives what each process of a runner left.
func (l *Listener) heard(runner string) (logs []string, err error) {
	entries, err := os.ReadDir(l.path("heard"))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), runner+".") {
			content, err := os.ReadFile(l.path("heard", entry.Name()))
			if err != nil {
				return nil, err
			}
			logs = append(logs, string(content))
			l.report.Runners = append(l.report.Runners, runner)
		}
	}
	return logs, err
}

// inside gives a path relative to the checkout, or "" if it lies elsewhere.
func (l *Listener) inside(file string) string {
	if filepath.IsAbs(file) {
		file, _ = filepath.Rel(l.Checkout, file)
	}
	if !filepath.IsLocal(file) {
		return ""
	}
	return filepath.Clean(file)
}

func (l *Listener) has(file string) bool { return disk.Exists(filepath.Join(l.Checkout, file)) }

// source is the text of a file of the checkout; one that is not there has none.
func (l *Listener) source(file string) string {
	content, _ := os.ReadFile(filepath.Join(l.Checkout, file))
	return string(content)
}

// selected lists the files with this ending that the selection is about.
func (l *Listener) selected(ending string) []string {
	return slices.DeleteFunc(l.Only.files(), func(file string) bool { return filepath.Ext(file) != ending })
}

// titlesIn lists the single tests that are wanted of a file; none means all.
func (l *Listener) titlesIn(file string) []string {
	titles := []string{}
	for _, t := range l.Only.Tests {
		if t.File == file && t.Name != file && !slices.Contains(l.Only.Files, file) {
			titles = append(titles, t.title())
		}
	}
	return titles
}
