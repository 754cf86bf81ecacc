// Command bench times the tools and recipes at the usual size and at ten times
// it. Every figure stands beside a baseline from the same run.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
)

// benchmark is one thing to time at some size.
type benchmark struct {
	name, unit, baseline string
	usual                int
	// prepare builds the input, and returns a line of shell for the work and one for its baseline.
	prepare func(w *world, size int) (work, baseline string)
}

// isAmong reports whether the name holds one of the parts. No parts means every benchmark.
func isAmong(name string, parts []string) bool {
	return len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

func main() {
	log.SetFlags(0)
	lab := newLab()
	defer lab.close()
	fmt.Printf("%s/%s, %d cores.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if isAmong("schedule", os.Args[1:]) {
		timeSchedules(lab)
	}
	fmt.Printf("Each time is the median of %d runs.\n\n", repeats)
	fmt.Println("| What | Size | Time | Peak memory | Baseline | Ratio | Growth at 10x |\n|---|---|---|---|---|---|---|")
	for _, b := range benchmarks {
		if !isAmong(b.name, os.Args[1:]) {
			continue
		}
		var usual sample
		for _, size := range []int{b.usual, 10 * b.usual} {
			w := lab.newWorld()
			work, baseline := b.prepare(w, size)
			got, floor := w.measure(work), w.measure(baseline)
			growth := ""
			if size == b.usual {
				usual = got
			} else {
				growth = fmt.Sprintf("%.1fx", got.seconds/usual.seconds)
			}
			fmt.Printf("| %s | %d %s | %.3f s | %d MB ", b.name, size, b.unit, got.seconds, got.megabytes)
			fmt.Printf("| %s | %.1fx | %s |\n", b.baseline, got.seconds/floor.seconds, growth)
			w.remove()
		}
	}
}
