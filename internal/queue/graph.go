package queue

import (
	"cmp"
	"fmt"
	"strings"

	"makegood/internal/fault"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

var target = text.Pattern(`^[\pL\pN_.-]+$`)

// Graph is the jobs and the edges between them, as a make include. What an edge means is up to the recipe.
func Graph(jobs []*job.Job) (string, error) {
	var edges []string
	for _, j := range jobs {
		if !target().MatchString(j.Slug) || !target().MatchString(cmp.Or(j.After, j.Slug)) {
			return "", fault.Input("pipe in the jobs that tdd-queue prints", "%q cannot name a make target", strings.TrimSpace(j.After+" "+j.Slug))
		}
		if j.After != "" {
			edges = append(edges, fmt.Sprintf("$(call stack,%s,%s)", j.After, j.Slug))
		}
	}
	var out strings.Builder
	list := func(name string, holds func(*job.Job) bool) {
		out.WriteString(name + " :=")
		for _, j := range jobs {
			if holds(j) {
				out.WriteString(" " + j.Slug)
			}
		}
		out.WriteString("\n")
	}
	last := jobs[len(jobs)-1]
	fmt.Fprintf(&out, "recipe := %s\nmode := %s\npace := %s\n", last.Recipe, last.Mode, last.Pace)
	fmt.Fprintf(&out, "route := %s\nship := %s\n", last.Route, pick.If(last.Ship, "yes", ""))
	list("jobs", func(*job.Job) bool { return true })
	list("stacked", func(j *job.Job) bool { return j.After != "" })
	list("unbuilt", func(j *job.Job) bool { return !j.Built })
	list("unflipped", func(j *job.Job) bool { return j.Flip == "" })
	list("revised", func(j *job.Job) bool { return j.Revision != nil })
	for _, j := range jobs {
		if len(j.Slices) > 1 {
			fmt.Fprintf(&out, "slices.%s :=", j.Slug)
			for n := range len(j.Slices) - 1 {
				fmt.Fprintf(&out, " %d,%d", n+1, n+2)
			}
			out.WriteString("\n")
		}
	}
	return out.String() + "edges = " + strings.Join(edges, " \\\n\t") + "\n", nil
}
