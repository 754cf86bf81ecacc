package proc

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Orphaned reports whether this process has already lost its parent. Whoever adopted it is in another session.
func Orphaned() bool {
	own, _ := unix.Getsid(0)
	parents, err := unix.Getsid(os.Getppid())
	return err == nil && own != os.Getpid() && own != parents
}

// IsInterruptedMake reports whether pid is a make that was sent SIGINT or SIGHUP.
// Make passes on only SIGTERM. For the others it drops its handler and waits
// for its recipes, which would go on for hours.
func IsInterruptedMake(pid int) bool {
	name, handled := signalsOf(pid)
	handles := func(signal syscall.Signal) bool { return handled&(1<<(signal-1)) != 0 }
	return isMake(name) && handles(syscall.SIGTERM) && (!handles(syscall.SIGINT) || !handles(syscall.SIGHUP))
}

func isMake(name string) bool { return name == "make" || name == "gmake" || name == "gnumake" }
