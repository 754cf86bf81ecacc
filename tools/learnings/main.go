// Package learnings is the tool learnings, which mines recurring findings, accepts them, and picks those that fit a job.
package learnings

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"makegood/internal/cli"
	"makegood/internal/fault"
	"makegood/internal/learnings"
	"makegood/internal/record"
	"makegood/internal/run"
	"makegood/internal/text"
)

type commands struct {
	Mine   mine   `cmd:"" help:"Find the classes of finding that recurred in a run, and print them."`
	Review review `cmd:"" help:"Accept waiting candidates by number. Without numbers, ask at a terminal and list them elsewhere."`
	Pick   pick   `cmd:"" help:"Give each job the accepted learnings that fit its files."`
}

type mine struct{ record.Flag }

func (c mine) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	candidates, err := learnings.Mine(r)
	if err != nil {
		return err
	}
	return t.Print(append([]learnings.Candidate{}, candidates...))
}

type review struct {
	Accept []string `arg:"" optional:"" help:"Numbers from the list, or all, or none. The rest are discarded."`
}

func (c review) Run(t *cli.Tool) error {
	r, candidates, err := waiting(t)
	if err != nil {
		return err
	}
	if r == nil {
		cli.Say("no candidate learnings are waiting")
		return nil
	}
	answer := strings.Join(c.Accept, " ")
	if strings.TrimSpace(answer) == "" {
		fmt.Print(learnings.List(candidates))
		if cli.AtTerminal() {
			fmt.Print("Accept which? Numbers, all or none; the rest are discarded. Enter cancels: ")
			answer, _ = bufio.NewReader(os.Stdin).ReadString('\n') // the end of input cancels too
		}
		if strings.TrimSpace(answer) == "" {
			cli.Say("nothing was changed; to choose: %s", r.Command(`implement-learnings ACCEPT="0 1"`))
			return nil
		}
	}
	indices, err := learnings.Indices(answer, len(candidates))
	if err == nil {
		err = learnings.Accept(r, indices)
	}
	if err == nil {
		cli.Say("%s accepted into %s", text.Count(len(indices), "learning"), learnings.LedgerFile)
	}
	return err
}

func waiting(t *cli.Tool) (*record.Run, []learnings.Candidate, error) {
	repo, err := t.Repo()
	if err != nil {
		return nil, nil, err
	}
	if latest, err := record.Latest(repo); err == nil && run.Alive(latest) {
		return nil, nil, fault.New("run-state wait", "the run %s is still going", latest.Name())
	}
	r, err := learnings.Unreviewed(repo)
	if r == nil || err != nil {
		return nil, nil, err
	}
	candidates, err := learnings.Waiting(r)
	return r, candidates, err
}

type pick struct{}

func (pick) Run(t *cli.Tool) error {
	jobs, err := t.Jobs()
	if err == nil {
		err = learnings.Pick(t.Ctx, jobs)
	}
	if err != nil {
		return err
	}
	return t.Emit(jobs...)
}

// Main runs the tool, and exits.
func Main() {
	cli.Main(&commands{}, cli.About{
		Name:     "learnings",
		Summary:  "Turn faults that keep recurring into advice for later builders and reviewers.",
		Examples: "learnings mine --jq '.[].class'\nlearnings review 0 2\ntdd-queue | learnings pick --jq .lessons",
	})
}
