package proc

import "golang.org/x/sys/unix"

// AdoptOrphans does nothing: macOS gives every orphan to launchd, so Sweep
// finds only those that stay in the session.
func AdoptOrphans() error { return nil }

func living() (all []entry) {
	const zombie = 5
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range table {
		if pid := int(p.Proc.P_pid); p.Proc.P_stat != zombie {
			session, _ := unix.Getsid(pid)
			all = append(all, entry{pid, int(p.Eproc.Ppid), session, unix.ByteSliceToString(p.Proc.P_comm[:])})
		}
	}
	return all
}
