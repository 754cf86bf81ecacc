// Package job is the contract between the tools: a job is one JSON object on
// one line, and each tool adds what it knows.
package job

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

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

	foreign map[string]json.RawMessage
}

// Place says where a job is built.
type Place struct {
	Options
	Repo        git.Repo  `json:"repo,omitzero"`
	Run         string    `json:"run,omitempty"` // the run's folder, if the job is part of one
	Mode        Mode      `json:"mode,omitempty"`
	Pace        Pace      `json:"pace,omitempty"`
	Integration git.Ref   `json:"integration,omitzero"`
	After       string    `json:"after,omitempty"`      // the slug of its predecessor in this queue
	Predecessor git.Ref   `json:"predecessor,omitzero"` // its work, once that is ready to build on
	Onto        []git.Ref `json:"onto,omitempty"`       // unmerged builds of earlier runs to build on
	Branch      string    `json:"branch,omitempty"`
	Worktree    string    `json:"worktree,omitempty"`
	Base        git.Hash  `json:"base,omitempty"`
	Head        git.Hash  `json:"head,omitempty"`
	Flip        git.Hash  `json:"flip,omitempty"`
	PullRequest string    `json:"pr_url,omitempty"`
	Published   bool      `json:"published,omitempty"` // or found to have nowhere to go
	Shipped     bool      `json:"shipped,omitempty"`
	Ticket      *Ticket   `json:"ticket,omitempty"`
	UserChanges []string  `json:"users_changes,omitempty"` // files that the user had changed, in mode "here"
}

// Progress is what earlier stages hand on to later ones.
type Progress struct {
	Handoff
	Built        bool      `json:"built,omitempty"`
	Cleared      []Cleared `json:"cleared_step_log,omitempty"`
	Blocks       []Block   `json:"step_block_log,omitempty"`
	Announced    *Step     `json:"announced,omitempty"` // steps that the builder finished and nobody has judged
	Waivers      []Waiver  `json:"waivers,omitempty"`
	Authors      []string  `json:"authors,omitempty"`  // models that wrote the code, as the client named them
	OpenFindings []Finding `json:"owed,omitempty"`     // halting findings that no gate will raise again
	Fixed        []Finding `json:"fixed,omitempty"`    // what reworks were told to fix since the last review
	Unmerged     bool      `json:"unmerged,omitempty"` // the base conflicts with the branch, which a rework must resolve
	Lessons      []Lesson  `json:"lessons,omitempty"`
	LastReview   *Verdict  `json:"last_review,omitempty"`
}

// Step is one or more steps, and the commits From..Commit that hold them.
type Step struct {
	First   int      `json:"first"`
	Last    int      `json:"last"`
	From    git.Hash `json:"from"`
	Commit  git.Hash `json:"commit"`
	JobBase git.Hash `json:"job_base"`
}

// Cleared is a step that passed its review.
type Cleared struct {
	Step int      `json:"step_id"`
	Base git.Hash `json:"base_sha"`
	Head git.Hash `json:"head_sha"`
}

// Block is a step that was sent back.
type Block struct {
	Step     int       `json:"step_id"`
	Head     git.Hash  `json:"head_sha"`
	Reason   string    `json:"summary"`
	Findings []Finding `json:"findings,omitempty"`
	Forgiven bool      `json:"forgiven,omitempty"` // no longer counts against the budget
}

// Waiver is a builder's word that the work up to Commit needs no failing test.
type Waiver struct {
	Commit git.Hash `json:"commit"`
	Why    string   `json:"why"`
}

// Lesson is an accepted learning that fits the job's files.
type Lesson struct {
	ID      string `json:"id"`
	Class   string `json:"class"`
	Summary string `json:"summary"`
}

// Attempt is one rework: what it is to fix, starting from which commit.
type Attempt struct {
	Number   int       `json:"number"`
	From     git.Hash  `json:"from"`
	Findings []Finding `json:"findings"`
}

// CitedLines is how many lines the findings say that their fixes will change.
func (a Attempt) CitedLines() int {
	cited := 0
	for _, finding := range a.Findings {
		cited += finding.Lines
	}
	return cited
}

// Mode says how the jobs of a queue share branches.
type Mode string

// The modes.
const (
	Sequential Mode = "sequential"
	Combined   Mode = "combined"
	Parallel   Mode = "parallel"
	Here       Mode = "here"
)

// SharesBranch reports whether all jobs are built on one branch.
func (m Mode) SharesBranch() bool { return m == Combined || m == Here }

// Pace says whether a builder waits for its judges.
type Pace string

// The paces.
const (
	Lockstep Pace = "lockstep"
	Ahead    Pace = "ahead"
)

// Trusted is the commit whose document, settings and commands hold. No builder of this job wrote it.
func (j *Job) Trusted() git.Hash {
	if j.Step != nil {
		return j.Step.JobBase
	}
	return j.Base
}

// Below is the branch that the job's own is stacked on, or "" if that is the integration branch.
func (p Place) Below() string {
	for _, ref := range append([]git.Ref{p.Predecessor}, p.Onto...) {
		if ref.Branch != "" && ref.Branch != p.Branch {
			return ref.Branch
		}
	}
	return ""
}

// ForSteps narrows a copy of the job to steps that are waiting to be judged.
func (j *Job) ForSteps(step Step) *Job {
	narrowed := *j
	narrowed.Step, narrowed.Base, narrowed.Head = &step, step.From, step.Commit
	narrowed.Verdicts, narrowed.Recorded = nil, nil
	return &narrowed
}

// NextStep is the first step that is not cleared.
func (p Progress) NextStep() int {
	next := 1
	for _, cleared := range p.Cleared {
		next = max(next, cleared.Step+1)
	}
	return next
}

// NoteStep adds the outcome of a narrowed job to the progress.
func (p *Progress) NoteStep(judged *Job) {
	switch verdict := judged.Stopper(); {
	case verdict == nil:
		for id := judged.Step.First; id <= judged.Step.Last; id++ {
			p.Cleared = append(p.Cleared, Cleared{id, judged.Base, judged.Head})
		}
	case verdict.Reworkable():
		p.Blocks = append(p.Blocks, Block{Step: judged.Step.First, Head: judged.Head, Reason: verdict.Reason, Findings: judged.Halting()})
	}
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

// Stages lists the stages that have a verdict, in the order of the pipeline.
func (j *Job) Stages() (stages []Stage) {
	for stage := range j.Verdicts {
		stages = append(stages, stage)
	}
	slices.SortFunc(stages, func(a, b Stage) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a, b)) })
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
		all = append(all, j.Verdicts[stage].Exceptions...)
	}
	return all
}
