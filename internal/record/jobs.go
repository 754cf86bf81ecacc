package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"makegood/internal/disk"
	"makegood/internal/doc"
	"makegood/internal/fault"
	"makegood/internal/job"
)

// Job is the entry as a job, without its document's content or its verdicts.
func (e *Entry) Job() *job.Job {
	document := doc.Document{Slug: e.Slug, Path: e.Path, Title: e.Title}
	return &job.Job{Document: document, Place: e.Place, Progress: e.Progress, Attempt: e.Attempt}
}

func (r *Run) documentPath(slug string) string { return r.Path(slug, "document.json") }

// GatesDir is the folder of the gates' verdicts on the job's current head.
func (r *Run) GatesDir(e *Entry) string { return r.Path(e.Slug, e.rangeName()) }

// Job is the entry as a whole job, with every verdict on its current head.
func (r *Run) Job(e *Entry) (*job.Job, error) {
	j := e.Job()
	if err := disk.ReadJSON(r.documentPath(e.Slug), &j.Document); err != nil {
		return nil, fault.New("put the file back, or start again with FRESH=1", "%w", err)
	}
	files, _ := os.ReadDir(r.GatesDir(e)) // none until a gate has judged it
	for _, file := range files {
		stage, isVerdict := strings.CutSuffix(file.Name(), ".json")
		if !isVerdict || stage[0] == '.' {
			continue
		}
		if info, err := file.Info(); err == nil && info.Size() == 0 { // a power cut; resuming removes it
			continue
		}
		var verdict job.Verdict
		if err := disk.ReadJSON(filepath.Join(r.GatesDir(e), file.Name()), &verdict); err != nil {
			return nil, fault.New("delete that file and resume; the gate will run again", "%w", err)
		}
		j.Add(job.Stage(stage), verdict)
	}
	j.Recorded = j.Stages()
	// Make creates this mark once every gate of the checkpoint has a verdict on the range.
	if disk.Exists(filepath.Join(r.GatesDir(e), "judged"+string(e.Checkpoint))) && j.Outcome().OK() {
		j.Judged = e.rangeName()
	}
	return j, nil
}

// Jobs is every job of the run.
func (r *Run) Jobs() (jobs []*job.Job, err error) {
	entries, err := r.Entries()
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		j, err := r.Job(e)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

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
		halt := r.NoVerdict(e)
		if e.Halted() {
			halt = r.HaltVerdict(e)
		}
		j.OpenFindings = append(j.Halting(), j.OpenFindings...)
		j.Verdicts, j.Recorded = nil, nil
		j.Add(e.StageName(), halt)
		jobs = append(jobs, j)
	}
	return jobs, err
}

// Enrol gives a job its place in the run. The run must be saved afterwards.
func (r *Run) Enrol(j *job.Job) error {
	r.Slugs = append(r.Slugs, j.Slug)
	r.Total = len(r.Slugs)
	e := &Entry{
		Schema: Schema, Slug: j.Slug, Path: j.Path, Title: j.Title, Position: r.Total, Steps: len(j.Steps),
		Status: Pending, Place: j.Place, Progress: j.Progress,
	}
	return errors.Join(disk.WriteJSON(r.documentPath(j.Slug), j.Document), r.Write(e))
}
