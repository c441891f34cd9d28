//go:build !ros2

package ros2

import "errors"

// Open fails, since this build has no ROS 2.
func Open([]string, Overrides) (Transport, error) {
	return nil, errors.New("this modnav was built without ROS 2; build it with colcon build in a ROS 2 workspace, " +
		"and start it with ros2 launch or ros2 run")
}
