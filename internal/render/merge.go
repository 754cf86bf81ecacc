package render

import (
	"cmp"
	"slices"

	"makegood/internal/job"
	"makegood/internal/text"
)

// Target is the user's own branch that the job's is for.
func Target(j *job.Job) string { return cmp.Or(j.From.Branch, j.Integration.Branch) }

// Merging is the commands that merge built jobs, bottom-up, without a pull request. They are to be joined by &&.
// elsewhere is the other checkout that has the target branch, if one has.
func Merging(jobs []*job.Job, elsewhere string) []string {
	var stashes, merges []string
	for i, j := range jobs {
		// The build committed the document itself. The user's copy is in the way while it is untracked, and
		// once it is committed it conflicts with the flip, though not with the commit that brought it.
		if j.InGit && !j.Tracked {
			stashes = append(stashes, "git stash push -qu -m 'before a makegood merge' -- "+text.Quote(":(top,literal)"+j.Path))
			merges = append(merges, "git merge -q --no-edit "+j.Base.Short())
		}
		if i == len(jobs)-1 || jobs[i+1].Branch != j.Branch {
			merges = append(merges, "git merge "+text.Quote(j.Branch))
		}
	}
	if elsewhere != "" {
		return slices.Concat([]string{"cd " + text.Quote(elsewhere)}, stashes, merges)
	}
	return slices.Concat(stashes, []string{"git switch " + text.Quote(Target(jobs[0]))}, merges)
}
