// Package report shows a run to people: report.md, the closing words and the status view.
package report

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/learnings"
	"makegood/internal/pick"
	"makegood/internal/record"
	"makegood/internal/render"
	"makegood/internal/run"
	"makegood/internal/text"
)

// Report is a run, read whole.
type Report struct {
	*record.Run
	entries    []*record.Entry
	changes    []render.Change
	elsewhere  map[string]string // the other checkouts, by their branches
	gone       map[string]bool   // the branches that have been deleted or renamed
	unjudged   map[string]bool   // and those that have gained commits
	charges    []job.Charge
	events     []record.Event
	candidates []learnings.Candidate
	friction   []record.Friction
	runs       map[*record.Entry]*record.Run
}

// Read gathers everything that the report shows. Several runs, such as those of a CI matrix, become one report.
func Read(ctx context.Context, runs ...*record.Run) (*Report, error) {
	r := &Report{Run: runs[0], runs: map[*record.Entry]*record.Run{}}
	for _, run := range runs {
		if err := r.add(ctx, run); err != nil {
			return nil, err
		}
	}
	r.lookAtBranches(ctx)
	r.findCheckouts(ctx)
	return r, nil
}

func (r *Report) add(ctx context.Context, run *record.Run) error {
	entries, err1 := run.Entries()
	charges, err2 := job.Charges(run.Dir)
	events, err3 := run.Events()
	candidates, err4 := learnings.Waiting(run)
	friction, err5 := run.Frictions()
	if err := cmp.Or(err1, err2, err3, err4, err5); err != nil {
		return err
	}
	for _, e := range entries {
		j, err := run.Job(e)
		if err != nil {
			return err
		}
		change := render.Change{Job: j, Stat: record.Diffstat(ctx, j), LeftOpen: record.LeftOpen(j), Spend: job.Total(charges, e.Slug)}
		r.entries = append(r.entries, e)
		r.changes = append(r.changes, change)
		r.runs[e] = run
	}
	r.charges = append(r.charges, charges...)
	r.events = append(r.events, events...)
	r.candidates = append(r.candidates, candidates...)
	r.friction = append(r.friction, friction...)
	if run != r.Run {
		r.Warnings = append(r.Warnings, run.Warnings...)
	}
	return nil
}

// Finish closes the run and writes report.md.
func Finish(ctx context.Context, ending *record.Run) (r *Report, err error) {
	err = run.Finish(ctx, ending, func() error {
		if r, err = Read(ctx, ending); err != nil {
			return err
		}
		return cmp.Or(disk.Write(ending.Path("report.md"), []byte(r.Markdown())), r.saveAuditTrail())
	})
	return r, err
}

// The report stays on this machine, so its addresses may remain links.
func words(s string) string { return strings.ReplaceAll(text.Inline(s), "\u200b", "") }

func code(s string) string {
	if s == "" {
		return ""
	}
	return text.Code(s)
}

func (r *Report) headline() string {
	done := len(slices.DeleteFunc(slices.Clone(r.entries), func(e *record.Entry) bool { return e.Status != record.Done }))
	return fmt.Sprintf("%d of %d done, %s", done, len(r.entries), job.Total(r.charges, "").Dollars())
}

func result(e *record.Entry) string {
	switch {
	case e.Cause == job.ChecksFailed:
		return "built, but its CI on GitHub is red: " + text.Line(e.Detail, 300)
	case e.Status == record.Done && e.Halted():
		return "done, but not " + pick.If(e.Published, "shipped", "published") + ": " + text.Line(e.Detail, 300)
	case e.Halted():
		return fmt.Sprintf("%s (%s): %s", strings.ToUpper(string(e.Status)), e.Cause, text.Line(e.Detail, 300))
	case e.Status.Active():
		return fmt.Sprintf("%s (%s)", e.Status, e.Stage)
	}
	return string(e.Status)
}

// Summary is what the terminal shows when a run ends.
func (r *Report) Summary() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s, %s\n", r.headline(), text.Duration(float64(r.UpdatedAt-r.StartedAt)))
	for at, e := range r.entries {
		fmt.Fprintf(&out, "%s: %s\n", e.Slug, result(e))
		if e.Branch != "" && e.Cause != job.RedBase {
			fmt.Fprintf(&out, "  branch: %s\n", e.Branch)
		}
		if e.Cause == job.UpstreamHalted {
			continue
		}
		if e.Cause == job.RedBase {
			for _, run := range slices.DeleteFunc(r.HaltVerdict(e).Evidence, func(run job.Evidence) bool { return run.Holds }) {
				out.WriteString(text.Indent("$ "+run.Run()+"\n"+run.Output, "  | ") + "\n")
			}
		}
		if n := len(r.changes[at].Concerns()); n > 0 && e.Complete() {
			fmt.Fprintf(&out, "  look:   the report lists %s to look at\n", text.Count(n, "thing"))
		}
		for i, action := range r.next(e) {
			fmt.Fprintf(&out, "  %s %s\n", pick.If(i == 0, "next:  ", "then:  "), action)
		}
		if push := r.pushing(e); push != "" {
			fmt.Fprintf(&out, "  or:     %s\n", push)
		}
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "warning: %s\n", warning)
	}
	if len(r.candidates) > 0 {
		fmt.Fprintf(&out, "%s to review: %s\n", text.Count(len(r.candidates), "candidate learning"), r.Command("implement-learnings"))
	}
	if r.Audited {
		out.WriteString(r.taskSummary())
	}
	return out.String() + "report: " + filepath.Join(r.Shown(), "report.md")
}
