package testfirst

import (
	"errors"
	"slices"

	"makegood/internal/gate/suite"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/text"
)

// conclude gives the verdict that ended the proof all that was seen on the way.
func (p *prover) conclude(end error) (job.Verdict, error) {
	halt, ok := errors.AsType[*job.Halt](end)
	if !ok {
		return job.Verdict{}, end
	}
	var changed []string
	for file := range p.head {
		changed = append(changed, file.path)
	}
	verdict := halt.Verdict
	verdict.Proof = p.onHead.Proof(changed, p.onBase)
	verdict.Evidence = p.verdict.Evidence
	verdict.Exceptions = p.verdict.Exceptions
	verdict.SameCode = p.verdict.SameCode
	verdict.Notes = p.verdict.Notes
	verdict.Faults = p.verdict.Faults
	verdict.TurnedGreen = suite.Listed(p.turnedGreen())
	before := p.onBase.Outcomes()
	turned := byTestName(p.turnedGreen())
	for _, test := range p.onHead.Report.With(lang.Passed) {
		if _, fresh := turned[test.Name]; before[test.Name] == lang.Passed && !fresh {
			verdict.StayedGreen++
		}
	}
	return verdict, nil
}

// turnedGreen leaves out the tests that the head no longer has.
func (p *prover) turnedGreen() (tests []lang.TestResult) {
	unlisted := p.onHead.Outcomes()
	for _, turn := range p.turned {
		for _, test := range turn.tests {
			if unlisted[test.Name] == lang.Passed {
				tests = append(tests, test)
				delete(unlisted, test.Name)
			}
		}
	}
	return tests
}

func (p *prover) summary() string {
	reds := len(p.proving())
	summary := text.Count(reds, "cycle") + " seen red, then green"
	switch {
	case p.refactoring != nil:
		summary = p.refactoring.held.Reason
	case reds == 0 && (p.needsProof() || len(p.turned) > 0):
		summary = "the tests fail without the change and pass with it"
	case reds == 0:
		summary = "the head passes"
	}
	if turned := p.turnedGreen(); len(turned) > 0 {
		summary += ": " + suite.Names(namesOf(turned))
	} else if len(p.verdict.Evidence) == 0 {
		summary = "the step has no test of its own; the whole suite is run on the head"
	} else if !p.onHead.Named() || p.needsProof() {
		p.note("no test was named, so this rests on exit statuses; `test-report` gives names to any runner")
	}
	if n := len(p.verdict.Exceptions); n > 0 {
		summary += "; " + text.Count(n, "exception") + " for the reviewer"
	}
	return summary
}

func (p *prover) note(note string) {
	if !slices.Contains(p.verdict.Notes, note) {
		p.verdict.Notes = append(p.verdict.Notes, note)
	}
}

// settle keeps the evidence, and ends the proof with otherwise if it does not hold.
func (p *prover) settle(evidence job.Evidence, err error, otherwise job.Verdict) error {
	if err != nil {
		return err
	}
	if !evidence.Holds {
		return p.halt(evidence, otherwise)
	}
	p.verdict.Evidence = append(p.verdict.Evidence, evidence)
	return nil
}

func (p *prover) halt(evidence job.Evidence, verdict job.Verdict) error {
	p.verdict.Evidence = append(p.verdict.Evidence, evidence)
	return verdict.Err()
}

func names(parts []part) string {
	var all []string
	for _, p := range parts {
		all = append(all, p.name())
	}
	return text.List(all)
}

func namesOf(tests []lang.TestResult) (names []string) {
	for _, test := range tests {
		names = append(names, test.Name)
	}
	return names
}

func byTestName(tests []lang.TestResult) map[string]lang.TestResult {
	byName := make(map[string]lang.TestResult, len(tests))
	for _, test := range tests {
		byName[test.Name] = test
	}
	return byName
}
