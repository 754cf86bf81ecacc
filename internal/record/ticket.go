package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Add puts a ticket's next phase in the run that is going. Without jobs it notes that there is none.
func (r *Run) Add(jobs []*job.Job) error {
	entries, err := r.Entries()
	for _, j := range jobs {
		if slices.Contains(r.Slugs, j.Slug) {
			phase := j.Slug
			for n := 2; slices.Contains(r.Slugs, j.Slug); n++ {
				j.Slug = fmt.Sprint(phase, "-", n)
			}
		}
		err = cmp.Or(err, r.enrol(j, true))
	}
	if err == nil {
		err = r.save()
	}
	for _, e := range entries {
		if e.follows() && err == nil {
			if e.Ticket.Follow = false; len(jobs) > 0 {
				e.Next = nil
			}
			err = r.write(e)
		}
	}
	return err
}

func (e *Entry) follows() bool { return e.Ticket != nil && e.Ticket.Follow }

// Unfinished lists the jobs that are not done, each with the verdict that stopped it.
func (r *Run) Unfinished() (jobs []*job.Job, err error) {
	entries, err := r.Entries()
	for _, e := range entries {
		if e.Status == Done {
			continue
		}
		j, err := r.Job(e)
		if err != nil {
			return nil, err
		}
		halt := r.noVerdict(e)
		if e.Halted() {
			halt = r.HaltVerdict(e)
		}
		j.Verdicts, j.Recorded = nil, nil
		j.Add(cmp.Or(e.Stage, job.Claim), halt)
		jobs = append(jobs, j)
	}
	return jobs, err
}

func (r *Run) foldTicket(e *Entry, j *job.Job, stage job.Stage, verdict *job.Verdict) error {
	switch {
	case stage == job.Claim && verdict.Status == job.Pass:
		return r.foldOpen(e, j, verdict)
	case verdict.Status.OK(): // a ticket has no flip of its own; this is the commit that it handed on
		e.Status, e.Stage, e.Flip, e.PullRequest = Done, "", cmp.Or(e.Head, e.Integration.Commit), j.PullRequest
		e.Ticket.Follow = e.Ticket.Follow && stage == job.Post
		e.Next = []string{cmp.Or(verdict.Next, r.Command(fmt.Sprint("implement ISSUE=", e.Ticket.Issue)))}
	}
	return nil
}

// On a pull request, what the gates found is posted rather than reworked.
func oweFailures(j *job.Job) {
	j.OpenFindings, j.LastReview = append(j.OpenFindings, j.Halting()...), j.Verdicts[job.Review]
	for _, stage := range j.Stages() {
		if j.Verdicts[stage].Status == job.Fail {
			delete(j.Verdicts, stage)
		}
	}
}

// Labels may have changed while a run was stopped, so its claims are confirmed again.
func (r *Run) dropClaims() (err error) {
	for _, slug := range r.Slugs {
		err = errors.Join(err, os.RemoveAll(r.Path(slug, string(job.Claim)+".json")))
	}
	return err
}

// While tickets are worked, this link keeps the place of another recipe's unfinished run.
func setAside(repo git.Repo) string { return filepath.Join(repo.Dir, Folder, "set-aside") }

// A tick never refuses to start, and must not cost the user a run that they mean to resume.
func (r *Run) setAsideUnfinished() error {
	if r.Recipe != job.TicketRecipe {
		return os.RemoveAll(setAside(r.Repo))
	}
	if last, unreadable := Latest(r.Repo); unreadable == nil && last.Recipe != job.TicketRecipe && last.State != Finished {
		return errors.Join(os.RemoveAll(setAside(r.Repo)), os.Symlink(last.Name(), setAside(r.Repo)))
	}
	return nil
}

func (r *Run) restoreUnfinished() error {
	if r.Recipe != job.TicketRecipe || !disk.Exists(setAside(r.Repo)) {
		return nil
	}
	return os.Rename(setAside(r.Repo), filepath.Join(r.Repo.Dir, Folder, "latest"))
}
