// Package learnings finds the classes of fault that recur in a run, keeps those
// that the user accepts, and brings them to later jobs on the same files.
package learnings

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"makegood/internal/disk"
	"makegood/internal/job"
	"makegood/internal/record"
	"makegood/internal/reply"
)

// A run's candidates wait in the first file, which becomes the second once the user has seen them.
const (
	waitingFile  = "candidate-learnings.json"
	reviewedFile = "candidate-learnings.reviewed.json"
)

// Candidate is a class of finding that recurred.
type Candidate struct {
	Class         string          `json:"class"`
	TDDs          []string        `json:"distinct_tdds"`
	Steps         int             `json:"distinct_steps"`
	SeverityRange [2]job.Severity `json:"severity_range"`
	Structural    bool            `json:"was_structural"`
	Reworked      bool            `json:"triggered_rework"`
	Hints         Hints           `json:"subject_area_hints"`
	Summary       string          `json:"summary"`
	Evidence      string          `json:"evidence"`
	Occurrences   []Occurrence    `json:"occurrences"`
}

// Hints say where a class was seen.
type Hints struct {
	Files []string `json:"files"`
	Tags  []string `json:"tags"`
}

// Occurrence is one finding of a class.
type Occurrence struct {
	Slug     string       `json:"slug"`
	Pass     string       `json:"pass_id"`
	Severity job.Severity `json:"severity"`
	Region   string       `json:"region"`
}

// Mine writes the run's candidates, if it has any. A paused run is mined when it ends.
func Mine(run *record.Run) ([]Candidate, error) {
	entries, err := run.Entries()
	if err != nil || slices.ContainsFunc(entries, func(e *record.Entry) bool { return e.Status == record.Paused }) {
		return nil, err
	}
	seen, err := readCandidates(run.Path(reviewedFile))
	if err != nil {
		return nil, err
	}
	all, err := classes(run, entries)
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(all, func(c Candidate) bool {
		reviewed := slices.ContainsFunc(seen, func(old Candidate) bool { return old.Class == c.Class && old.Steps == c.Steps })
		return reviewed || c.Steps < run.Config.MinOccurrences
	})
	if len(candidates) == 0 {
		return nil, nil
	}
	return candidates, disk.WriteJSON(run.Path(waitingFile), candidates)
}

func classes(run *record.Run, entries []*record.Entry) (all []Candidate, err error) {
	byClass := map[string]*Candidate{}
	for _, e := range entries {
		j, err := run.Job(e)
		if err != nil {
			return nil, err
		}
		for _, f := range e.Findings {
			if f.Severity == job.Nit {
				continue
			}
			for _, tag := range f.Tags {
				if byClass[tag] == nil {
					byClass[tag] = newCandidate(tag, f)
				}
				byClass[tag].add(e.Slug, j.Touched, f)
			}
		}
	}
	for _, class := range slices.Sorted(maps.Keys(byClass)) {
		all = append(all, *byClass[class])
	}
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Steps, a.Steps) })
	return all, nil
}

func newCandidate(class string, first record.Logged) *Candidate {
	return &Candidate{
		Class:         class,
		SeverityRange: [2]job.Severity{first.Severity, first.Severity},
		Summary:       first.Summary,
		Evidence:      first.Evidence,
		Hints:         Hints{Files: []string{}},
	}
}

// A finding that cites no file is taken to be about those of its document.
func (c *Candidate) add(slug string, files []string, f record.Logged) {
	if cited := reply.FileOf(f.Region); cited != "" {
		files = []string{cited}
	}
	if !slices.ContainsFunc(c.Occurrences, func(o Occurrence) bool { return o.Slug == slug && o.Pass == f.Pass }) {
		c.Steps++
	}
	c.Occurrences = append(c.Occurrences, Occurrence{slug, f.Pass, f.Severity, f.Region})
	c.TDDs = union(c.TDDs, slug)
	c.Hints.Files = union(c.Hints.Files, files...)
	c.Hints.Tags = union(c.Hints.Tags, f.Tags...)
	c.Structural = c.Structural || f.Structural != ""
	c.Reworked = c.Reworked || f.AddressedBy != ""
	if f.Severity.Rank() > c.SeverityRange[1].Rank() {
		c.Summary, c.Evidence = f.Summary, f.Evidence
	}
	c.SeverityRange = widen(c.SeverityRange, f.Severity)
}

func widen(span [2]job.Severity, by ...job.Severity) [2]job.Severity {
	all := append(slices.DeleteFunc(span[:], func(s job.Severity) bool { return s.Rank() < 0 }), by...)
	byRank := func(a, b job.Severity) int { return a.Rank() - b.Rank() }
	return [2]job.Severity{slices.MinFunc(all, byRank), slices.MaxFunc(all, byRank)}
}

func union(set []string, more ...string) []string {
	for _, item := range more {
		if item != "" && !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// Waiting returns the run's candidates that the user has not reviewed.
func Waiting(run *record.Run) ([]Candidate, error) { return readCandidates(run.Path(waitingFile)) }

func readCandidates(path string) (candidates []Candidate, err error) {
	if err = disk.ReadJSON(path, &candidates); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return candidates, err
}
