//go:build clients

// Package runners_test hears real test runners, each on a small project in testdata.
//
// The comment of a project lists commands that run its tests. In the project, `want` is the report of a whole run, and each test
// adds a word to the file $TALLY. The files under broken/ are put in place last, and the first of them must not load.
package runners_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"makegood/internal/lang"
	"makegood/internal/proc"
)

type project struct {
	*testing.T
	dir    string
	want   string
	broken []txtar.File
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) write(name, content string) {
	must(p.T, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	must(p.T, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
}

func unpack(t *testing.T, archive *txtar.Archive) project {
	p := project{T: t, dir: filepath.Join(t.TempDir(), "my project")}
	for _, file := range archive.Files {
		if name, isBroken := strings.CutPrefix(file.Name, "broken/"); isBroken {
			p.broken = append(p.broken, txtar.File{Name: name, Data: file.Data})
		} else if file.Name == "want" {
			p.want = string(file.Data)
		} else {
			p.write(file.Name, string(file.Data))
		}
	}
	vitest, err := exec.LookPath("vitest") // its tests import it
	must(t, err)
	must(t, os.Mkdir(filepath.Join(p.dir, "node_modules"), 0o755))
	must(t, os.Symlink(filepath.Join(vitest, "..", "..", "vitest"), filepath.Join(p.dir, "node_modules", "vitest")))
	return p
}

type run struct {
	lang.Report
	status int
	tally  []string
	output string
}

// run runs a line with a listener, or as the user would if there is none.
func (p project) run(line string, l *lang.Listener) (r run) {
	p.Helper()
	scratch := filepath.Join(p.TempDir(), "my scratch")
	must(p.T, os.Mkdir(scratch, 0o700))
	tally := filepath.Join(scratch, "tally")
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = p.dir, append(proc.UserEnv(), "CI=true", "TALLY="+tally, "PYTHONDONTWRITEBYTECODE=1")
	var err error
	if l != nil {
		l.Checkout, l.Scratch = p.dir, scratch
		cmd.Env, err = l.Start(cmd.Env)
		must(p.T, err)
	}
	output, _ := cmd.CombinedOutput()
	if l != nil {
		r.Report, err = l.Report(bytes.NewReader(output))
		must(p.T, err)
	}
	words, _ := os.ReadFile(tally)
	r.status, r.output = cmd.ProcessState.ExitCode(), string(output)
	r.tally = slices.Sorted(strings.FieldsSeq(string(words)))
	return r
}

func (r run) String() (lines string) {
	for _, t := range r.Tests {
		lines += fmt.Sprintf("%s %s | %s\n", t.Outcome, t.Name, t.File)
	}
	return lines + strings.Join(r.Unloaded, " did not load\n")
}

func (p project) hearsEveryTest(line string, status int) run {
	r := p.run(line, &lang.Listener{})
	if r.String() != p.want || r.status != status {
		p.Fatalf("`%s` exited %d, and should exit %d. Heard:\n%s\nwant:\n%s\n%s", line, r.status, status, r, p.want, r.output)
	}
	return r
}

// Each project has a test that is called adds, beside one called fails, and a file of its own for one called other.
func (p project) runsOnlyAPart(line string, whole run) {
	find := func(word string) lang.TestResult {
		called := func(t lang.TestResult) bool { return strings.HasSuffix(strings.ToLower(t.Name), word) }
		return whole.Tests[slices.IndexFunc(whole.Tests, called)]
	}
	other, adds := find("other"), find("adds")
	for word, only := range map[string]*lang.Selection{"other": {Files: []string{other.File}}, "adds": {Tests: []lang.TestResult{adds}}} {
		r := p.run(line, &lang.Listener{Only: only})
		if r.status != 0 || !slices.Equal(r.tally, []string{word}) || !slices.Equal(r.Tests, []lang.TestResult{find(word)}) {
			p.Errorf("asked for %s, `%s` exited %d and ran %v. Heard:\n%s\n%s", word, line, r.status, r.tally, r, r.output)
		}
	}
}

func TestRunners(t *testing.T) {
	projects, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range projects {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			must(t, err)
			p, lines := unpack(t, archive), strings.Split(strings.TrimSpace(string(archive.Comment)), "\n")
			p.write("Makefile", ".PHONY: test\ntest:\n\tnpm test\n")
			p.write("package.json", fmt.Sprintf(`{"scripts": {"test": %q}}`, lines[0]))

			for _, line := range lines {
				p.hearsEveryTest(line, p.run(line, nil).status)
			}
			const makeFailed = 2
			p.runsOnlyAPart("make test", p.hearsEveryTest("make test", makeFailed))

			for _, file := range p.broken {
				p.write(file.Name, string(file.Data))
			}
			if r := p.run(lines[0], &lang.Listener{}); r.status == 0 || !slices.Contains(r.Unloaded, p.broken[0].Name) {
				t.Errorf("%s is broken, but the exit status is %d and these did not load: %v\n%s", p.broken[0].Name, r.status, r.Unloaded, r.output)
			}
		})
	}
}

func TestReportFilesOfRealRunners(t *testing.T) {
	for _, c := range []struct{ project, line, passed, failed, skipped string }{
		{"pytest", "pytest --junitxml=out/report", "tests.test_calc::test_adds", "tests.test_calc::test_fails", "tests.test_calc::test_skips"},
		{"node", "node --test --test-reporter=tap >out/report", "calc > adds", "calc > fails", "calc > skips"},
		{"mocha", "mocha -R xunit -O output=out/report", "calc::adds", "calc::fails", "calc::skips"},
	} {
		archive, err := txtar.ParseFile("testdata/" + c.project + ".txtar")
		must(t, err)
		p := unpack(t, archive)
		p.write("out/left-over", "not ok 1 - from an earlier run\n")
		r := p.run(c.line, &lang.Listener{ReportGlob: "out/*"})
		for _, want := range []string{"passed " + c.passed, "failed " + c.failed, "skipped " + c.skipped} {
			if !strings.Contains(r.String(), want+" |") || strings.Contains(r.String(), "earlier") {
				t.Errorf("`%s` should give %s, and nothing left over:\n%s", c.line, want, r)
			}
		}
	}
}

func TestHooksDoNotCountInCoverage(t *testing.T) {
	p := project{T: t, dir: t.TempDir()}
	p.write("measured.cjs", "exports.one = 1;\n")
	p.write("one.test.cjs", "require('node:test').test('one', () => require('./measured.cjs'));\n")
	p.write("measured.py", "ONE = 1\n")
	p.write("test_one.py", "def test_one():\n    import measured\n")
	hook := regexp.MustCompile(`runners\.cjs|makegood_\w+\.py|sitecustomize`)
	for _, line := range []string{"node --test --experimental-test-coverage", "pytest --cov"} {
		r := p.run(line, &lang.Listener{})
		if len(r.With(lang.Passed)) != 1 || !strings.Contains(r.output, "measured.") || hook.MatchString(r.output) {
			t.Errorf("`%s` should measure only the project. Heard:\n%s\n%s", line, r, r.output)
		}
	}
}
