//go:build ros2

package ros2

/*
#include <sys/prctl.h>

// Go's monitor thread naps for 20 µs at a time while anything runs, and each timer wakes its thread twice, since
// Go sleeps for whole milliseconds. Letting the kernel end a sleep up to 1 ms late merges these wakings. Threads
// inherit that, so it is set before Go starts any. Messages are not delayed.
__attribute__((constructor)) static void relax_timers(void) { prctl(PR_SET_TIMERSLACK, 1000000UL, 0UL, 0UL, 0UL); }
*/
import "C"
