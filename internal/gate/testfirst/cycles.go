package testfirst

import (
	"slices"
	"strings"

	"makegood/internal/git"
	"makegood/internal/job"
	"makegood/internal/text"
)

// cycle is a red commit and what follows it up to the next. What comes before
// the first red commit is a cycle with none.
type cycle struct {
	red     *git.Commit
	commits []git.Commit
	waivers []job.Exception
}

func (c cycle) last() git.Commit { return c.commits[len(c.commits)-1] }

// lastChange is the commit that gave the cycle its last tree. A flip that was undone for a revision comes after it.
func (c cycle) lastChange() git.Commit {
	return c.commits[slices.IndexFunc(c.commits, func(commit git.Commit) bool { return commit.Tree == c.last().Tree })]
}

// start is the commit whose tests the cycle must keep: its red one, or else what it was made on.
func (c cycle) start() []git.Hash {
	if c.red != nil {
		return []git.Hash{c.red.Commit}
	}
	return c.commits[0].Parents
}

// mustProve reports whether the claims about a red commit apply.
func (c cycle) mustProve() bool { return c.red != nil && len(c.waivers) == 0 }

func (c cycle) declares(kind job.ExceptionKind) bool {
	return slices.ContainsFunc(c.waivers, func(waiver job.Exception) bool { return waiver.Kind == kind })
}

// waiveAll gives every cycle a waiver from outside the commits: a trailer, or else a reason to skip.
func waiveAll(cycles []cycle, words string) {
	if strings.TrimSpace(words) == "" {
		return
	}
	for i, c := range cycles {
		last := c.last().Revision
		waivers := job.Declared(git.Commit{Revision: last, Message: words}, nil)
		if len(waivers) == 0 {
			waivers = []job.Exception{{Kind: job.TestSkipped, Commit: last.Commit, Why: text.Line(words, 500)}}
		}
		for _, waiver := range waivers {
			waiver.Why += " (--waive)"
			cycles[i].waivers = append(cycles[i].waivers, waiver)
		}
	}
}

var (
	redSubject = text.Pattern(`(?i)^test ?\(failing\)!?:`)
	namedRed   = text.Pattern(`^[0-9a-f]{7,64}\b`)
)

func cyclesOf(commits []git.Commit, spoken []job.Waiver, anyOrder bool) []cycle {
	var cycles []cycle
	for i, commit := range commits {
		if red := redSubject().MatchString(commit.Subject()) && !anyOrder; red {
			cycles = append(cycles, cycle{red: &commits[i]})
		} else if i == 0 {
			cycles = append(cycles, cycle{})
		}
		current := &cycles[len(cycles)-1]
		current.commits = append(current.commits, commit)
		for _, waiver := range job.Declared(commit, spoken) {
			target := current
			// A rework comes after every cycle, so it names the red commit that it speaks of.
			named := namedRed().FindString(waiver.Why)
			for k, earlier := range cycles {
				if named != "" && earlier.red != nil && strings.HasPrefix(string(earlier.red.Commit), named) {
					target = &cycles[k]
				}
			}
			target.waivers = append(target.waivers, waiver)
		}
	}
	return cycles
}
