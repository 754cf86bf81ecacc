package testscript_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"testing"
	"time"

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
type story struct {
	name, faulty string
	before       string // typed first, and left to finish
	requests     []request
}

// A request is typed after `implement`. Its run is the one that has a job of that slug.
type request struct{ words, slug string }

var stories = []story{
	{name: "lockstep", requests: []request{{"PACE=lockstep", "1-add"}}},
	{name: "lockstep-rework", faulty: "2", requests: []request{{"PACE=lockstep", "1-add"}}},
	{name: "ahead", requests: []request{{"PACE=ahead", "1-add"}}},
	{name: "ahead-rework", faulty: "1", requests: []request{{"PACE=ahead", "1-add"}}},
	{name: "revision", before: "PACE=ahead", requests: []request{{"implement-revise TDD=docs/tdd/1-add.md NOTE=check", "1-add"}}},
	{name: "side-by-side", faulty: "2", requests: []request{{"TDD=docs/tdd/1-add.md", "1-add"}, {"TDD=docs/tdd/2-add.md", "2-add"}}},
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
			calm.leg(noBlow)
			course := calm.events(s.requests[0])
			stage := time.Since(start) / time.Duration(len(course))
			want := calm.outcome()
			hit := map[string]int{}
			for left > 0 {
				trial := newTrial(t, s)
				for struck := 1; left > 0 && struck > 0; left -= struck {
					struck = trial.leg(func() *blow { return randomBlow(dice, course, stage) })
					for _, stage := range trial.stages(s.requests...) {
						hit[stage]++
					}
				}
				trial.leg(noBlow)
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

func noBlow() *blow { return nil }

// Chance alone would seldom hit these.
var brief = []string{"flip", "publish", "rework", "revise"}

func randomBlow(dice *rand.Rand, course []event, stage time.Duration) *blow {
	b := &blow{stages: dice.IntN(min(14, len(course))), group: dice.IntN(2) == 0}
	b.delay = time.Duration(dice.Float64() * 2 * float64(stage))
	b.signal = []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT}[dice.IntN(3)]
	if dice.IntN(2) == 0 {
		targets := slices.DeleteFunc(slices.Clone(course), func(e event) bool { return !slices.Contains(brief, e.Stage) })
		b.stages, b.during, b.delay = 20, targets[dice.IntN(len(targets))].Stage, b.delay/2
	}
	return b
}

// strike reports whether the blow fell before the run was over.
func (b *blow) strike(pid int, over func() bool) bool {
	time.Sleep(b.delay)
	return !over() && syscall.Kill(pick.If(b.group, -1, 1)*pid, b.signal) == nil
}
