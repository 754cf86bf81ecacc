// Package queue turns the documents of the integration branch into jobs in build order.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"makegood/internal/branch"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// Request is what the user asked to build.
type Request struct {
	Paths   []string // none means every draft
	Mode    job.Mode
	Pace    job.Pace
	Rebuild bool
	Chain   string // only the chain that holds the document with this slug
}

// Entry is one document and what the queue makes of it.
type Entry struct {
	doc.Document
	Queued bool
	Built  *branch.Flip // on an unmerged branch
	Stale  *branch.Flip // a build of an earlier text, which the job goes on from
	Why    string       // it is left out, or needs a remark

	blob   git.Hash
	raw    []byte
	err    error
	link   bool
	tip    git.Ref // what a later job builds on
	outrun bool    // its branch has gained other work since
}

// Queue is every document, by number.
type Queue struct {
	branch.Integration
	Request
	Entries []*Entry
}

// Read looks at every document on the integration branch, and any that the request names.
func Read(ctx context.Context, integration branch.Integration, request Request) (*Queue, error) {
	q := &Queue{Integration: integration, Request: request}
	if err := q.readFolder(ctx); err != nil {
		return nil, err
	}
	for _, typed := range request.Paths {
		if err := q.ask(ctx, typed); err != nil {
			return nil, err
		}
	}
	if err := q.findBuilt(ctx); err != nil {
		return nil, err
	}
	var unreadable []error
	for _, e := range q.Entries {
		if err := q.decide(e); err != nil {
			unreadable = append(unreadable, err)
		}
	}
	return q, errors.Join(unreadable...)
}

func (q *Queue) readFolder(ctx context.Context) error {
	tree, err := q.Repo.Tree(ctx, q.Commit, doc.Folder)
	if err != nil {
		return err
	}
	var blobs []string
	for _, file := range slices.Sorted(maps.Keys(tree)) {
		if path.Dir(file) == doc.Folder && strings.EqualFold(path.Ext(file), ".md") {
			e := &Entry{Path: file, link: !tree[file].IsRegular()}
			q.Entries, blobs = append(q.Entries, e), append(blobs, string(tree[file].Blob))
		}
	}
	objects, err := q.Repo.Objects(ctx, blobs...)
	var readers errgroup.Group
	readers.SetLimit(8)
	for i, object := range objects {
		readers.Go(func() error {
			q.Entries[i].peek(object)
			return nil
		})
	}
	err = errors.Join(err, readers.Wait())
	// Without a number or a status it is some other page, such as a README or a ledger.
	q.Entries = slices.DeleteFunc(q.Entries, func(e *Entry) bool { return e.err != nil && doc.Number(e.Slug) == "" })
	return err
}

func (e *Entry) peek(file git.Object) {
	name := e.Path
	e.blob, e.raw = file.Hash, file.Data
	e.Document, e.err = doc.Peek(name, file.Data)
	e.Path, e.Slug = name, doc.Slug(name)
	if e.link {
		e.err = fault.Input("commit the document itself there", "%s is a link", name)
	}
}

// ask queues a document that the user named, wherever it is.
func (q *Queue) ask(ctx context.Context, typed string) error {
	file := q.Repo.Relative(typed)
	if !filepath.IsLocal(file) {
		return fault.Input("move it into "+doc.Folder, "%s is outside the repository %s", typed, q.Repo.Dir)
	}
	if info, err := os.Stat(typed); err == nil && info.IsDir() {
		return fault.Input("name one document, or none to build the whole queue", "%s is a folder", typed)
	}
	at := slices.IndexFunc(q.Entries, func(e *Entry) bool { return e.Path == file })
	theirs, missing := os.ReadFile(typed)
	if at < 0 {
		committed, err := q.Repo.File(ctx, q.Commit, file)
		if err != nil {
			return err
		}
		e := &Entry{Path: file}
		if committed.Hash == "" {
			if missing != nil {
				return q.mistyped(typed, file)
			}
			committed.Data, e.Why = theirs, "it is not on "+q.Name()+", so the build will bring it along"
		}
		e.peek(committed)
		q.Entries, at = append(q.Entries, e), len(q.Entries)
	}
	e := q.Entries[at]
	e.Queued = true
	if missing == nil && text.Decode(theirs) != text.Decode(e.raw) {
		e.Why = copyDiffers(q.Integration)
	}
	return nil
}

