package job

import "fmt"

// Faults is what came of planting faults in a change. Only the gates that plant them fill it.
type Faults struct {
	Planted  int `json:"planted,omitempty"`  // those that the tests were seen to catch or to miss
	Caught   int `json:"caught,omitempty"`   // of those
	Unjudged int `json:"unjudged,omitempty"` // others, with which the code did not build or the tests did not start
	Runaways int `json:"runaways,omitempty"` // others, with which the tests had to be ended
	Untried  int `json:"untried,omitempty"`  // others, for which there was no time
	Runs     int `json:"runs,omitempty"`     // of tests, on code with a fault

	Survivors []Spot `json:"survivors,omitempty"`
	Suspects  []Spot `json:"suspects,omitempty"`
}

// MostSpots is how many survivors, and how many suspects, a verdict lists.
const MostSpots = 100

// Spot is a line of the head that the tests may not hold.
type Spot struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	What string `json:"what"`
	Diff string `json:"diff,omitempty"`
}

// Place is the spot as editors and compilers write it.
func (s Spot) Place() string { return fmt.Sprintf("%s:%d", s.Path, s.Line) }

// Spots lists the survivors, and then the suspects.
func (f Faults) Spots() []Spot {
	return append(f.Survivors[:len(f.Survivors):len(f.Survivors)], f.Suspects...)
}
