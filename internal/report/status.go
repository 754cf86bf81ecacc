package report

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"makegood/internal/agent"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/run"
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

	among   bool          // it is shown among others
	logs    string        // the folder, as short as it can be given
	Others  []Status      `json:"other_runs,omitempty"` // that are going, or could go on
	Waiting []ticket.Wait `json:"tickets_waiting,omitempty"`
}

// JobStatus is one job of a snapshot.
type JobStatus struct {
	Slug    string        `json:"slug"`
	Status  record.Status `json:"status"`
	Stage   job.Stage     `json:"stage,omitempty"`
	Beside  []job.Stage   `json:"beside,omitempty"` // the other stages that are under way
	Cleared int           `json:"steps_cleared"`
	Steps   int           `json:"steps"`
	Doing   string        `json:"doing,omitempty"`
	Seconds int64         `json:"elapsed_seconds"`
	job.Spend
	Branch      string    `json:"branch,omitempty"`
	PullRequest string    `json:"pr_url,omitempty"`
	Cause       job.Cause `json:"halt_cause,omitempty"`
	stepping    bool      // a builder is working through its steps
	Detail      string    `json:"halt_cause_detail,omitempty"`
}

// Look takes a snapshot.
func Look(r *record.Run) (s Status, err error) {
	if run.Standing(r) == record.Interrupted { // or it has ended since it was read
		if now, err := record.Open(r.Dir); err == nil {
			r.State = now.State
		}
	}
	s = Status{Run: r.Name(), Dir: r.Shown(), State: run.Standing(r)}
	s.logs = strings.TrimPrefix(r.Shown(), r.Repo.Dir+"/")
	s.Waiting, _ = ticket.Waiting(r.Repo) // the next tick writes a damaged list anew
	entries, err := r.Entries()
	if err != nil {
		return s, err
	}
	charges, err := job.Charges(r.Dir)
	costs, last := map[string]job.Spend{}, r.UpdatedAt
	for _, charge := range charges {
		cost := costs[charge.Slug]
		cost.Add(charge.Spend)
		costs[charge.Slug] = cost
		s.Add(charge.Spend)
	}
	for _, e := range entries {
		j := JobStatus{
			Slug: e.Slug, Status: e.Status, Stage: e.UnderWay(), Cleared: e.NextStep() - 1, Steps: e.Steps, Spend: costs[e.Slug],
			Branch: e.Branch, PullRequest: e.PullRequest, Cause: e.Cause, Detail: e.Detail,
			stepping: e.InGit && e.Steps > 0 && !e.Built && len(e.Made) > 0,
		}
		until := e.UpdatedAt
		if s.State == record.Running && e.Status.Active() {
			notice, _ := os.ReadFile(e.Job().NoticeFile()) // usually there is none
			until, j.Doing = time.Now().Unix(), cmp.Or(string(notice), agent.Activity(e.Job().Dir()))
			j.Beside = slices.DeleteFunc(slices.Clone(e.Running), func(stage job.Stage) bool { return stage == j.Stage })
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
		s.Next = []string{r.GoOn("implement RESUME=1")}
	}
	if s.State == record.Running {
		last, s.Next = time.Now().Unix(), nil
	}
	s.Percent, s.Seconds = s.Percent/max(len(entries), 1), last-r.StartedAt
	return s, err
}

// Others takes a snapshot of every other run that is going or could go on, oldest first.
func Others(r *record.Run) (others []Status, err error) {
	for _, other := range slices.Backward(record.Resumable(r.Repo)) {
		if other.Name() == r.Name() {
			continue
		}
		s, err := Look(other)
		if err != nil {
			return nil, err
		}
		s.among, s.Waiting = true, nil
		others = append(others, s)
	}
	return others, nil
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
		out.WriteString(runewidth.Truncate(fmt.Sprintf(format, args...), columns-1, "…") + "\n")
	}
	state := string(s.State)
	if s.State != record.Running && !s.among && len(s.Others) == 0 {
		state = "no run is active; the last one is " + state
	}
	line("run %s: %s", s.Run, state)
	progress := pick.If(s.Percent < 100, fmt.Sprintf("about %d%% (an estimate), ", s.Percent), "")
	line("%s%s elapsed, %s", progress, text.Duration(float64(s.Seconds)), s.Dollars())
	shown := s.within(rows)
	for _, j := range shown {
		stage := string(j.Stage)
		if j.stepping {
			stage = fmt.Sprintf("step %d of %d", min(j.Cleared+1, j.Steps), j.Steps)
		}
		status := fmt.Sprintf("%-9s", j.Status)
		if code := colours[j.Status]; colour && code != "" {
			status = "\x1b[" + code + "m" + status + "\x1b[0m"
		}
		took := text.Duration(float64(j.Seconds))
		fmt.Fprintf(&out, "  %-32s %s %-13s %7s %8s\n", text.Clip(j.Slug, 32), status, text.Line(stage, 13), took, j.Dollars())
		if note := j.note(); note != "" {
			line("      %s", text.Line(note, columns))
		}
	}
	if hidden := len(s.Jobs) - len(shown); hidden > 0 {
		line("  and %d more", hidden)
	}
	for _, action := range s.Next {
		out.WriteString("next: " + text.Line(action, 500) + "\n")
	}
	out.WriteString("logs: " + s.logs + "\n")
	return out.String()
}

// note is the line under the job's own.
func (j JobStatus) note() string {
	if j.Cause != "" {
		return fmt.Sprintf("%s: %s", j.Cause, j.Detail)
	}
	note := cmp.Or(j.Doing, j.PullRequest, j.Branch)
	if len(j.Beside) == 0 {
		return note
	}
	return fmt.Sprintf("beside %s; %s", text.List(j.Beside), note)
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
