package rosnode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"modnav/internal/errand"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

// RunErrand joins the ROS 2 graph in a robot's namespace, which may be empty, and follows a job until it or the context ends.
func RunErrand(ctx context.Context, job errand.Job, namespace string) (result *errand.Result, err error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	var arguments []string
	if namespace != "" {
		arguments = []string{"--ros-args", "-r", "__ns:=" + path.Join("/", namespace)}
	}
	transport, err := ros2.Open(arguments, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, transport.Close()) }()
	b := live.New(transport)
	n, err := b.Node(fmt.Sprint("modnav_go_", os.Getpid()))
	if err != nil {
		return nil, err
	}
	follower := errand.Start(n, job, end)
	if err := b.Run(ctx); err != nil {
		return nil, err
	}
	return follower.Outcome()
}
