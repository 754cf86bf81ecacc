package proc_test

import (
	"context"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"makegood/internal/proc"
)

// A sweep that freezes a child between its fork and its exec hangs this test at the next garbage collection.
func TestASweepMayMeetAProcessThatIsStarting(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	files := slices.Repeat([]*os.File{os.Stdin}, 100) // handing these on keeps the child from its exec for longer
	var busy sync.WaitGroup
	busy.Go(func() {
		for ctx.Err() == nil {
			runtime.GC()
		}
	})
	busy.Go(func() {
		defer cancel()
		for range 500 {
			process, err := proc.Cmd{Args: []string{"true"}, Files: files}.Start(t.Context())
			if err != nil {
				t.Error(err)
				return
			}
			<-process.Done
		}
	})
	for ctx.Err() == nil {
		proc.Sweep(0)
	}
	busy.Wait()
}
