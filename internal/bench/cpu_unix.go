//go:build unix

package bench

import (
	"syscall"
	"time"
)

// cpuSeconds is the processor time that the process, and those of its children that have ended, have used on all cores.
func cpuSeconds() (seconds float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // fails only on a wrong argument
		seconds += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return seconds
}
