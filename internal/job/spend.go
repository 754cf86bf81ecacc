package job

import (
	"fmt"
	"path/filepath"

	"makegood/internal/disk"
)

// Spend is what agent calls cost, by the client's own estimate.
type Spend struct {
	Model    string  `json:"model,omitempty"` // the one that did most of the work
	Input    int     `json:"input_tokens"`    // cached ones included
	Output   int     `json:"output_tokens"`
	USD      float64 `json:"usd"`
	Unpriced bool    `json:"unpriced,omitempty"` // an agent that reports no cost had a part in it
}

// Add sums other into s.
func (s *Spend) Add(other Spend) {
	if other.Model != "" {
		s.Model = other.Model
	}
	s.Unpriced = s.Unpriced || other.Unpriced
	s.Input, s.Output, s.USD = s.Input+other.Input, s.Output+other.Output, s.USD+other.USD
}

// Dollars is the cost for people. One that is not reported must not look free.
func (s Spend) Dollars() string {
	switch {
	case !s.Unpriced:
		return fmt.Sprintf("$%.2f", s.USD)
	case s.USD == 0:
		return "unpriced"
	}
	return fmt.Sprintf("$%.2f+?", s.USD)
}

// Charge is one agent turn. Each is logged as it ends, so a killed run forgets none.
type Charge struct {
	Slug string `json:"slug"`
	Role Stage  `json:"role"`
	At   int64  `json:"at"`
	Spend
}

// Ledger is the path of a run's log of charges.
func Ledger(run string) string { return filepath.Join(run, "spend.jsonl") }

// Charges reads a run's ledger; outside a run there is none.
func Charges(run string) ([]Charge, error) {
	if run == "" {
		return nil, nil
	}
	return disk.ReadLog[Charge](Ledger(run))
}

// Total sums the charges for one job, or for all if slug is empty.
func Total(charges []Charge, slug string) (total Spend) {
	for _, charge := range charges {
		if slug == "" || charge.Slug == slug {
			total.Add(charge.Spend)
		}
	}
	return total
}

// StopFile appears when the job's agents are to stop spending.
func (j *Job) StopFile() string { return filepath.Join(j.Dir(), "stop") }

// NoticeFile says what the job is waiting for, while it waits.
func (j *Job) NoticeFile() string { return filepath.Join(j.Dir(), "waiting") }
