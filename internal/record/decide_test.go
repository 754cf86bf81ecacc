package record

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"makegood/internal/job"
)

// The seed is fixed so that a failure repeats; -rapid.seed=0 explores.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		facts  Facts
		action Action
		cause  job.Cause
	}{
		"a new head is judged":                   {Facts{Budget: 3}, Judge, ""},
		"a head that passed is flipped":          {Facts{Judged: true, Budget: 3}, Flip, ""},
		"the last attempt is still judged":       {Facts{Spent: 3, Budget: 3}, Judge, ""},
		"the last attempt may still be flipped":  {Facts{Judged: true, Spent: 3, Budget: 3}, Flip, ""},
		"a failed gate is reworked":              {Facts{Failed: true, Spent: 2, Budget: 3}, Fix, ""},
		"an owed finding waits for the gates":    {Facts{OpenFindings: 1, Budget: 3}, Judge, ""},
		"an owed finding holds up the flip":      {Facts{Judged: true, OpenFindings: 1, Budget: 3}, Fix, ""},
		"a conflict is reworked before any gate": {Facts{Unmerged: true, OpenFindings: 1, Budget: 3}, Fix, ""},
		"an attempt that was paid for goes on":   {Facts{Attempt: true, Failed: true, Spent: 3, Budget: 3}, Fix, ""},
		"a halt stops an open attempt":           {Facts{Halted: true, Attempt: true, Budget: 3}, Stop, ""},
		"a halt stops a head that passed":        {Facts{Halted: true, Judged: true, Budget: 3}, Stop, ""},
		"a rejected attempt goes, halt or not":   {Facts{Halted: true, Attempt: true, Rejected: true}, Discard, ""},
		"the budget is spent on a review":        {Facts{Failed: true, Spent: 3, Budget: 3}, Stop, job.BudgetExhausted},
		"the budget is spent on red checks":      {Facts{Failed: true, Lasting: job.RedChecks, Spent: 3, Budget: 3}, Stop, job.RedChecks},
		"the budget was lowered since":           {Facts{Failed: true, Spent: 3, Budget: 1}, Stop, job.BudgetExhausted},
		"blockers that do not fall end it early": {Facts{Failed: true, Stuck: true, Spent: 1, Budget: 3}, Stop, job.Stuck},
		"there is no budget":                     {Facts{Judged: true, OpenFindings: 1}, Stop, job.BudgetExhausted},
	} {
		if action, cause := Decide(c.facts); action != c.action || cause != c.cause {
			t.Errorf("%s: got %s %q, want %s %q", name, action, cause, c.action, c.cause)
		}
	}
}

var failures = rapid.Bool()

func TestOnlyACleanHeadIsFlipped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seldom := func(name string) bool { return rapid.IntRange(0, 4).Draw(t, name) == 4 }
		f := Facts{
			Halted: seldom("halted"), Attempt: seldom("attempt"), Rejected: seldom("rejected"), Unmerged: seldom("unmerged"),
			Failed: failures.Draw(t, "failed"), Judged: !seldom("unjudged"), OpenFindings: rapid.IntRange(0, 1).Draw(t, "owed"),
			Spent: rapid.IntRange(0, 4).Draw(t, "spent"), Budget: rapid.IntRange(0, 4).Draw(t, "budget"),
		}
		clean := f.Judged && !f.Failed && f.OpenFindings == 0 && !f.Halted && !f.Attempt && !f.Rejected && !f.Unmerged
		if action, _ := Decide(f); clean != (action == Flip) {
			t.Fatalf("%+v gives %s", f, action)
		}
	})
}

// Whatever gates and agents do, the loop ends, within its budget, and says why if it did not flip.
func TestTheLoopEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := Facts{Budget: rapid.IntRange(0, 5).Draw(t, "budget"), OpenFindings: rapid.IntRange(0, 2).Draw(t, "owed")}
		for range 2*f.Budget + 2 {
			switch action, cause := Decide(f); action {
			case Judge:
				f.Failed = failures.Draw(t, "failed")
				f.Judged = !f.Failed
			case Fix:
				if f.Spent++; f.Spent > f.Budget {
					t.Fatalf("attempt %d of %d", f.Spent, f.Budget)
				}
				switch rapid.SampledFrom([]string{"shipped", "empty", "rejected"}).Draw(t, "attempt") {
				case "shipped":
					f.Failed, f.Judged, f.OpenFindings = false, false, 0
				case "rejected":
					f.Attempt, f.Rejected, f.Halted = true, true, true
				}
			case Discard:
				f.Attempt, f.Rejected = false, false
			case Stop:
				if f.Halted == (cause != "") {
					t.Fatalf("%+v stops with the cause %q", f, cause)
				}
				return
			case Flip:
				return
			}
		}
		t.Fatalf("still going at %+v", f)
	})
}

// Retrying these unasked would hide a build that really fails.
func TestRecoverableCauses(t *testing.T) {
	for _, lasting := range []job.Cause{job.RedChecks, ""} {
		if _, cause := Decide(Facts{Failed: true, Lasting: lasting}); PolicyOf(cause).Way != RecoverOnly {
			t.Errorf("a budget spent on %s can be got past without RECOVER=1", lasting)
		}
	}
}
