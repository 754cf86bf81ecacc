package testscript_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"makegood/internal/pick"
)

// A trial is one repository in which a story is played, and what has been seen of it.
type trial struct {
	t *testing.T
	story
	work     string
	env      []string
	earlier  string         // the folder of the run that came before
	answered map[string]int // agent calls that were not cut off
}

func newTrial(t *testing.T, s story) *trial {
	work, err := filepath.EvalSymlinks(t.TempDir())
	env := &testscript.Env{WorkDir: work, Vars: []string{"WORK=" + work, "TMPDIR=" + work, "GH_REPO=acme/adder", "FAULTY=" + s.faulty}}
	if err != nil || setup(env) != nil {
		t.Fatal("cannot set up", work, err)
	}
	r := &trial{t: t, story: s, work: work, env: env.Vars, answered: map[string]int{}}
	r.sh(`mkdir bin && cp "$FIXTURES/crash/gh" bin && cp "$FIXTURES/crash/agent.sh" . && new-repo 1 2 3`)
	if s.before != "" {
		r.sh("cd repo && implement " + s.before)
		r.earlier = r.folder(s.requests[0])
	}
	return r
}

func (r *trial) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = r.work, r.env
	return cmd
}

func (r *trial) sh(line string) string {
	out, err := r.command(line).CombinedOutput()
	if err != nil {
		r.fatal("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (r *trial) fatal(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("-seed %d: %s\n\n%s\n%s", *seed, fmt.Sprintf(format, args...), r.read("log"), r.read(r.folder(r.requests[0])+"/make.log"))
}

// folder is where the request's run keeps its record. It is "" until the run has begun.
func (r *trial) folder(q request) string {
	runs, _ := fs.Glob(os.DirFS(r.work), "repo/.git/makegood/runs/2*")
	for _, dir := range runs {
		if dir != r.earlier && r.read(dir+"/state.d/run.json") != "" && r.read(dir+"/state.d/"+q.slug+".json") != "" {
			return dir
		}
	}
	return ""
}

// read gives "" for a file that is not there yet.
func (r *trial) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.work, path))
	return string(data)
}

// leg starts or resumes every run, and counts the blows that fell before theirs was done.
func (r *trial) leg(choose func() *blow) (struck int) {
	calls := len(r.read("calls"))
	seen := make([]int, len(r.requests))
	hits := make([]bool, len(r.requests))
	ends := make([]chan error, len(r.requests))
	var strikers sync.WaitGroup
	for i, q := range r.requests {
		b := choose()
		seen[i], ends[i] = len(r.events(q)), make(chan error, 1)
		cmd := r.start(q, b)
		go func() { ends[i] <- cmd.Wait() }()
		strikers.Go(func() {
			over := func() bool { return len(ends[i]) > 0 }
			for !over() && !r.due(b, q, seen[i]) {
				time.Sleep(5 * time.Millisecond)
			}
			hits[i] = !over() && b.strike(cmd.Process.Pid, over)
		})
	}
	strikers.Wait()
	r.awaitSilence()
	var events []event
	for i, q := range r.requests {
		if err := <-ends[i]; err != nil && !hits[i] {
			r.fatal("the run failed: %v", err)
		}
		struck += pick.If(hits[i], 1, 0)
		events = append(events, r.events(q)[seen[i]:]...)
	}
	r.account(r.read("calls")[calls:], events, struck > 0)
	return struck
}

func (r *trial) start(q request, b *blow) *exec.Cmd {
	how := q.words
	if dir := r.folder(q); dir != "" {
		how = "RESUME=1 RUN=" + filepath.Base(dir)
	}
	cmd := r.command(fmt.Sprintf("cd repo && exec >>../log && echo '== %s, to be killed by %+v' && exec implement %[1]s", how, b))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	return cmd
}

func (r *trial) due(b *blow, q request, seen int) bool {
	passed := len(r.events(q)) - seen
	return b != nil && (passed >= b.stages || passed > 0 && slices.Contains(r.stages(q), b.during))
}

// awaitSilence fails if a process still stands in the trial's folder after five seconds.
func (r *trial) awaitSilence() {
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		overdue := time.Since(start) > 5*time.Second
		places, _ := filepath.Glob("/proc/[0-9]*/cwd")
		at := slices.IndexFunc(places, func(place string) bool {
			dir, _ := os.Readlink(place)
			return strings.HasPrefix(dir, r.work+"/")
		})
		if at < 0 {
			break
		}
		if overdue {
			name, _ := os.ReadFile(filepath.Dir(places[at]) + "/cmdline")
			r.fatal("%s is still running: %q", filepath.Dir(places[at]), name)
		}
	}
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		r.sh("cd repo && run-state wait || true") // the lock is all there is to go by
	}
}

type event struct{ Slug, Stage, Status string }

func (r *trial) events(requests ...request) (events []event) {
	for _, q := range requests {
		for line := range strings.Lines(r.read(r.folder(q) + "/events.jsonl")) {
			if e := (event{}); json.Unmarshal([]byte(line), &e) == nil {
				events = append(events, e)
			}
		}
	}
	return events
}

// account sorts a leg's agent calls into those that ended with a verdict and those that were in flight.
func (r *trial) account(calls string, events []event, struck bool) {
	open := map[string]int{}
	for call := range strings.Lines(calls) {
		open[strings.TrimSpace(call)]++
	}
	for _, e := range events {
		if call := e.Stage + " " + strings.TrimSuffix(e.Slug, "-add"); open[call] > 0 && e.Status != "SKIP" {
			open[call]--
			r.answered[call]++
		}
	}
	for _, call := range slices.Sorted(maps.Keys(open)) {
		if open[call] > 1 || open[call] > 0 && !struck {
			r.fatal("%q was called %d times for nothing", call, open[call])
		}
	}
}

// stages lists what the record says that each job is doing.
func (r *trial) stages(requests ...request) (stages []string) {
	for _, q := range requests {
		for n := 1; n <= 3; n++ {
			var e event
			if json.Unmarshal([]byte(r.read(fmt.Sprintf("%s/state.d/%d-add.json", r.folder(q), n))), &e) == nil && e.Stage != "" {
				stages = append(stages, e.Stage)
			}
		}
	}
	return stages
}

var runName = regexp.MustCompile(`\d{8}-\d{6}[^/\s]*/`)

// outcome is everything that a user gets, without the names of runs or the order in which they published.
func (r *trial) outcome() string {
	var out string
	for _, q := range r.requests {
		out += r.sh("run-state query --run " + r.folder(q) + ` '.run.state, (.jobs[] | [.slug, .status, .pr_url != null, .rework_attempts])'`)
	}
	out += r.sh(`cd repo
		for place in . ../origin.git; do git -C $place for-each-ref --format='%(refname) %(tree) %(subject)' refs/heads; done
		cat ../pulls
		git status --porcelain
		git worktree list | grep -c ''`)
	lines := strings.Split(runName.ReplaceAllString(out, "RUN/"), "\n")
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}
