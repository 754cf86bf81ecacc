package role

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"makegood/internal/config"
	"makegood/internal/doc"
	"makegood/internal/job"
	"makegood/internal/reply"
	"makegood/internal/text"
)

// Bounds are the sizes that lint allows a document.
func (t *Turn) Bounds() config.Queue { return t.checkouts.Queue }

// HasPRD reports whether the project has written its requirements down.
func (t *Turn) HasPRD() bool { return doc.HasPRD(t.Repo.Dir) }

// readDraft leaves the document in the user's checkout. What lint still finds after a correction is theirs to mend.
func readDraft(t *Turn) (job.Verdict, error) {
	const name = "the draft"
	written := []byte(reply.Document(t.agent.Secrets.HideText(t.said)))
	d, err := doc.Parse(name, written)
	if err == nil && !d.Status.Buildable() {
		err = errors.New("its status is not draft")
	}
	if err != nil {
		return job.Verdict{}, t.restate(err)
	}
	problems, err := doc.Lint(name, written, t.Bounds(), t.HasPRD())
	var complaints []string
	for _, problem := range problems {
		complaints = append(complaints, problem.Message)
	}
	if len(complaints) > 0 && t.rejected == 0 {
		t.rejected++
		return job.Verdict{}, &Correction{Message: "Mend these, and reply with the whole document again:\n" + strings.Join(complaints, "\n")}
	}
	file, unwritten := t.writeDraft(d.Title, written)
	file = t.Repo.AsTyped(file)
	verdict := job.Say(job.Pass, "wrote %s, with %s", file, text.Count(len(d.Steps), "step"))
	verdict.Notes = complaints
	return verdict.Then("read it, settle its open questions, and build it: %s implement TDD=%s", t.typed, file), cmp.Or(unwritten, err)
}

func (t *Turn) writeDraft(title string, written []byte) (string, error) {
	committed, err := t.Repo.Tree(t.ctx, t.Head, doc.Folder)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(t.Repo.Dir, doc.Folder)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	present, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	taken := slices.Collect(maps.Keys(committed))
	for _, entry := range present {
		taken = append(taken, entry.Name())
	}
	file := path.Join(doc.Folder, fmt.Sprintf("%s-%s.md", doc.NextNumber(taken), doc.ShortName(title)))
	return file, os.WriteFile(filepath.Join(t.Repo.Dir, file), written, 0o644)
}
