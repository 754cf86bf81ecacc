// Package testscript_test runs every folder of txtar scripts against the real
// binaries and real git. README.md in this folder lists what scripts can use.
package testscript_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var binaries string

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	var err error
	if binaries, err = os.MkdirTemp("", "makegood-bin-"); err == nil {
		defer os.RemoveAll(binaries)
		err = build()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

func build() error {
	for _, build := range []*exec.Cmd{
		exec.Command("make", "-C", "..", "build", "out="+binaries),
		exec.Command("go", "build", "-o", binaries, "../examples/scripted-agent", "../internal/mock/mock-gh"),
	} {
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", build, err, out)
		}
	}
	return os.Rename(filepath.Join(binaries, "scripted-agent"), filepath.Join(binaries, "claude"))
}

func TestScripts(t *testing.T) {
	scripts, _ := filepath.Glob("*/*.txtar")
	var suites []string
	for _, script := range scripts {
		suites = append(suites, filepath.Dir(script))
	}
	for _, suite := range slices.Compact(suites) {
		t.Run(suite, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: suite, Setup: setup, RequireUniqueNames: true})
		})
	}
}

func setup(env *testscript.Env) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	home := filepath.Join(env.WorkDir, "home")
	cache, err := goCache()
	if err != nil {
		return err
	}
	path := []string{filepath.Join(env.WorkDir, "bin"), binaries, filepath.Join(here, "bin"), os.Getenv("PATH")}
	env.Vars = append(env.Vars,
		"PATH="+strings.Join(path, string(filepath.ListSeparator)),
		"HOME="+home, "LANG=C.UTF-8", "GOCACHE="+cache, "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
		"FIXTURES="+filepath.Join(here, "fixtures"), "CHECKOUT="+filepath.Dir(here),
		"SCRIPTED_AGENT="+filepath.Join(here, "fixtures", "agent"), "SCRIPTED_AGENT_USD=0.01",
		"THROUGHLINE_GATE_BACKOFF_BASE=0", "REAL_GH="+os.Getenv("REAL_GH"),
	)
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	// txtar has no file modes, so what a script puts in bin/ is made executable here.
	stubs, _ := filepath.Glob(filepath.Join(env.WorkDir, "bin", "*"))
	for _, stub := range stubs {
		if err := os.Chmod(stub, 0o755); err != nil {
			return err
		}
	}
	const gitconfig = "[user]\nname = dev\nemail = dev@example.com\n[gc]\nauto = 0\n[init]\ndefaultBranch = main\n"
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o644)
}
