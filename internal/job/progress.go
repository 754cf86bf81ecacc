package job

import "makegood/internal/git"

// Progress is what earlier stages hand on to later ones.
type Progress struct {
	Handoff
	Built        bool      `json:"built,omitempty"`
	Cleared      []Cleared `json:"cleared_step_log,omitempty"`
	Blocks       []Block   `json:"step_block_log,omitempty"`
	Announced    *Step     `json:"announced,omitempty"` // steps that the builder finished and nobody has judged
	Waivers      []Waiver  `json:"waivers,omitempty"`
	Authors      []string  `json:"authors,omitempty"`   // models that wrote the code, as the client named them
	OpenFindings []Finding `json:"owed,omitempty"`      // halting findings that no gate will raise again
	Fixed        []Finding `json:"fixed,omitempty"`     // what reworks were told to fix since the last review
	Unmerged     bool      `json:"unmerged,omitempty"`  // the base conflicts with the branch, which a rework must resolve
	Requested    bool      `json:"requested,omitempty"` // the open findings are a revision's requests, which come before any gate
	Lessons      []Lesson  `json:"lessons,omitempty"`
	LastReview   *Verdict  `json:"last_review,omitempty"`

	LastVerification *Verdict `json:"last_verification,omitempty"`
	Rulings          Rulings  `json:"rulings,omitempty"`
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
	Saved    git.Hash  `json:"saved,omitempty"` // the attempt before it, if that was taken off only for its scope
}

// CitedLines is how many lines the findings say that their fixes will change.
func (a Attempt) CitedLines() int {
	cited := 0
	for _, finding := range a.Findings {
		cited += finding.Lines
	}
	return cited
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
	for _, stage := range judged.Stages() {
		p.Rulings.Take(judged.Verdicts[stage].Rulings)
	}
	switch verdict := judged.Stopper(); {
	case verdict == nil:
		for id := judged.Step.First; id <= judged.Step.Last; id++ {
			p.Cleared = append(p.Cleared, Cleared{id, judged.Base, judged.Head})
		}
	case verdict.Reworkable():
		p.Blocks = append(p.Blocks, Block{Step: judged.Step.First, Head: judged.Head, Reason: verdict.Reason, Findings: judged.Halting()})
	}
}
