package role

import (
	"fmt"
	"slices"

	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/project"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// openTasks is those of the slice at hand or, outside a slice, of the whole plan.
func (t *Turn) openTasks() []doc.Step {
	slice := doc.Slice{First: 1, Last: len(t.Steps)}
	if t.Slice > 0 && t.Slice <= len(t.Slices) && t.Role.Kind == job.Write {
		slice = t.Slices[t.Slice-1]
	}
	return slices.DeleteFunc(slices.Clone(t.Steps), func(s doc.Step) bool { return s.Done || s.ID < slice.First || s.ID > slice.Last })
}

// OpenSteps lists the tasks of a plan that are to be built.
func (t *Turn) OpenSteps() string { return listSteps(t.openTasks(), 1, len(t.Steps), 120) }

// sessionFiles lists the files that the tasks at hand would have an agent edit, though only an operator's session can.
func (t *Turn) sessionFiles() (files []string) {
	if !t.RunnerCommits || t.Attempt != nil {
		return nil
	}
	for _, task := range t.openTasks() {
		files = append(files, task.FilesToEdit()...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !project.Matches(t.checkouts.NeedSession(), file) })
}

// checkTasks gives the verdict a row for each task of a plan, and fails it for any that the reviewer found missing.
func (t *Turn) checkTasks(verdict *job.Verdict) {
	places := reply.TaskPlaces(t.all)
	for _, task := range t.openTasks() {
		name := fmt.Sprint(task.ID, ": ", text.Line(task.Text, 80))
		place, said := places[task.ID]
		row := job.Coverage{Requirement: name, Status: job.TaskBuilt, Evidence: place.Where}
		if !said {
			row.Evidence = "the reviewer did not say where; " + t.commitOf(task)
		}
		if place.Missing {
			row.Status = job.Gap
		}
		verdict.Coverage = append(verdict.Coverage, row)
		if place.Missing && verdict.Status == job.Pass {
			verdict.Findings = append(verdict.Findings, job.Finding{Severity: job.Major, Summary: "task " + name + " is not built: " + place.Where})
		}
	}
	if halting := verdict.Halting(); len(halting) > 0 && verdict.Status == job.Pass {
		verdict.Status, verdict.Reason = job.Fail, halting[0].Summary
	}
}

// commitOf says which of the implementer's commits was to build a task.
func (t *Turn) commitOf(task doc.Step) string {
	slice := job.Place{Slice: slices.IndexFunc(t.Slices, func(s doc.Slice) bool { return task.ID <= s.Last }) + 1}
	for _, commit := range t.Commits {
		if commit.Stage == slice.Sliced(implement) {
			return "its commit is " + commit.Commit.Short() + ", in " + text.List(commit.Files)
		}
	}
	return "see the diff"
}
