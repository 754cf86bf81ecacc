package main

import (
	"cmp"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const repeats = 3

// lab holds the scripted agent, the stand-in for gh and the folder that worlds are made in.
type lab struct{ dir, project string }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func newLab() *lab {
	l := &lab{must(filepath.EvalSymlinks(must(os.MkdirTemp("", "makegood-bench-")))), must(os.Getwd())}
	must(exec.Command("go", "build", "-o", filepath.Join(l.dir, "claude"), "./examples/scripted-agent").CombinedOutput())
	must(exec.Command("go", "build", "-o", l.dir, "./internal/mock/mock-gh").CombinedOutput())
	return l
}

func (l *lab) close() { _ = os.RemoveAll(l.dir) }

// world is a home folder with a repository, set up as the script suites set up theirs.
type world struct {
	dir   string
	env   []string
	reset string // shell that runs, untimed, before each measurement
}

func (l *lab) newWorld() *world {
	dir, suites := must(os.MkdirTemp(l.dir, "world-")), filepath.Join(l.project, "testscript")
	w := &world{dir: dir, reset: ":", env: []string{
		"PATH=" + strings.Join([]string{dir + "/bin", l.dir, l.project + "/bin", suites + "/bin", os.Getenv("PATH")}, ":"),
		"HOME=" + dir, "WORK=" + dir, "FIXTURES=" + suites + "/fixtures", "SCRIPTED_AGENT=" + suites + "/fixtures/agent",
		"GIT_CONFIG_NOSYSTEM=1",
	}}
	w.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[gc]\nauto = 0\n[init]\ndefaultBranch = main\n")
	w.write("repo/README.md", "# Adders\n")
	return w
}

func (w *world) remove() { _ = os.RemoveAll(w.dir) }

func (w *world) write(name, content string) {
	path := filepath.Join(w.dir, name)
	must(0, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)))
}

// sh runs a line in the repository, and stops the benchmark if it fails: a wrong answer has no time.
func (w *world) sh(line string) *os.ProcessState {
	cmd := exec.Command("sh", "-ec", line)
	cmd.Dir, cmd.Env = filepath.Join(w.dir, "repo"), w.env
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%.200s: %v\n%s", line, err, out[max(0, len(out)-3000):])
	}
	return cmd.ProcessState
}

type sample struct {
	seconds   float64
	megabytes int64 // of the largest process
}

func (w *world) measure(line string) sample {
	samples := make([]sample, repeats)
	for i := range samples {
		w.sh(w.reset)
		start := time.Now()
		state := w.sh(line)
		samples[i].seconds = time.Since(start).Seconds()
		if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
			samples[i].megabytes = usage.Maxrss >> map[string]int{"linux": 10, "darwin": 20}[runtime.GOOS]
		}
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Compare(a.seconds, b.seconds) })
	return samples[repeats/2]
}