func copyDiffers(on branch.Integration) string {
	return "your copy differs from the one on " + on.Name() + ", which is the one that is built"
}

func (q *Queue) mistyped(typed, file string) error {
	var known []string
	for _, e := range q.Entries {
		known = append(known, e.Path)
	}
	advice := "design documents go in " + doc.Folder + "/NNNN-name.md"
	if len(known) > 0 {
		advice = "did you mean " + text.Nearest(file, known) + "? implement-queue lists them all"
	}
	return fault.Input(advice, "%s: no such document, here or on %s", typed, q.Name())
}

var template = text.Pattern(`(?i)^(?:0+[_-])?(?:tdd[_-])?template$`)

// decide says whether a document is queued, and reads it in full if anything will build it or build on it.
func (q *Queue) decide(e *Entry) (err error) {
	named := e.Queued
	wanted := named || len(q.Paths) == 0
	switch {
	case !named && template().MatchString(e.Slug):
		e.Built, e.Why = nil, "it is a template"
	case !named && doc.Number(e.Slug) == "" && e.Status.Buildable():
		e.Built, e.Why = nil, "its name starts with no number; rename it, or name it with TDD="
	case e.err != nil && wanted && (named || !e.link):
		return e.err
	case e.err != nil:
		e.Why = e.err.Error()
	case named && e.Status.Finished() && !q.Rebuild:
		e.Queued, e.Why = false, fmt.Sprintf("it is already %s on %s; REBUILD=1 builds it again", e.Status, q.Name())
		if e.Status != doc.Implemented {
			return fault.Input("build the document that replaced it, or add REBUILD=1", "%s is %s", e.Path, e.Status)
		}
	case !named && !e.Status.Buildable():
		e.Why = "its status is " + string(e.Status)
	case e.Built != nil && (!q.Rebuild || !wanted):
		e.Queued, e.Why = false, "it is already built on "+e.Built.Branch+", which awaits a merge; REBUILD=1 builds it again"
		if e.outrun {
			e.Why += ". Its proof covers the branch only up to " + e.Built.Commit.Short() + "; implement-revise judges the rest"
		}
	case !wanted:
		e.Why = "it was not asked for"
	default:
		e.Queued, e.Built = true, nil
	}
	if e.Queued || e.Built != nil {
		e.Document, err = doc.Parse(e.Path, e.raw)
	}
	return err
}

// Remarks is what a run should say about the documents that the user may expect it to build.
func (q *Queue) Remarks() (remarks []string) {
	for _, e := range q.Entries {
		named := slices.ContainsFunc(q.Paths, func(typed string) bool { return q.Repo.Relative(typed) == e.Path })
		if e.Why != "" && (named || len(q.Paths) == 0 && e.Built != nil) {
			remarks = append(remarks, e.Slug+": "+e.Why)
		}
		if !e.Queued {
			continue
		}
		if q.revises(e) {
			remarks = append(remarks, e.Slug+": it has changed, so its build on "+e.Stale.Branch+" is revised; REBUILD=1 starts over")
		}
		if problems, _ := doc.Lint(e.Path, e.raw, q.Queue, doc.HasPRD(q.Repo.Dir)); len(problems) > 0 { // it has been read before
			found := text.Count(len(problems), "problem") + ", such as: " + problems[0].Message
			remarks = append(remarks, e.Slug+": it will be built, but `tdd-queue lint` finds "+found)
		}
	}
	if len(remarks) == 0 && !slices.ContainsFunc(q.Entries, func(e *Entry) bool { return e.Queued }) {
		remarks = append(remarks, fmt.Sprintf("nothing to build: no document in %s on %s (%s) is draft or ready; "+
			"push yours there, or name it with TDD=path", doc.Folder, q.Name(), q.Commit.Short()))
	}
	return remarks
}

func (q *Queue) revises(e *Entry) bool { return e.Stale != nil && !q.Rebuild && !q.Mode.SharesBranch() }

func (q *Queue) job(e *Entry) *job.Job {
	j := &job.Job{Document: e.Document, Repo: q.Repo, Integration: q.Ref, Tracked: e.blob != ""}
	j.Mode, j.Pace = cmp.Or(q.Mode, job.Sequential), cmp.Or(q.Pace, job.Lockstep)
	j.FillTraits()
	return j
}
