package job

// Making is how a job is made: by which make file, and with which traits.
type Making struct {
	Recipe Recipe `json:"recipe,omitempty"`
	Traits `json:"traits,omitzero"`
}

// Traits say how a recipe's jobs differ. Code asks for a trait, never for a recipe's name.
type Traits struct {
	InGit          bool   `json:"in_git,omitempty"`          // the document has a status line, and can be revised on the base
	RunnerCommits  bool   `json:"runner_commits,omitempty"`  // agents edit, and tdd-branch commits
	Publishes      bool   `json:"publishes,omitempty"`       // a flip is followed by a pull request
	StopsIfStuck   bool   `json:"stops_if_stuck,omitempty"`  // a fix that leaves as many blockers is the last
	AsksQuestions  bool   `json:"asks_questions,omitempty"`  // an agent may park the run to ask the user
	NamesFiles     bool   `json:"names_files,omitempty"`     // the document's files may call for an operator's session
	ScopesPackages bool   `json:"scopes_packages,omitempty"` // in a monorepo, only the changed packages are checked
	Audited        bool   `json:"audited,omitempty"`         // a run leaves a trail of what each role added
	InLabels       bool   `json:"in_labels,omitempty"`       // its state is kept on GitHub, so no earlier run stands in its way
	Budget         Budget `json:"budget"`
}

// Budget is what a recipe calls an attempt to fix findings. Each has a setting that bounds it.
type Budget string

// The budgets.
const (
	Reworks Budget = "rework"
	Repairs Budget = "repair"
	Rounds  Budget = "round"
)

// Records of format 1 name only a recipe, so the first four keep their traits here.
var firstRecipes = map[Recipe]Traits{
	"":       {InGit: true, Publishes: true, NamesFiles: true, Budget: Reworks},
	"plan":   {RunnerCommits: true, NamesFiles: true, ScopesPackages: true, Budget: Repairs},
	"task":   {RunnerCommits: true, StopsIfStuck: true, AsksQuestions: true, Audited: true, Budget: Rounds},
	"ticket": {InLabels: true, Budget: Reworks},
}

// MakingOf gives the traits of one of those.
func MakingOf(recipe Recipe) Making { return Making{recipe, firstRecipes[recipe]} }

// FillTraits gives a job that names only its recipe the traits of that.
func (m *Making) FillTraits() {
	if m.Traits == (Traits{}) {
		m.Traits = firstRecipes[m.Recipe]
	}
}
