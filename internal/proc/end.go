package proc

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// entry is one process.
type entry struct {
	pid, parent, group, session int
	name                        string
	zombie                      bool
}

// End ends pid and its descendants, whatever groups and sessions they moved to.
func End(pid int) { end(map[int]bool{pid: true}, 0) }

// EndSession ends what is left of a session whose leader has died. While any of it is left, no new process gets that number.
func EndSession(session int) {
	reused := slices.ContainsFunc(table(), func(p entry) bool { return p.pid == session && !p.zombie })
	if !reused {
		end(map[int]bool{}, session)
	}
}

// Sweep ends every descendant of this process and, unless it is 0, every member of the session.
func Sweep(session int) {
	if mayHaveDescendants() {
		end(map[int]bool{os.Getpid(): true}, session)
	}
}

// freeze stops the whole family. It waits for any start of ours: a child that is stopped
// between its fork and its exec holds up the thread that forked it, and with that the Go runtime.
func freeze(known map[int]bool, session int) map[int]entry {
	children.Lock()
	defer children.Unlock()
	frozen := map[int]entry{}
	for growing := true; growing; {
		growing = false
		for _, p := range family(known, session) {
			if _, done := frozen[p.pid]; !done {
				frozen[p.pid], growing = p, true
				_ = syscall.Kill(p.pid, syscall.SIGSTOP)
			}
		}
	}
	return frozen
}

func end(known map[int]bool, session int) {
	// All are frozen before any is signalled. Otherwise a gate could see its
	// tests die and record that as a result.
	frozen := freeze(known, session)
	near := func(p entry) bool { return p.group == syscall.Getpgrp() || p.group == session }
	for _, p := range frozen {
		switch {
		case p.name == "git" || strings.HasPrefix(p.name, "git-"): // given the grace period, they leave nothing locked or half updated
		case isMake(p.name) && near(p): // given time, it would delete the verdict that a recipe has just written
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		default:
			_ = syscall.Kill(p.pid, syscall.SIGTERM)
		}
	}
	// Agents and tests, which have groups of their own, wake last: their watchers must hear of the end before they see it.
	for start := time.Now(); len(frozen) > 0 && time.Since(start) < 2*grace; time.Sleep(5 * time.Millisecond) {
		left := family(known, session)
		if len(left) == 0 {
			return
		}
		watched := time.Since(start) < grace/4 && slices.ContainsFunc(left, near)
		for _, p := range left {
			if time.Since(start) > grace {
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			} else if near(p) || !watched {
				_ = syscall.Kill(p.pid, syscall.SIGCONT)
			}
		}
	}
}

// family lists the known processes and their descendants, this one aside. It
// adds them to known, so that they are still found once their parents are gone.
func family(known map[int]bool, session int) (members []entry) {
	all := table()
	for growing := true; growing; {
		growing = false
		for _, p := range all {
			if !known[p.pid] && (known[p.parent] || session != 0 && p.session == session) {
				known[p.pid], growing = true, true
			}
		}
	}
	for _, p := range all {
		if known[p.pid] && !p.zombie && p.pid != os.Getpid() {
			members = append(members, p)
		}
	}
	return members
}
