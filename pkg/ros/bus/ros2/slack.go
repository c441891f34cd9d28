//go:build ros2

package ros2

/*
#include <sys/prctl.h>

// While any goroutine runs, Go's monitor thread naps for 20 µs at a time, and so wakes a dozen times in each tick. Timer
// slack lets a nap last 1 ms longer. Threads inherit it, so it is set before Go starts its own. Wakers, and so every
// node's timers, are not subject to it.
__attribute__((constructor)) static void slacken_timers(void) { prctl(PR_SET_TIMERSLACK, 1000000); }
*/
import "C"
