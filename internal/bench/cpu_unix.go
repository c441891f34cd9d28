//go:build unix

package bench

import (
	"syscall"
	"time"
)

// cpuSeconds is the processor time that the process has used, on all cores.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
