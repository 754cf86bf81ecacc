package role

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/agent"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/pick"
	"makegood/internal/text"
)

// Change is the job's range, as a reviewer is shown it.
type Change struct {
	Files []git.Change
	Patch string // without generated files; "" if it is too long to show
	whole string // the patch as git gave it

	generated map[string]bool
	TooLong   bool
}

// Merging the base in moves a diff about without changing it. A binary file has only its index line to go by.
var patchPosition = text.Pattern(`(?m)^(?:@@ .*|index .*\n(--- ))`)

// Change reads the range once.
func (t *Turn) Change() (*Change, error) {
	if t.change != nil {
		return t.change, nil
	}
	change := &Change{}
	var reads errgroup.Group
	reads.Go(func() (err error) { change.Files, err = t.Repo.Diff(t.ctx, t.Base, t.Head); return err })
	reads.Go(func() (err error) { change.Patch, err = t.Repo.Patch(t.ctx, t.Base, t.Head); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	change.whole = change.Patch
	if err := t.leaveOutGenerated(change); err != nil {
		return nil, err
	}
	if len(change.Patch) > longestQuote {
		change.Patch, change.TooLong = "", true
	}
	t.change = change
	return change, nil
}

// subject names the design, the diff and the exceptions, so that one review is not paid for twice.
func (t *Turn) subject(change *Change) string {
	var why strings.Builder
	for _, e := range t.Exceptions() {
		why.WriteString(e.Why)
	}
	return text.Digest(t.Design(), why.String(), patchPosition().ReplaceAllString(change.whole, "$1"))
}

// List names each file that somebody wrote, with its number of changed lines.
func (c *Change) List() string {
	var list strings.Builder
	for _, file := range c.Files {
		if !c.generated[file.Path] {
			fmt.Fprintf(&list, "%s (%s)\n", file.Path, text.Count(file.Lines, "line"))
		}
	}
	return cmp.Or(list.String(), pick.If(len(c.Files) == 0, "(no file changed)", "(only generated files changed)"))
}

// Verdict is that of a gate on the head, or nil.
func (t *Turn) Verdict(gate job.Stage) *job.Verdict { return t.Verdicts[gate] }

// Strays says where what was written by hand left the declared files and sizes.
func (t *Turn) Strays() (sentences []string, err error) {
	change, err := t.Change()
	if err != nil {
		return nil, err
	}
	for _, gate := range t.Gates() {
		strays := t.Verdicts[gate].Strays
		strays.Undeclared = slices.DeleteFunc(slices.Clone(strays.Undeclared), func(file string) bool { return change.generated[file] })
		sentences = append(sentences, strays.Describe()...)
	}
	return sentences, nil
}

// StepsToJudge lists the steps that the job is narrowed to.
func (t *Turn) StepsToJudge() string {
	return cmp.Or(listSteps(t.Steps, t.Step.First, t.Step.Last, 400), "(the whole change)")
}

// SentBackFor is what those steps were last sent back for.
func (t *Turn) SentBackFor() []job.Finding {
	if n := len(t.Blocks); n > 0 && t.Blocks[n-1].Step >= t.Step.First {
		return t.Blocks[n-1].Findings
	}
	return nil
}

// MayRun reports whether the role can run more than read-only commands.
func (t *Turn) MayRun() bool { return t.Role.Access != agent.Reads }
