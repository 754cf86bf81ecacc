package report

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/text"
)

// writeSteps gives the course of a plan or a task: its steps, repairs, unreadable replies and friction.
func (r *Report) writeSteps(out *strings.Builder, e *record.Entry) {
	out.WriteString("| Step | Result | Time | Files changed | Repairs |\n|---|---|---|---|---|\n")
	for _, event := range r.events {
		if event.Slug != e.Slug || !r.isStep(e, event) {
			continue
		}
		var files []string
		if at := slices.IndexFunc(e.Commits, func(c job.Commit) bool { return c.Stage == event.Stage }); at >= 0 && event.Status.OK() {
			files = e.Commits[at].Files
		}
		took, repairs := text.Duration(event.Seconds), e.Attempts[string(event.Stage)]
		fmt.Fprintf(out, "| %s | %s | %s | %s | %d |\n", event.Stage, event.Status, took, words(text.List(files)), repairs)
	}
	out.WriteString("\n")
	transcripts, _ := os.ReadDir(r.runs[e].Path(e.Slug, "agents")) // none if no agent ran
	for _, file := range transcripts {
		if strings.HasPrefix(file.Name(), "rejected-") {
			fmt.Fprintf(out, "- Rejected reply: %s\n", text.Code(e.Slug+"/agents/"+file.Name()))
		}
	}
	for _, f := range r.friction {
		if f.Slug == e.Slug {
			fmt.Fprintf(out, "- Friction in %s (%s, %s): %s\n", f.Stage, words(f.Kind), words(f.Area), words(f.Detail))
		}
	}
	for _, answer := range e.Answers {
		if answer.Question != "" {
			fmt.Fprintf(out, "- Asked: %s\n", words(answer.Question))
		}
		fmt.Fprintf(out, "- You said: %s\n", words(answer.Answer))
	}
	out.WriteString("\n")
}

// isStep knows the stages that an agent or a formatter works in. The first release did not log that, so of its runs every stage is shown.
func (r *Report) isStep(e *record.Entry, event record.Event) bool {
	logged := func(other record.Event) bool {
		return other.Slug == e.Slug && other.Own && other.Started <= event.Started
	}
	if slices.ContainsFunc(r.events, logged) { // a later release may have resumed the run
		return event.Own && (event.Kind == job.Write || event.Kind == job.Think)
	}
	return event.Stage == e.Stage || disk.Exists(r.runs[e].Path(e.Slug, string(event.Stage)+".json"))
}
