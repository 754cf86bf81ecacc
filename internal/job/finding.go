package job

import "slices"

// Finding is one fault that a reviewer or a gate names.
type Finding struct {
	Severity   Severity `json:"severity"`
	Structural string   `json:"structural_reason,omitempty"` // why only a change of design can fix it
	Region     string   `json:"region,omitempty"`
	Lines      int      `json:"region_lines,omitempty"`
	Tags       []string `json:"pattern_tags,omitempty"`
	Summary    string   `json:"summary"`
	Evidence   string   `json:"evidence,omitempty"`
	Source     Stage    `json:"source,omitempty"`
}

// SameAs reports whether two findings say the same about the same place.
func (f Finding) SameAs(other Finding) bool {
	return f.Summary == other.Summary && f.Region == other.Region
}

// Severity says how much a finding matters.
type Severity string

// The severities. Any other word counts as Major.
const (
	Nit     Severity = "nit"
	Minor   Severity = "minor"
	Major   Severity = "major"
	Blocker Severity = "blocker"
)

// Rank orders severities from Nit, 0, up; it is -1 for an unknown word.
func (s Severity) Rank() int { return slices.Index([]Severity{Nit, Minor, Major, Blocker}, s) }

// Halts reports whether the finding must be fixed before the flip.
func (s Severity) Halts() bool { return s != Nit && s != Minor }

// Coverage says how one requirement is tested.
type Coverage struct {
	Requirement string         `json:"requirement"`
	Status      CoverageStatus `json:"status"`
	Evidence    string         `json:"evidence"`
}

// CoverageStatus is a word of the coverage map.
type CoverageStatus string

// The words of the coverage map.
const (
	Pinned    CoverageStatus = "pinned"
	Proposed  CoverageStatus = "proposed"
	NoSurface CoverageStatus = "justified-no-surface"
	TaskBuilt CoverageStatus = "built" // of a plan's task
	Gap       CoverageStatus = "unverified-gap"
)
