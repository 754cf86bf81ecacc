// Package record keeps the run record: what each job has done, why it halted
// and what comes next. It runs no stage; make does.
package record

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"makegood/internal/disk"
	"makegood/internal/fault"
	"makegood/internal/git"
	"makegood/internal/job"
)

// Schema is the version of the record's format.
const Schema = 1

// State is how a run stands.
type State string

// The states. Interrupted is never stored: it is a run that is running on disk and has no process.
const (
	Running     State = "running"
	Finished    State = "done"
	RunPaused   State = "paused"
	RunBlocked  State = "blocked"
	RunFailed   State = "failed"
	Interrupted State = "interrupted"
)

// Run is run.json.
type Run struct {
	Schema      int      `json:"schema"`
	Dir         string   `json:"logdir"`
	State       State    `json:"state"`
	StartedAt   int64    `json:"started_at"`
	UpdatedAt   int64    `json:"updated_at"`
	Repo        git.Repo `json:"repo"`
	Integration string   `json:"integration_branch"`
	job.Making
	Mode  job.Mode `json:"mode"`
	Pace  job.Pace `json:"pace"`
	Make  string   `json:"make"` // how the user calls make, for advice
	Slugs []string `json:"slugs"`
	Tally
	Notify    string   `json:"notify,omitempty"`
	Config    Snapshot `json:"config"`
	Watched   Watched  `json:"watched"`
	Resumable bool     `json:"resumable,omitempty"` // it is unfinished, and no later run has taken its place
	Warnings  []string `json:"warnings,omitempty"`
}

// Tally counts jobs by how they ended.
type Tally struct {
	Total     int `json:"total"`
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	Blocked   int `json:"blocked"`
	Paused    int `json:"paused"`
}

// Watched is what agents and project commands share with the user, and should leave alone.
type Watched struct {
	Branch git.Hash          `json:"integration_commit"`
	Config map[string]string `json:"git_config"` // digests, since a URL may hold a token
}

// Snapshot is the settings that explain a halt.
type Snapshot struct {
	Rework struct {
		Model       string  `json:"model"`
		Max         int     `json:"max"`
		ScopeFloor  int     `json:"scope_floor"`
		ScopeFactor int     `json:"scope_factor"`
		Tolerance   float64 `json:"diff_tolerance"`
	} `json:"rework_config"`
	ReReview struct {
		Max int `json:"max"`
	} `json:"re_review_config"`
	GateTimeout    int     `json:"gate_timeout"`
	SpendCap       float64 `json:"spend_cap"`
	MinOccurrences int     `json:"learning_min_occurrences"`
}

// Open reads the run in dir.
func Open(dir string) (*Run, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fault.Input("name a folder in "+Folder, "%w", err)
	}
	run := &Run{Dir: dir}
	if err := read(run.statePath("run"), run, &run.Schema); err != nil {
		return nil, err
	}
	run.Dir = dir
	run.FillTraits()
	return run, nil
}

// A job or a run that the record can no longer describe is better stopped than guessed at.
func read[T any](path string, into *T, schema *int) error {
	switch err := disk.ReadJSON(path, into); {
	case *schema > Schema:
		return fault.Input("upgrade makegood", "%s has format %d, and this version reads up to %d", path, *schema, Schema)
	case err != nil:
		return fault.New("put the file back, or start again with FRESH=1, which keeps the branches and skips what is built", "%w", err)
	case *schema < 1:
		return fault.New("put the file back, or start again with FRESH=1", "%s is damaged: it has no format version", path)
	}
	return nil
}

// Name is the run's own name, a time stamp.
func (r *Run) Name() string { return filepath.Base(r.Dir) }

// Path is a file in the run's folder.
func (r *Run) Path(parts ...string) string {
	return filepath.Join(append([]string{r.Dir}, parts...)...)
}

func (r *Run) statePath(name string) string { return r.Path("state.d", name+".json") }

// Save writes run.json.
func (r *Run) Save() error {
	r.UpdatedAt = time.Now().Unix()
	return disk.WriteJSON(r.statePath("run"), r)
}

// Command is what the user types for one of our targets, such as "implement RESUME=1".
func (r *Run) Command(words string) string { return r.Make + " " + words }

// GoOn is Command for the words that go on with this run. It names the run if there are others to go on with.
func (r *Run) GoOn(words string) string {
	if slices.ContainsFunc(Resumable(r.Repo), func(other *Run) bool { return other.Name() != r.Name() }) {
		words += " RUN=" + r.Name()
	}
	return r.Command(words)
}

// Entry reads one job's record.
func (r *Run) Entry(slug string) (*Entry, error) {
	if !slices.Contains(r.Slugs, slug) {
		return nil, fault.Input("the run's jobs are "+strings.Join(r.Slugs, ", "), "the run has no job %q", slug)
	}
	e := &Entry{}
	err := read(r.statePath(slug), e, &e.Schema)
	e.Run, e.Repo = r.Dir, r.Repo
	e.FillTraits()
	return e, err
}

// Entries reads every job's record, in queue order.
func (r *Run) Entries() ([]*Entry, error) {
	entries := make([]*Entry, len(r.Slugs))
	for i, slug := range r.Slugs {
		var err error
		if entries[i], err = r.Entry(slug); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// Write replaces one job's record.
func (r *Run) Write(e *Entry) error {
	e.UpdatedAt = time.Now().Unix()
	return disk.WriteJSON(r.statePath(e.Slug), e)
}

// Update changes one job's record. Stages of one job can end at the same moment, so it takes a lock.
func (r *Run) Update(ctx context.Context, slug string, change func(*Entry) error) (*Entry, error) {
	lock, err := disk.Lock(ctx, r.Path(slug, ".lock"))
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	e, err := r.Entry(slug)
	if err != nil {
		return nil, err
	}
	before, _ := disk.JSON(e) // it has just been read from JSON
	if err := change(e); err != nil {
		return nil, err
	}
	if after, _ := disk.JSON(e); bytes.Equal(before, after) { // waiting for the disk is most of what a stage costs us
		return e, nil
	}
	return e, r.Write(e)
}

// Outcome is the exit status that a state gives `make implement`.
func (s State) Outcome() job.Status {
	return cmp.Or(map[State]job.Status{Finished: job.Pass, RunFailed: job.Fail, RunPaused: job.Paused}[s], job.Blocked)
}
