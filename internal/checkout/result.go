package checkout

import (
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/lang"
	"makegood/internal/project"
	"makegood/internal/text"
)

// Result is one run of a project command.
type Result struct {
	Command  project.Command `json:"-"`
	Commit   git.Hash        `json:"-"`
	Cached   bool            `json:"-"`
	Exit     int             `json:"exit"`
	Seconds  float64         `json:"seconds"`
	TimedOut bool            `json:"timed_out,omitempty"`
	Output   string          `json:"output,omitempty"` // the telling lines

	Report     lang.Report `json:"report,omitzero"`       // what a test command said by name
	Repeated   bool        `json:"repeated,omitempty"`    // what failed was run again, and still failed
	Flaky      bool        `json:"flaky,omitempty"`       // something failed, and then passed
	FlakyTests []string    `json:"flaky_tests,omitempty"` // the report has them as passed

	path string // in the cache
}

// Passed reports whether the command succeeded.
func (r Result) Passed() bool { return r.Exit == 0 }

// Named reports whether the command reached a runner that names its tests.
func (r Result) Named() bool { return len(r.Report.Runners) > 0 }

// Failures names the tests that made the command fail, and the files that did not build or load.
func (r Result) Failures() (names []string) {
	if r.Passed() {
		return nil
	}
	for _, test := range r.Report.With(lang.Failed) {
		names = append(names, test.Name)
	}
	return slices.Concat(names, r.Report.Unloaded)
}

// Outcomes gives the report by name.
func (r Result) Outcomes() map[string]lang.Outcome {
	outcomes := make(map[string]lang.Outcome, len(r.Report.Tests))
	for _, test := range r.Report.Tests {
		outcomes[test.Name] = test.Outcome
	}
	return outcomes
}

var (
	notInstalled = text.Pattern(`(?m)\] Error 12[67]$|^\S*python[\d.]*: No module named|^error: no such command|^error: Failed to spawn`)
	killed       = text.Pattern(`(?m)\] (?:Error 1(?:37|43)|Killed|Terminated)\b|^signal: (?:killed|terminated)$|\(signal: 9, SIGKILL`)
)

// LacksTool reports whether the command seems to have failed for want of a program.
func (r Result) LacksTool() bool {
	return r.Exit == 126 || r.Exit == 127 || !r.Passed() && notInstalled().MatchString(r.Output)
}

// Killed reports whether something outside ended the command, as a machine does that is short of memory. That is no failure of a test.
func (r Result) Killed() bool {
	return !r.TimedOut && (r.Exit == 137 || r.Exit == 143 || !r.Passed() && killed().MatchString(r.Output))
}

// Ended reports whether the command came to its own end.
func (r Result) Ended() bool { return !r.TimedOut && !r.Killed() }

// MissingTool is the verdict on a command that lacks a program.
func (r Result) MissingTool() job.Verdict {
	c := r.Command
	return job.Say(job.Blocked, "`%s` (%s) needs a program that is missing: %s", c.Line, c.Source, text.Line(r.Output, 200)).
		Then("install it, or set `%s` or `setup` in makegood.toml", c.Purpose)
}

// WasKilled is the verdict on a command that was killed on every try.
func (r Result) WasKilled() job.Verdict {
	return job.Say(job.Blocked, "`%s` was killed, so it neither passed nor failed", text.Line(r.Command.Line, 200)).
		Then("find what kills it, which is often a lack of memory")
}

// Evidence offers the result for a claim.
func (r Result) Evidence(claim string, holds bool) job.Evidence {
	return job.Evidence{
		Claim: claim, Holds: holds, Commit: r.Commit, Command: r.Command.Line, Source: r.Command.Source,
		Exit: r.Exit, Seconds: r.Seconds, Cached: r.Cached, Flaky: r.Flaky, Output: r.Output,
	}
}

var alarm = text.Pattern(`(?i)\b(fail(ed|ure|s)?|errors?|panic(ked)?|not ok|expected|want|undefined|not found|killed)\b|` +
	`Error\b|^E  |✖|●|\.\w+:\d+`)

// Excerpt cuts a command's output down to its end and, if it failed, the first lines that say why.
func Excerpt(output string, passed bool) string {
	lines := strings.Split(strings.TrimSpace(text.Plain(strings.ToValidUTF8(output, "?"))), "\n")
	alarms, last := 40, 15
	if passed {
		alarms, last = 0, 3
	}
	var kept []string
	for i, line := range lines {
		if i >= len(lines)-last || len(lines) <= alarms || len(kept) < alarms && alarm().MatchString(line) {
			kept = append(kept, text.Clip(line, 300))
		} else if i == len(lines)-last-1 && !passed {
			kept = append(kept, "…")
		}
	}
	return strings.Join(kept, "\n")
}
