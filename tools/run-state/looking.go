package runstate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"makegood/internal/cli"
	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/report"
	"makegood/internal/run"
)

type status struct {
	record.Flag
	CheckPaused bool          `xor:"view" help:"Print one line for each job that could be resumed or recovered."`
	Follow      bool          `xor:"view" env:"MAKEGOOD_FOLLOW" help:"Keep the view up to date until the run ends."`
	JSON        bool          `xor:"view" name:"json" env:"MAKEGOOD_JSON" help:"Print the snapshot as JSON."`
	Every       time.Duration `default:"1s" help:"How often --follow looks."`
	MaxSeconds  int           `help:"Stop following after this long."`
}

func (c status) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	switch {
	case errors.Is(err, record.ErrNoRun) && c.JSON:
		return t.Print(report.Status{State: "none", Jobs: []report.JobStatus{}})
	case errors.Is(err, record.ErrNoRun) && !c.CheckPaused:
		fmt.Println("no run is active, and this repository has had none")
		return nil
	case errors.Is(err, record.ErrNoRun):
		return nil
	case err != nil:
		return err
	case c.CheckPaused:
		if c.Dir == "" { // the one that RESUME=1 would take
			r = run.Newest(r)
		}
		offers, err := run.Offers(r, !run.Alive(r))
		for _, offer := range offers {
			fmt.Println(offer)
		}
		return err
	}
	fancy := term.IsTerminal(1) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if c.Follow {
		return c.follow(t.Ctx, r, fancy)
	}
	snapshot, err := report.Look(r)
	if err == nil && c.Dir == "" {
		snapshot.Others, err = report.Others(r)
	}
	if err != nil {
		return err
	}
	if c.JSON || t.Filtered() {
		return t.Print(snapshot)
	}
	for _, other := range snapshot.Others {
		fmt.Println(other.Text(0, fancy))
	}
	fmt.Print(snapshot.Text(0, fancy))
	return nil
}

func (c status) follow(ctx context.Context, r *record.Run, fancy bool) error {
	if c.MaxSeconds > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(c.MaxSeconds)*time.Second)
		defer cancel()
	}
	screen := report.Screen{Writer: os.Stdout}
	if fancy {
		screen.Rows = func() int {
			_, rows, _ := term.GetSize(1) // 0 means no limit
			return rows
		}
	}
	return report.Follow(ctx, r.Dir, screen, max(c.Every, 10*time.Millisecond))
}

type show struct {
	Runs []string `arg:"" optional:"" sep:"none" name:"run" help:"Folders of runs (default: the latest)."`
}

func (c show) Run(t *cli.Tool) (err error) {
	runs := make([]*record.Run, max(len(c.Runs), 1))
	for i, dir := range append(c.Runs, "")[:len(runs)] {
		if runs[i], err = (record.Flag{Dir: dir}).Open(t.Ctx); err != nil {
			return err
		}
	}
	r, err := report.Read(t.Ctx, runs...)
	if err == nil {
		fmt.Print(r.Markdown())
	}
	return err
}

type query struct {
	record.Flag
	Expression string `arg:"" help:"It gets {run, jobs, spend, events}."`
}

func (c query) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	r.State = run.Standing(r)
	entries, err1 := r.Entries()
	charges, err2 := job.Charges(r.Dir)
	events, err3 := r.Events()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	return t.Query(c.Expression, struct {
		Run    *record.Run     `json:"run"`
		Jobs   []*record.Entry `json:"jobs"`
		Spend  []job.Charge    `json:"spend"`
		Events []record.Event  `json:"events"`
	}{r, entries, append([]job.Charge{}, charges...), append([]record.Event{}, events...)})
}

type jobs struct{ record.Flag }

func (c jobs) Run(t *cli.Tool) error {
	r, err := c.Open(t.Ctx)
	if err != nil {
		return err
	}
	all, err := r.Jobs()
	if err != nil {
		return err
	}
	return t.Emit(all...)
}

type wait struct{ record.Flag }

func (c wait) Run(t *cli.Tool) error {
	repo, err := t.Repo()
	if err != nil {
		return err
	}
	r, err := run.Wait(t.Ctx, repo, c.Flag)
	if err != nil {
		return err
	}
	candidates, err := learnings.Waiting(r)
	state := pick.If(r.State == record.Running, record.Interrupted, r.State)
	waiting := pick.If(len(candidates) > 0, "yes", "no")
	fmt.Printf("IMPLEMENT_RUN_COMPLETE logdir=%s state=%s candidate_learnings=%s\n", r.Shown(), state, waiting)
	return err
}
