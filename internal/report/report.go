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
	jobs       []*job.Job
	charges    []job.Charge
	events     []record.Event
	candidates []learnings.Candidate
	friction   []record.Friction
	runs       map[*record.Entry]*record.Run
}

// Read gathers everything that the report shows. Several runs, such as those of a CI matrix, become one report.
func Read(runs ...*record.Run) (*Report, error) {
	r := &Report{Run: runs[0], runs: map[*record.Entry]*record.Run{}}
	for _, run := range runs {
		entries, err := run.Entries()
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			j, err := run.Job(e)
			if err != nil {
				return nil, err
			}
			r.entries, r.jobs, r.runs[e] = append(r.entries, e), append(r.jobs, j), run
		}
		charges, err1 := job.Charges(run.Dir)
		events, err2 := run.Events()
		candidates, err3 := learnings.Waiting(run)
		friction, err4 := run.Frictions()
		if err := cmp.Or(err1, err2, err3, err4); err != nil {
			return nil, err
		}
		r.friction = append(r.friction, friction...)
		r.charges, r.events, r.candidates = append(r.charges, charges...), append(r.events, events...), append(r.candidates, candidates...)
		if run != r.Run {
			r.Warnings = append(r.Warnings, run.Warnings...)
		}
	}
	return r, nil
}

// Finish closes the run and writes report.md.
func Finish(ctx context.Context, ending *record.Run) (r *Report, err error) {
	err = run.Finish(ctx, ending, func() error {
		if r, err = Read(ending); err != nil {
			return err
		}
		return cmp.Or(disk.Write(ending.Path("report.md"), []byte(r.Markdown())), r.saveAuditTrail())
	})
	return r, err
}

// Markdown is the whole report.
func (r *Report) Markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Run %s: %s\n\n| Document | Result | Branch | Cost | What to do next |\n|---|---|---|---|---|\n", r.Name(), r.headline())
	for _, e := range r.entries {
		var next []string
		for _, action := range r.next(e) {
			if strings.HasPrefix(action, "make ") || strings.HasPrefix(action, "git ") {
				next = append(next, text.Code(action))
			} else {
				next = append(next, words(action))
			}
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s |\n", words(e.Slug), words(result(e)), code(e.Branch), job.Total(r.charges, e.Slug).Dollars(), strings.Join(next, "; then "))
	}
	out.WriteString("\n")
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "**Warning:** %s\n\n", words(warning))
	}
	for i, e := range r.entries {
		r.writeJob(&out, e, r.jobs[i])
	}
	r.writeSpend(&out)
	r.writeTimeline(&out)
	if len(r.candidates) > 0 {
		fmt.Fprintf(&out, "## Candidate learnings (pending review)\n\n%s\n\nAccept or discard them with %s.\n\n",
			text.Fence("text", learnings.List(r.candidates)), text.Code(r.Command("implement-learnings")))
	}
	r.writeMergePlan(&out)
	return strings.TrimRight(out.String(), "\n") + "\n"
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

func (r *Report) next(e *record.Entry) []string {
	its := r.runs[e]
	switch {
	case e.Halted():
		return e.Next
	case !e.Complete() && run.Alive(its):
		return []string{its.Command("implement-status")}
	case !e.Complete():
		return []string{its.Command("implement RESUME=1")}
	case e.InLabels:
		return e.Next
	case !e.Publishes && e.Position < its.Total: // the last phase speaks for the branch
	case e.Shipped:
		return []string{"git pull"}
	case e.PullRequest != "":
		return []string{"review and merge " + e.PullRequest}
	case lastAdvice(its, e) != "":
		return []string{fmt.Sprintf("git diff %s %s", e.Base.Short(), text.Quote(e.Branch)), lastAdvice(its, e)}
	case !e.Publishes && e.Mode != job.Here:
		return []string{
			fmt.Sprintf("git diff %s %s", cmp.Or(e.From.Commit, e.Integration.Commit).Short(), text.Quote(e.Branch)),
			fmt.Sprintf("git switch %s && git merge %s", text.Quote(cmp.Or(e.From.Branch, e.Integration.Branch)), text.Quote(e.Branch)),
		}
	}
	return []string{fmt.Sprintf("git log -p %s..%s", e.Base.Short(), e.Flip.Short())}
}

// lastAdvice is what the job's last stage left for the user to do, such as a push that it could not make.
func lastAdvice(r *record.Run, e *record.Entry) string {
	var last job.Verdict
	if n := len(e.Made); n > 0 {
		_ = disk.ReadJSON(r.Path(e.Slug, string(e.Made[n-1])+".json"), &last) // without it, the general advice serves
	}
	return last.Next
}

func (r *Report) writeJob(out *strings.Builder, e *record.Entry, j *job.Job) {
	if e.StartedAt == 0 {
		return
	}
	fmt.Fprintf(out, "## %s: %s\n\nTranscripts, commands and verdicts are in %s.", words(e.Slug), words(e.Title), text.Code(e.Slug+"/"))
	if e.Head != e.Base {
		fmt.Fprintf(out, " The verdicts below are about %s.", text.Code(e.Base.Short()+".."+e.Head.Short()))
	}
	out.WriteString("\n\n")
	if e.Halted() {
		halt := r.runs[e].HaltVerdict(e)
		out.WriteString(render.Gate("halted at "+e.StageName(), &halt))
	}
	if !e.InGit {
		r.writeSteps(out, e)
	}
	out.WriteString(strings.Join(render.Gates(j), ""))
	if len(e.OpenFindings) > 0 {
		out.WriteString("### Open findings from the build\n\n" + render.Findings(e.OpenFindings) + "\n")
	}
	if len(e.Blocks) > 0 {
		out.WriteString("### Steps that were sent back\n\n")
		for _, block := range e.Blocks {
			fmt.Fprintf(out, "- step %d at %s: %s\n", block.Step, text.Code(block.Head.Short()), words(block.Reason))
		}
		out.WriteString("\n")
	}
	if len(e.Reworks) > 0 {
		out.WriteString("### Reworks\n\n| Attempt | For | Outcome | Model | Tokens | Cost |\n|---|---|---|---|---|---|\n")
		for _, w := range e.Reworks {
			fmt.Fprintf(out, "| %d | %s: %s | %s | %s | %d | $%.2f |\n", w.Attempt, words(w.Gate), words(text.Clip(w.Finding, 200)), cmp.Or(w.Outcome, "open"), words(w.Model), w.Tokens, w.USD)
		}
		out.WriteString("\n")
	}
	for _, lesson := range e.Lessons {
		if slices.ContainsFunc(e.Findings, func(f record.Logged) bool { return slices.Contains(f.Tags, strings.ToLower(lesson.Class)) }) {
			fmt.Fprintf(out, "The learning %s (%s) recurred, although the builder was told of it.\n\n", lesson.ID, words(lesson.Class))
		}
	}
	if coverage := render.Coverage(j); coverage != "" {
		fmt.Fprintf(out, "### %s\n\n%s", pick.If(e.InGit, "How each requirement is tested", "Where each task was built"), coverage)
	}
}

// Summary is what the terminal shows when a run ends.
func (r *Report) Summary() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s, %s\n", r.headline(), text.Duration(float64(r.UpdatedAt-r.StartedAt)))
	for _, e := range r.entries {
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
		for i, action := range r.next(e) {
			fmt.Fprintf(&out, "  %s %s\n", pick.If(i == 0, "next:  ", "then:  "), action)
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
