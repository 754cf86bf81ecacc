package reply

import (
	"testing"

	"pgregory.net/rapid"
)

func TestRulings(t *testing.T) {
	for line, want := range map[string]Decision{
		"RULING: 1 accepted":                               Accepted,
		"**RULING:** 1. Accepted — the test was wrong":     Accepted,
		"- RULING: #1 is accepted, not a weakening":        Accepted,
		"RULING: exceptions 1-3 accepted":                  Accepted,
		"RULING: 1 (test-change) accepted: no test lost":   Accepted,
		"RULING: 1 accepted, no new behaviour":             Accepted,
		"RULING: 1 accepted, only a comment changes":       Accepted,
		"RULING: 1 accepted: the rejected input is gone":   Accepted,
		"RULING: accepted":                                 Accepted,
		"RULING: 1 is rejected":                            Rejected,
		"RULING: 1 not accepted":                           Rejected,
		"RULING: 1 cannot be accepted":                     Rejected,
		"RULING: 1 rejected\nRULING: 1 accepted":           Rejected,
		"RULING: 1 accepted\nRULING: 1 rejected after all": Rejected,
		"RULING: 1 accepted or rejected":                   Unclear,
		"RULING: 1 accepted only if a test follows":        Unclear,
		"RULING: 1 accepted, provided that it is redone":   Unclear,
		"RULING: 1 accepted? No.":                          Unclear,
		"RULING: 1 acceptable in some ways":                Unclear,
		"RULING: 1 hard to say":                            Unclear,
		"RULING: 2 accepted":                               Unclear,
		"I accept it.":                                     Unclear,
	} {
		if got := Rulings(line, 1)[0].Decision; got != want {
			t.Errorf("%q gives decision %d, want %d", line, got, want)
		}
	}
}

func TestNoOtherWordsAccept(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"RULING:", " ", "\n", "1", "2-9999", "#", "*", "(", ")", "rejected", "not", "is", "fine", "—", "é"})
	rapid.Check(t, func(t *rapid.T) {
		reply := ""
		for _, piece := range rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces") {
			reply += piece
		}
		for _, ruling := range Rulings(reply, 2) {
			if ruling.Decision == Accepted {
				t.Fatalf("%q accepts an exception", reply)
			}
		}
	})
}
