package publish

import (
	"testing"

	"makegood/internal/github"
	"makegood/internal/job"
)

type check = github.Check

func TestOnlyFinishedSuccessIsGreen(t *testing.T) {
	run := func(name, started, conclusion string) check {
		return check{Name: name, Started: started, Conclusion: conclusion}
	}
	green := run("unit", "2", "SUCCESS")
	for situation, c := range map[string]struct {
		checks []check
		want   job.Status
	}{
		"none":                  {nil, job.Skip},
		"all skipped":           {[]check{run("a", "", "SKIPPED"), run("b", "", "NEUTRAL")}, job.Skip},
		"one skipped":           {[]check{green, run("a", "", "SKIPPED")}, job.Pass},
		"one running":           {[]check{green, run("a", "", "")}, job.Paused},
		"status pending":        {[]check{green, {Context: "a", State: "PENDING"}}, job.Paused},
		"status in error":       {[]check{run("a", "", ""), {Context: "b", State: "ERROR"}}, job.Fail},
		"unknown word":          {[]check{green, run("a", "", "NOVEL")}, job.Blocked},
		"cancelled, then green": {[]check{green, run("unit", "1", "CANCELLED")}, job.Pass},
		"green, then cancelled": {[]check{green, run("unit", "3", "CANCELLED")}, job.Blocked},
		"failed namesake":       {[]check{green, run("unit", "1", "FAILURE")}, job.Fail},
	} {
		if got := Weigh(c.checks); got.Status != c.want {
			t.Errorf("%s: got %s (%s), want %s", situation, got.Status, got.Reason, c.want)
		}
	}
}
