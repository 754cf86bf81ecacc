package config

// Runs says how a run goes, and whom it tells.
type Runs struct {
	// How documents share branches. MODE= overrides it.
	Mode string `toml:"mode" default:"sequential" oneof:"sequential,combined,parallel"`
	// Whether builders wait for their judges. PACE= overrides it.
	Pace string `toml:"pace" default:"lockstep" oneof:"lockstep,ahead"`
	// A command that gets a run's status as JSON on stdin, when the run ends or asks a question.
	Notify string `toml:"notify"`
	// Days after which implement-clean removes the record of a run that nothing needs any more.
	KeepLogs int `toml:"keep-logs" default:"30"`
}
