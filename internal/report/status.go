package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"makegood/internal/agent"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/text"
	"makegood/internal/ticket"
)

// Status is a snapshot of a run. Taking one writes nothing.
type Status struct {
	Run     string       `json:"run"`
	Dir     string       `json:"logdir"`
	State   record.State `json:"state"`
	Percent int          `json:"percent_estimate"`
	Seconds int64        `json:"elapsed_seconds"`
	job.Spend
	Jobs []JobStatus `json:"jobs"`
	Next []string    `json:"next,omitempty"`

	Waiting []ticket.Wait `json:"tickets_waiting,omitempty"`
}

// JobStatus is one job of a snapshot.
type JobStatus struct {
	Slug    string        `json:"slug"`
	Status  record.Status `json:"status"`
	Stage   job.Stage     `json:"stage,omitempty"`
	Cleared int           `json:"steps_cleared"`
	Steps   int           `json:"steps"`
	Doing   string        `json:"doing,omitempty"`
	Seconds int64         `json:"elapsed_seconds"`
	job.Spend
	Branch      string    `json:"branch,omitempty"`
	PullRequest string    `json:"pr_url,omitempty"`
	Cause       job.Cause `json:"halt_cause,omitempty"`
	Detail      string    `json:"halt_cause_detail,omitempty"`
}

// Look takes a snapshot.
func Look(run *record.Run) (s Status, err error) {
	if run.Standing() == record.Interrupted { // or it has ended since it was read
		if now, err := record.Open(run.Dir); err == nil {
			run.State = now.State
		}
	}
	s = Status{Run: run.Name(), Dir: run.Dir, State: run.Standing()}
	s.Waiting, _ = ticket.Waiting(run.Repo) // the next tick writes a damaged list anew
	entries, err := run.Entries()
	if err != nil {
		return s, err
	}
	charges, err := job.Charges(run.Dir)
	costs, last := map[string]job.Spend{}, run.UpdatedAt
	for _, charge := range charges {
		cost := costs[charge.Slug]
		cost.Add(charge.Spend)
		costs[charge.Slug] = cost
		s.Add(charge.Spend)
	}
	for _, e := range entries {
		j := JobStatus{e.Slug, e.Status, e.UnderWay(), e.NextStep() - 1, e.Steps, "", 0, costs[e.Slug], e.Branch, e.PullRequest, e.Cause, e.Detail}
		until := e.UpdatedAt
		if s.State == record.Running && e.Status.Active() {
			notice, _ := os.ReadFile(e.Job().NoticeFile()) // usually there is none
			until, j.Doing = time.Now().Unix(), cmp.Or(string(notice), agent.Activity(e.Job().Dir()))
		}
		if e.StartedAt > 0 {
			j.Seconds = until - e.StartedAt
		}
		if s.Next == nil && e.Cause != job.UpstreamHalted {
			s.Next = e.Next
		}
		s.Jobs, s.Percent, last = append(s.Jobs, j), s.Percent+percent(e), max(last, until)
	}
	if s.State == record.Interrupted {
		s.Next = []string{run.Command("implement RESUME=1")}
	}
	if s.State == record.Running {
		last, s.Next = time.Now().Unix(), nil
	}
	s.Percent, s.Seconds = s.Percent/max(len(entries), 1), last-run.StartedAt
	return s, err
}

// percent is a rough guess: most of a job's time goes on its steps.
func percent(e *record.Entry) int {
	switch {
	case e.Status == record.Done:
		return 100
	case e.Built:
		return min(70+5*len(e.Passed), 95)
	case e.Branch != "":
		return 5 + 65*min(e.NextStep()-1, e.Steps)/max(e.Steps, 1)
	}
	return 0
}

const columns = 80

var colours = map[record.Status]string{record.Done: "32", record.Failed: "31", record.Blocked: "31", record.Paused: "33"}

