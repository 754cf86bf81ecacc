package doc

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSlicesCoverEachOpenTaskOnceAndTicksFinishThePlan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := []string{"# Plan"}
		for phase, boxes := range rapid.SliceOfN(rapid.IntRange(1, 30), 1, 6).Draw(t, "phases") {
			lines = append(lines, "", fmt.Sprint("## Phase ", phase+1))
			for range boxes {
				lines = append(lines, "- ["+rapid.SampledFrom([]string{" ", " ", "x"}).Draw(t, "box")+"] the same words")
			}
		}
		raw := []byte(strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")))
		plan, _ := ParsePlan("plan.md", raw)
		built := map[int]int{}
		for _, slice := range plan.Cut() {
			open := 0
			for _, step := range plan.Steps[slice.First-1 : slice.Last] {
				if !step.Done {
					built[step.ID]++
					open++
				}
			}
			if open == 0 || open > boxesInSlice {
				t.Fatalf("the slice %v has %d open tasks", slice, open)
			}
		}
		for _, step := range plan.Steps {
			if !step.Done && built[step.ID] != 1 {
				t.Fatalf("task %d is in %d slices", step.ID, built[step.ID])
			}
		}
		if got, want := string(plan.Tick(raw)), strings.ReplaceAll(string(raw), "[ ]", "[x]"); got != want {
			t.Fatalf("ticked, it is %q", got)
		}
	})
}
