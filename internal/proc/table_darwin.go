package proc

import "golang.org/x/sys/unix"

// AdoptOrphans does nothing: macOS gives every orphan to launchd, so Sweep
// finds only those that stay in the session.
func AdoptOrphans() {}

func table() (all []entry) {
	const zombie = 5
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range processes {
		pid := int(p.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		name := unix.ByteSliceToString(p.Proc.P_comm[:])
		all = append(all, entry{pid, int(p.Eproc.Ppid), int(p.Eproc.Pgid), session, name, p.Proc.P_stat == zombie})
	}
	return all
}

func mayHaveDescendants() bool { return true }

// signalsOf gives a process's name, and the mask of the signals that it catches or ignores.
func signalsOf(pid int) (name string, handled uint64) {
	p, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", 0
	}
	return unix.ByteSliceToString(p.Proc.P_comm[:]), uint64(p.Proc.P_sigcatch | p.Proc.P_sigignore)
}