// Text shows the snapshot in 80 columns and, unless rows is 0, in that many lines.
func (s Status) Text(rows int, colour bool) string {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(fit(fmt.Sprintf(format, args...), columns-1) + "\n")
	}
	state := pick.If(s.State == record.Running, string(s.State), "no run is active; the last one is "+string(s.State))
	line("run %s: %s", s.Run, state)
	line("about %d%% (an estimate), %s elapsed, %s", s.Percent, text.Duration(float64(s.Seconds)), s.Dollars())
	shown := s.within(rows)
	for _, j := range shown {
		stage := string(j.Stage)
		if j.Stage == job.Build && j.Steps > 0 {
			stage = fmt.Sprintf("step %d of %d", min(j.Cleared+1, j.Steps), j.Steps)
		}
		status := fmt.Sprintf("%-9s", j.Status)
		if code := colours[j.Status]; colour && code != "" {
			status = "\x1b[" + code + "m" + status + "\x1b[0m"
		}
		fmt.Fprintf(&out, "  %-32s %s %-13s %7s %8s\n", text.Clip(j.Slug, 32), status, text.Line(stage, 13), text.Duration(float64(j.Seconds)), j.Dollars())
		if j.Cause != "" {
			line("      %s: %s", j.Cause, text.Line(j.Detail, columns))
		} else if note := cmp.Or(j.Doing, j.PullRequest, j.Branch); note != "" {
			line("      %s", text.Line(note, columns))
		}
	}
	if hidden := len(s.Jobs) - len(shown); hidden > 0 {
		line("  and %d more", hidden)
	}
	for _, action := range s.Next {
		out.WriteString("next: " + text.Line(action, 500) + "\n")
	}
	line("logs: %s/%s", record.Folder, s.Run)
	return out.String()
}

// fit clips s to a width. It takes most characters from Hangul up, emoji included, for two columns.
func fit(s string, width int) string {
	for at, c := range s {
		if width--; c >= 0x1100 && (c < 0x2000 || c >= 0x2300) {
			width--
		}
		if width < 0 || width == 0 && at+len(string(c)) < len(s) {
			return s[:at] + "…"
		}
	}
	return s
}

// within keeps the jobs around the first that is not done, when not all fit.
func (s Status) within(rows int) []JobStatus {
	room := max((rows-7)/2, 1)
	if rows == 0 || len(s.Jobs) <= room {
		return s.Jobs
	}
	first := max(slices.IndexFunc(s.Jobs, func(j JobStatus) bool { return j.Status != record.Done })-1, 0)
	first = min(first, len(s.Jobs)-room)
	return s.Jobs[first : first+room]
}

// Screen is where a live view is drawn.
type Screen struct {
	io.Writer
	Rows func() int // nil for a pipe, or when escape codes are unwelcome
}

// Follow shows the run until it ends: in place on a terminal, and otherwise each time that something changes.
func Follow(ctx context.Context, dir string, screen Screen, every time.Duration) error {
	for last, drawn := "", 0; ; {
		run, err := record.Open(dir)
		if err != nil {
			return err
		}
		s, err := Look(run)
		if err != nil {
			return err
		}
		if screen.Rows != nil {
			view := s.Text(screen.Rows(), true)
			_, err = io.WriteString(screen, redraw(view, drawn, s.State == record.Running))
			drawn = strings.Count(view, "\n")
		} else if gist := s.gist(); gist != last {
			_, err = io.WriteString(screen, s.Text(0, false)+"\n")
			last = gist
		}
		if err != nil || s.State != record.Running {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(every):
		}
	}
}

// redraw puts view in place of the last lines drawn. One that is to be replaced in turn must not wrap.
func redraw(view string, drawn int, passing bool) string {
	view = strings.Repeat("\x1b[A", drawn) + "\r\x1b[J" + view
	if passing {
		return "\x1b[?7l" + view + "\x1b[?7h"
	}
	return view
}

// gist is the snapshot without its clocks.
func (s Status) gist() string {
	gist := string(s.State)
	for _, j := range s.Jobs {
		j.Seconds = 0
		gist += fmt.Sprint(j)
	}
	return gist
}
