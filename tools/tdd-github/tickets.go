package tddgithub

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"makegood/internal/branch"
	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/text"
	"makegood/internal/ticket"
	"makegood/internal/ticket/board"
)

func openBoard(t *cli.Tool, c cli.Typed, freshness branch.Freshness) (*board.Board, error) {
	on, err := branch.Find(t.Ctx, t.Overrides, freshness)
	return &board.Board{On: on, Make: c.Make, Tell: cli.Say}, err
}

func issueNumber(typed string) (int, error) {
	number, err := strconv.ParseInt(strings.TrimPrefix(typed, "#"), 10, 32)
	if err != nil || number < 1 {
		return 0, fault.Input("give its number, as in ISSUE=12", "%q is not an issue", typed)
	}
	return int(number), nil
}

type tickets struct {
	cli.Typed
	Issue *string `arg:"" optional:"" help:"Only this ticket, by the number of its issue or pull request. One with no label is started."`
}

func (c tickets) Run(t *cli.Tool) (err error) {
	number := 0
	if c.Issue != nil {
		if number, err = issueNumber(*c.Issue); err != nil {
			return err
		}
	}
	b, err := openBoard(t, c.Typed, branch.Fetched)
	if err != nil {
		return err
	}
	jobs, err := b.Jobs(t.Ctx, number)
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}

type take struct {
	cli.Typed
	Issue string `arg:"" help:"The number of its issue or pull request."`
	Yes   bool   `env:"MAKEGOOD_YES" help:"Do not ask, even if it is not marked SESSION REQUIRED."`
	Taken bool   `help:"Only if it has been taken, for handing it back."`
}

func (c take) Run(t *cli.Tool) error {
	number, err := issueNumber(c.Issue)
	if err != nil {
		return err
	}
	b, err := openBoard(t, c.Typed, branch.Fetched)
	if err != nil {
		return err
	}
	offer, err := b.ForOperator(t.Ctx, number)
	takeIt := fmt.Sprintf("%s implement-take ISSUE=%d", c.Make, number)
	doubt := fmt.Sprintf("#%d is not marked SESSION REQUIRED, so the next tick would give it to an agent", number)
	switch {
	case err != nil:
		return err
	case c.Taken && !offer.Taken:
		return fault.Input(takeIt, "you have not taken #%d", number)
	case !offer.Taken && !offer.Marked && !c.Yes && !agrees(t, doubt+". Take it yourself? [y/N] "):
		return fault.Input(takeIt+" YES=1", "%s; nothing was changed", doubt)
	}
	return t.Emit(offer.Job)
}

func agrees(t *cli.Tool, question string) bool {
	terminal := cli.Terminal()
	return terminal != nil && strings.HasPrefix(strings.ToLower(cli.Ask(t.Ctx, terminal, question)), "y")
}

type (
	claim   struct{}
	release struct{}
	labels  struct{}
)

func (claim) Run(t *cli.Tool) error { return t.Pipe("claim", job.Move, board.Claim) }

type post struct {
	Require []job.Stage `default:"scope,checks,test-first" help:"Outside a run, the gates that must have passed on the head."`
}

func (c post) Run(t *cli.Tool) error {
	return t.Pipe("post", job.Move, board.Poster{Require: c.Require}.Post)
}

func (release) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	for _, j := range jobs {
		settings, unread := t.Settings(j, job.Move)
		if unread != nil {
			return unread
		}
		said, failed := board.Release(t.Ctx, j, settings)
		err = errors.Join(err, failed)
		if said != "" {
			cli.Say("%s", said)
		}
	}
	return cmp.Or(err, t.Emit(jobs...))
}

func (labels) Run(t *cli.Tool) error {
	on, err := branch.Find(t.Ctx, t.Overrides, branch.Fetched)
	if err != nil {
		return err
	}
	created, err := board.CreateLabels(t.Ctx, on.Repo, on.Settings)
	cli.Say("%s", strings.TrimSuffix("created "+text.Count(len(created), "label")+": "+strings.Join(created, ", "), ": "))
	return err
}

type waiting struct {
	cli.Typed
	Look bool `help:"Ask GitHub first, instead of showing what the last run saw."`
	JSON bool `name:"json" help:"Print them as JSON."`
}

func (c waiting) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err == nil && c.Look {
		var b *board.Board
		if b, err = openBoard(t, c.Typed, branch.AsFetched); err == nil {
			err = b.Look(t.Ctx)
		}
	}
	if err != nil {
		return err
	}
	waits, err := ticket.Waiting(repo)
	if err == nil && (c.JSON || t.Filtered()) {
		return t.Print(append([]ticket.Wait{}, waits...))
	}
	for i, wait := range waits {
		if i == 0 {
			fmt.Println("tickets that waited for a person at the last look:")
		}
		fmt.Println(text.Indent(wait.String(), "  "))
	}
	return err
}
