//go:build ros2

package ros2

/*
#include <rcl/rcl.h>
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/wire"
)

var _ live.Host = (*transport)(nil)

type transport struct {
	context   *rclgo.Context
	distro    wire.Distro
	overrides Overrides
	rosout    bool

	*receiver
	replies sync.WaitGroup
	closing atomic.Bool

	// The mutex guards what follows, and rcl's nodes, which are not safe for concurrent use.
	mutex  sync.Mutex
	nodes  []string
	topics map[topicKey]*topic
}

// Open joins the ROS 2 graph, with what ReadParameters made of a command line.
func Open(arguments []string, overrides Overrides) (Transport, error) {
	name := os.Getenv("ROS_DISTRO")
	if name == "" {
		return nil, errors.New("ROS_DISTRO is not set; source your workspace's install/setup.bash")
	}
	defer keepThread()()
	// Whether rcl makes a node's /rosout publisher depends on the distribution, so we always make it ourselves.
	const noRosout = "--disable-rosout-logs"
	t := &transport{overrides: overrides, rosout: !slices.Contains(arguments, noRosout), topics: map[topicKey]*topic{}}
	t.distro, _ = wire.DistroNamed(name)
	parsed, _, err := rclgo.ParseArgs(append(slices.Clone(arguments), "--ros-args", noRosout))
	if err != nil {
		return nil, plain(err)
	}
	if t.context, err = rclgo.NewContextWithOpts(parsed, nil); err != nil {
		return nil, fmt.Errorf("ROS 2 did not start: %w", plain(err))
	}
	t.receiver = &receiver{}
	t.waker, err = newWaker()
	return t, err
}

func (t *transport) Distro() wire.Distro { return t.distro }

func (t *transport) Nodes() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clone(t.nodes)
}

func (t *transport) Close() error {
	t.closing.Store(true)
	t.replies.Wait()
	return t.receiver.close(func() error {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.flush()
		return plain(t.context.Close())
	})
}

// keepThread holds a goroutine to its thread until the result is called, since that is where rcl leaves an error's text.
func keepThread() (release func()) {
	runtime.LockOSThread()
	return runtime.UnlockOSThread
}

// handle returns the rcl object inside one of rclgo's, for the few calls that rclgo does not wrap. Its version is
// pinned, and is its last.
func handle[T any](owner any, field string) *T {
	v := reflect.ValueOf(owner).Elem().FieldByName(field)
	if v.Kind() != reflect.Pointer {
		v = v.Addr()
	}
	return (*T)(v.UnsafePointer())
}

var clutter = regexp.MustCompile(`^\[\S+\] +(rcl_parse_arguments )?|, at \S+:\d+`)

// plain takes the stack trace and the places in rcl's source out of an error.
func plain(err error) error {
	if err == nil {
		return nil
	}
	C.rcutils_reset_error()
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(clutter.ReplaceAllString(line, ""))
}

// failure is the error for a call of our own to rcl.
func failure(code C.rcl_ret_t) error {
	if code == C.RCL_RET_OK {
		return nil
	}
	text := C.rcutils_get_error_string()
	return plain(errors.New(C.GoString(&text.str[0])))
}
