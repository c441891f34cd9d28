package rosnode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"modnav/internal/errand"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros1"
	"modnav/pkg/ros/bus/ros2"
)

// RunErrand joins the graph in a robot's namespace, which may be empty, and follows a job until it or the context ends.
func RunErrand(ctx context.Context, job errand.Job, namespace string, onROS1 bool) (result *errand.Result, err error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	name := fmt.Sprint("modnav_go_", os.Getpid())
	var arguments []string
	var transport interface {
		live.Transport
		Close() error
	}
	if namespace != "" {
		arguments = []string{"__ns:=" + path.Join("/", namespace)}
	}
	switch {
	case onROS1:
		transport, err = ros1.Open(name, arguments, end)
	case namespace == "":
		transport, err = ros2.Open(nil, nil)
	default:
		transport, err = ros2.Open([]string{"--ros-args", "-r", arguments[0]}, nil)
	}
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, transport.Close()) }()
	b := live.New(transport)
	n, err := b.Node(name)
	if err != nil {
		return nil, err
	}
	follower := errand.Start(n, job, end)
	if err := b.Run(ctx); err != nil {
		return nil, err
	}
	return follower.Outcome()
}
