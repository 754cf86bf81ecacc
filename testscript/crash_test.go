package testscript_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"makegood/internal/pick"
)

var (
	kills = flag.Int("kills", 8, "how many times TestCrash kills a run")
	seed  = flag.Uint64("seed", 1, "chooses the moments and signals of TestCrash")
)

// Tests started with nohup or & ignore these signals, and so would everything that they start.
func init() {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// A story is one way for three documents to get built. The review objects once to the faulty one.
type story struct{ name, pace, faulty string }

var stories = []story{
	{"lockstep", "lockstep", ""},
	{"lockstep-rework", "lockstep", "2"},
	{"ahead", "ahead", ""},
	{"ahead-rework", "ahead", "1"},
}

// TestCrash kills runs at random moments, resumes them, and holds the end against a run that was left alone.
func TestCrash(t *testing.T) {
	t.Parallel()
	for i, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			left, dice := (*kills+i)/len(stories), rand.New(rand.NewPCG(*seed, uint64(i)))
			calm := newTrial(t, s)
			start := time.Now()
			calm.leg(nil)
			want, stage := calm.outcome(), time.Since(start)/time.Duration(len(calm.events()))
			hit := map[string]int{}
			for left > 0 {
				trial := newTrial(t, s)
				for left > 0 && trial.leg(randomBlow(dice, stage)) {
					left--
					for _, stage := range trial.stages() {
						hit[stage]++
					}
				}
				trial.leg(nil)
				if got := trial.outcome(); got != want {
					trial.fatal("it ended with\n%s\nand an undisturbed run with\n%s", got, want)
				}
				for call, n := range trial.answered {
					if n > calm.answered[call] {
						trial.fatal("%q was answered %d times, and %d in an undisturbed run", call, n, calm.answered[call])
					}
				}
			}
			t.Logf("stages that were under way at a kill: %v", hit)
		})
	}
}

// A blow falls some time after the run has got through a number of stages, or has begun a given one.
type blow struct {
	stages int
	during string
	delay  time.Duration
	signal syscall.Signal
	group  bool
}

func randomBlow(dice *rand.Rand, stage time.Duration) *blow {
	b := &blow{stages: dice.IntN(14), delay: time.Duration(dice.Float64() * 2 * float64(stage)), group: dice.IntN(2) == 0}
	b.signal = []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT}[dice.IntN(3)]
	b.during = []string{"flip", "publish", "rework", "", "", ""}[dice.IntN(6)]
	if b.during != "" {
		b.stages, b.delay = 20, b.delay/2 // these are brief, so chance alone would seldom hit them
	}
	return b
}

type trial struct {
	t *testing.T
	story
	work     string
	env      []string
	answered map[string]int // agent calls that were not cut off
}

func newTrial(t *testing.T, s story) *trial {
	work, err := filepath.EvalSymlinks(t.TempDir())
	env := &testscript.Env{WorkDir: work, Vars: []string{"WORK=" + work, "TMPDIR=" + work, "GH_REPO=acme/adder", "FAULTY=" + s.faulty}}
	if err != nil || setup(env) != nil {
		t.Fatal("cannot set up", work, err)
	}
	r := &trial{t, s, work, env.Vars, map[string]int{}}
	r.sh(`mkdir bin && cp "$FIXTURES/crash/gh" bin && cp "$FIXTURES/crash/agent.sh" . && new-repo 1 2 3`)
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
	r.t.Fatalf("-seed %d: %s\n\n%s\n%s", *seed, fmt.Sprintf(format, args...), r.read("log"), r.read(latest+"make.log"))
}

const latest = "repo/docs/tdd/.implement-logs/latest/"

// read gives "" for a file that is not there yet.
func (r *trial) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.work, path))
	return string(data)
}

// leg starts or resumes the run, and reports whether the blow fell before it was done.
func (r *trial) leg(b *blow) (struck bool) {
	how := "PACE=" + r.pace
	if r.read(latest+"state.d/run.json") != "" {
		how = "RESUME=1"
	}
	calls, events := len(r.read("calls")), len(r.events())
	cmd := r.command(fmt.Sprintf("cd repo && exec >>../log && echo '== %s, to be killed by %+v' && exec implement %[1]s", how, b))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	if b != nil {
		for ; len(ended) == 0; time.Sleep(5 * time.Millisecond) {
			if passed := len(r.events()) - events; passed >= b.stages || passed > 0 && slices.Contains(r.stages(), b.during) {
				break
			}
		}
		time.Sleep(b.delay)
		struck = len(ended) == 0 && syscall.Kill(pick.If(b.group, -1, 1)*cmd.Process.Pid, b.signal) == nil
	}
	if struck {
		r.awaitSilence()
	}
	if err := <-ended; err != nil && !struck {
		r.fatal("the run failed: %v", err)
	}
	r.awaitSilence()
	r.account(r.read("calls")[calls:], r.events()[events:], struck)
	return struck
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

func (r *trial) events() (events []event) {
	for line := range strings.Lines(r.read(latest + "events.jsonl")) {
		if e := (event{}); json.Unmarshal([]byte(line), &e) == nil {
			events = append(events, e)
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
func (r *trial) stages() (stages []string) {
	for n := 1; n <= 3; n++ {
		var e event
		if json.Unmarshal([]byte(r.read(fmt.Sprintf("%sstate.d/%d-add.json", latest, n))), &e) == nil && e.Stage != "" {
			stages = append(stages, e.Stage)
		}
	}
	return stages
}

// outcome is everything that a user gets, without the run's name.
func (r *trial) outcome() string {
	return r.sh(`cd repo && run=$(run-state status --jq .run) && {
		run-state query '.run.state, (.jobs[] | [.slug, .status, .pr_url, .rework_attempts])'
		for place in . ../origin.git; do git -C $place for-each-ref --format='%(refname) %(tree) %(subject)' refs/heads; done
		cat ../pulls
		git status --porcelain
		git worktree list | grep -c ''
	} | sed "s/$run/RUN/g"`)
}
