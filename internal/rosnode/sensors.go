package rosnode

import (
	"fmt"
	"slices"

	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/sensors"
)

// sensorTopics binds a list of them. Those that the user lists are required; a default is only somewhere to look.
func (b *binder) sensorTopics(name, doc string, list *[]string, s *sensors.Sources) {
	usual := *list
	*list = nil // any list that is given, even an empty one, replaces this
	b.setting(bus.Parameter{Name: name, Doc: doc, Value: list})
	if *list == nil {
		*list = usual
		return
	}
	*list = slices.DeleteFunc(*list, func(topic string) bool { return topic == "" })
	s.Required = append(s.Required, *list...)
}

// depthTopics binds those of cameras and 3D lidars. A robot whose file has such sensors does not set off without them,
// so unless the user lists any they are required where the simulators publish them.
func (b *binder) depthTopics(s *sensors.Sources) {
	b.sensorTopics("depth_topics", "Where depth images arrive as sensor_msgs/Image, each with camera_info beside it.", &s.DepthTopics, s)
	b.sensorTopics("cloud_topics", "Where sensor_msgs/PointCloud2 arrives.", &s.CloudTopics, s)
	if b.robot != nil && s.DepthTopics == nil && s.CloudTopics == nil {
		s.DepthTopics, s.CloudTopics = sim.DepthTopics(b.robot)
		s.Required = slices.Concat(s.Required, s.DepthTopics, s.CloudTopics)
	}
}

// watchTypes names the type that a needed topic is published with, if that is wrong. ROS 2 itself says nothing.
func watchTypes(n *live.Node, s *sensors.Sources) {
	const period = 1.0
	awaited := append(s.RequiredChannels(), topics.Odom.Named(s.OdomTopic).Channel())
	n.EverySteady(period, func() {
		awaited = slices.DeleteFunc(awaited, func(c topics.Channel) bool {
			published, wanted := n.PublishedTypes(c.Name), msgs.Name(c.Type)
			if len(published) > 0 && !slices.Contains(published, wanted) {
				n.Log().Error(fmt.Sprintf("%s is published as %s, but must be %s", c.Name, published[0], wanted))
			}
			return len(published) > 0
		})
	})
}
