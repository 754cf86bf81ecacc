package tddqueue

import (
	"cmp"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/queue"
	"makegood/internal/role"
)

// Where is the flag that plans and tasks share.
type Where struct {
	Worktree *bool `env:"MAKEGOOD_WORKTREE" negatable:"" help:"Build in a worktree, not in this checkout (default: the setting)."`
}

func (w Where) locate(t *cli.Tool) (on branch.Integration, here bool, err error) {
	if w.Worktree == nil || *w.Worktree {
		if on, err = branch.Find(t.Ctx, t.Overrides, branch.Fetched); err != nil || *cmp.Or(w.Worktree, &on.Worktree) {
			return on, false, err
		}
	}
	on, err = branch.Find(t.Ctx, t.Overrides, branch.CheckedOut)
	return on, true, err
}

type plan struct {
	Where
	Path         string   `arg:"" help:"A Markdown plan, or a folder with overview.md, tasks.md or plan.md."`
	Overview     string   `env:"MAKEGOOD_OVERVIEW" placeholder:"FILE" help:"The overview that the plan is one phase of."`
	Packages     []string `env:"MAKEGOOD_PACKAGES" help:"Packages that the gates are scoped to, besides those that change."`
	StartPhase   int      `env:"MAKEGOOD_START_PHASE" placeholder:"N" help:"The phase to begin at (default: the first not passed)."`
	SkipRefactor bool     `env:"MAKEGOOD_SKIP_REFACTOR" help:"Leave out the refactor."`
	Ship         *bool    `env:"MAKEGOOD_SHIP" negatable:"" help:"Merge the pull request once its checks pass (default: the setting)."`
	Rebuild      bool     `env:"MAKEGOOD_REBUILD" help:"Build again what has passed."`
}

func (c plan) Run(t *cli.Tool) error {
	on, here, err := c.locate(t)
	if err != nil {
		return err
	}
	jobs, remarks, err := queue.Plan(t.Ctx, on, here, queue.PlanRequest{
		Path: c.Path, Overview: c.Overview, Packages: c.Packages, StartPhase: c.StartPhase,
		SkipRefactor: c.SkipRefactor, Ship: c.Ship, Rebuild: c.Rebuild,
	})
	for _, remark := range remarks {
		cli.Say("%s", remark)
	}
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}

type task struct {
	Where
	Task  string `arg:"" help:"What to do, or a file that says it."`
	Route string `env:"MAKEGOOD_ROUTE" help:"trivial, clear-prd or standard (default: by the task's words)."`
}

func (c task) Run(t *cli.Tool) error {
	on, here, err := c.locate(t)
	if err != nil {
		return err
	}
	j, remarks, err := queue.Task(t.Ctx, on, here, c.Task, c.Route)
	if err != nil {
		return err
	}
	for _, remark := range remarks {
		cli.Say("%s", remark)
	}
	var names []string
	for _, r := range role.Audited(j.Route) {
		names = append(names, string(r.Name))
	}
	cli.Say("Routing as %s — using %s.", j.Route, strings.Join(names, ", "))
	return t.Emit(j)
}

type idea struct {
	Idea string `arg:"" help:"What is wanted, or a file that says it."`
}

func (c idea) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	j, err := queue.Idea(t.Ctx, repo, c.Idea)
	if err != nil {
		return err
	}
	return t.Emit(j)
}

type revise struct{ queue.Revising }

func (c revise) Run(t *cli.Tool) error {
	on, err := branch.Find(t.Ctx, t.Overrides, branch.Fetched)
	if err != nil {
		return err
	}
	j, remark, err := queue.Revise(t.Ctx, on, c.Revising)
	if err != nil {
		return err
	}
	if remark != "" {
		cli.Say("%s", remark)
	}
	return t.Emit(j)
}
