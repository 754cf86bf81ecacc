package config

// Mutants bounds the planting of faults.
type Mutants struct {
	// Plant faults in the changed lines, to see whether the tests catch them.
	PlantFaults bool `toml:"mutants" default:"true"`
	// Seconds for planting faults; 0 for one run of the suite or a minute, whichever is more.
	MutantsTime Seconds `toml:"mutants-time"`
	// Megabytes at which tests that run on a planted fault are ended.
	MutantsMemory int `toml:"mutants-memory" default:"4096" min:"1"`
}
