//go:build ros2

package ros2

/*
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <rmw/rmw.h>

static bool held;

static void hold(bool wanted) {
	bool fast_dds = strstr(rmw_get_implementation_identifier(), "fastrtps") != NULL;
	__atomic_store_n(&held, wanted && fast_dds, __ATOMIC_SEQ_CST);
}

// The libraries call this in place of libc's. Go does not. Its wait is bounded, so that it can hang nothing.
ssize_t recvfrom(int socket, void *buffer, size_t length, int flags, struct sockaddr *from, socklen_t *from_length) {
	for (int naps = 0; naps < 3000 && __atomic_load_n(&held, __ATOMIC_SEQ_CST); naps++) {
		usleep(1000);
	}
	return syscall(SYS_recvfrom, socket, buffer, length, flags, from, from_length);
}

#cgo LDFLAGS: -rdynamic
*/
import "C"

// holdDatagrams leaves what arrives in its socket while the first node is made. Fast DDS announces a process while it
// still throws away what it receives, and a peer whose quick answer is lost is not found until it next announces itself,
// up to 3 s later. No setting changes that order.
func holdDatagrams() (release func()) {
	C.hold(true)
	return func() { C.hold(false) }
}
