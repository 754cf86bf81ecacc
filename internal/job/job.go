// Package job is the contract between the tools: a job is one JSON object on
// one line, and each tool adds what it knows.
package job

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/doc"
	"makegood/internal/git"
)

// Job is one document on its way to a branch.
type Job struct {
	doc.Document
	Place
	Progress
	Step     *Step              `json:"step,omitempty"`    // set while Base..Head is only part of the build
	Attempt  *Attempt           `json:"attempt,omitempty"` // set while a rework is under way
	Verdicts map[Stage]*Verdict `json:"verdicts,omitempty"`
	Judged   string             `json:"judged,omitempty"`   // the range on which make has seen every gate pass
	Recorded []Stage            `json:"recorded,omitempty"` // verdicts that the run record already holds
	Stage    Stage              `json:"stage,omitempty"`    // the one that make has asked for
	Fixing   bool               `json:"fixing,omitempty"`   // that stage makes, or takes back, the attempt

	foreign map[string]json.RawMessage
}

// Trusted is the commit whose document, settings and commands hold. No builder of this job wrote it.
func (j *Job) Trusted() git.Hash {
	if j.Step != nil {
		return j.Step.JobBase
	}
	return j.Base
}

// ForSteps narrows a copy of the job to steps that are waiting to be judged.
func (j *Job) ForSteps(step Step) *Job {
	narrowed := *j
	narrowed.Step, narrowed.Base, narrowed.Head = &step, step.From, step.Commit
	narrowed.Verdicts, narrowed.Recorded, narrowed.Judged = nil, nil, ""
	return &narrowed
}

// Range names the commits that a verdict is about.
func Range(base, head git.Hash) string { return fmt.Sprintf("%s-%s", base.Short(), head.Short()) }

// Dir is where the job's logs go: in its run, or else inside the repository's git folder.
func (j *Job) Dir() string {
	return filepath.Join(cmp.Or(j.Run, j.Repo.Private("logs")), cmp.Or(j.Slug, "range"))
}

// Add gives the job a verdict.
func (j *Job) Add(stage Stage, verdict Verdict) {
	if j.Verdicts == nil {
		j.Verdicts = map[Stage]*Verdict{}
	}
	j.Verdicts[stage] = &verdict
	j.Recorded = slices.DeleteFunc(j.Recorded, func(recorded Stage) bool { return recorded == stage })
}

// Stages lists the stages that have a verdict, in the order that they began.
func (j *Job) Stages() (stages []Stage) {
	for stage := range j.Verdicts {
		stages = append(stages, stage)
	}
	slices.SortFunc(stages, func(a, b Stage) int {
		return cmp.Or(cmp.Compare(j.Verdicts[a].Started, j.Verdicts[b].Started), cmp.Compare(a, b))
	})
	return stages
}

// Stopper is the worst verdict that stops the job, or nil if it may go on.
func (j *Job) Stopper() (worst *Verdict) {
	for _, stage := range j.Stages() {
		if v := j.Verdicts[stage]; !v.Status.OK() && (worst == nil || Worst(worst.Status, v.Status) != worst.Status) {
			worst = v
		}
	}
	return worst
}

// Outcome is the status that the job gives the pipe.
func (j *Job) Outcome() Status {
	if stopper := j.Stopper(); stopper != nil {
		return stopper.Status
	}
	return Pass
}

// Gates lists the gates that have a verdict.
func (j *Job) Gates() []Stage {
	return slices.DeleteFunc(j.Stages(), func(stage Stage) bool { return j.Verdicts[stage].Kind != Gate })
}

// RequireJudged halts unless make has seen every gate pass on the job's base and head, a project's own gates included.
func (j *Job) RequireJudged() error {
	if j.Judged == Range(j.Base, j.Head) {
		return nil
	}
	return Say(Blocked, "not every gate has passed on %s", j.Head.Short()).Then("mend what stopped the gate").Err()
}

// RequirePassed halts unless each of the gates has passed on the job's base and head.
func (j *Job) RequirePassed(gates []Stage) error {
	for _, gate := range gates {
		if v := j.Verdicts[gate]; v == nil || !v.Status.OK() || v.Base != j.Base || v.Head != j.Head {
			return Say(Blocked, "there is no %s verdict on %s", gate, j.Head.Short()).Then("pipe the job through that gate first").Err()
		}
	}
	return nil
}

// Halting lists what the job's failed gates want fixed.
func (j *Job) Halting() (findings []Finding) {
	for _, stage := range j.Stages() {
		if verdict := j.Verdicts[stage]; verdict.Status == Fail {
			for _, finding := range verdict.Halting() {
				finding.Source = stage
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// Exceptions lists what the job's gates left for a reviewer to rule on.
func (j *Job) Exceptions() (all []Exception) {
	for _, stage := range j.Stages() {
		for _, e := range j.Verdicts[stage].Exceptions {
			// Several gates meet the same declaration, and each shows what it saw of it.
			at := slices.IndexFunc(all, func(seen Exception) bool { return seen.Kind == e.Kind && seen.Commit == e.Commit && seen.Why == e.Why })
			if at < 0 {
				all = append(all, e)
			} else if !strings.Contains(all[at].Diff, e.Diff) {
				all[at].Diff += "\n" + e.Diff
			}
		}
	}
	return all
}
