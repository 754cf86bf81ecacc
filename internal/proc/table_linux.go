package proc

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes daemons started below this process its children, so that Sweep finds them.
func AdoptOrphans() {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return // Sweep then finds as much as it does on macOS
	}
	// Unless they are reaped, a test that waits for its daemon to vanish would wait for ever.
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			var ended unix.Siginfo
			if unix.Waitid(unix.P_ALL, 0, &ended, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil && ended.Signo != 0 {
				reapOrphans()
			}
		}
	}()
}

func reapOrphans() {
	children.Lock()
	defer children.Unlock()
	for _, p := range table() {
		if p.zombie && p.parent == os.Getpid() && !children.pids[p.pid] {
			_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil)
		}
	}
}

func table() (all []entry) {
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		pid, err := strconv.Atoi(dir.Name())
		if err != nil {
			continue
		}
		raw, _ := os.ReadFile("/proc/" + dir.Name() + "/stat") // empty if it has just ended
		_, stat, _ := strings.Cut(string(raw), "(")
		name, rest, _ := strings.CutLast(stat, ")")
		fields := strings.Fields(rest) // state, parent, group, session
		if len(fields) < 4 {
			continue
		}
		parent, _ := strconv.Atoi(fields[1])
		group, _ := strconv.Atoi(fields[2])
		session, _ := strconv.Atoi(fields[3])
		all = append(all, entry{pid, parent, group, session, name, fields[0] == "Z"})
	}
	return all
}

func mayHaveDescendants() bool {
	return unix.Waitid(unix.P_ALL, 0, &unix.Siginfo{}, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil
}

// signalsOf gives a process's name, and the mask of the signals that it catches or ignores.
func signalsOf(pid int) (name string, handled uint64) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status") // empty if it has just ended
	for line := range strings.Lines(string(status)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":\t"); key {
		case "Name":
			name = value
		case "SigCgt", "SigIgn":
			mask, _ := strconv.ParseUint(value, 16, 64)
			handled |= mask
		}
	}
	return name, handled
}
