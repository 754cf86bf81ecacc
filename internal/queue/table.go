package queue

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Table shows the jobs in build order, then every other document with the reason it is left out.
func (q *Queue) Table(jobs []*job.Job) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s on %s (%s): %d to build, %s\n", doc.Folder, q.Name(), q.Commit.Short(), len(jobs), q.Mode)
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for i, j := range jobs {
		plan := pick.If(j.Revision != nil, "revise", "build")
		if below := j.Below(); j.After != "" {
			plan += " on " + j.After
		} else if below != "" {
			plan += " on " + below
		}
		size := text.Count(len(j.Steps), "step") + ", " + text.Count(len(j.Touched), "file")
		fmt.Fprintf(table, "%d\t%s\t%s\t%s (%s)\n", i+1, j.Slug, j.Status, plan, size)
	}
	for _, e := range q.Entries {
		if !e.Queued {
			fmt.Fprintf(table, "-\t%s\t%s\tleft out: %s\n", e.Slug, e.Status, text.Line(e.Why, 300))
		}
	}
	onDisk, _ := os.ReadDir(filepath.Join(q.Repo.Dir, doc.Folder)) // the checkout may have no such folder
	for _, file := range onDisk {
		name := path.Join(doc.Folder, file.Name())
		known := slices.ContainsFunc(q.Entries, func(e *Entry) bool { return e.Path == name })
		if doc.Number(file.Name()) != "" && strings.EqualFold(path.Ext(name), ".md") && !known {
			fmt.Fprintf(table, "-\t%s\t\tleft out: it is not on %s; push it there, or name it with TDD=\n", doc.Slug(name), q.Name())
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return out.String()
}
