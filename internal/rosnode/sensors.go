package rosnode

import (
	"fmt"
	"slices"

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

// watchTypes names the type that a needed topic is published with, if that is wrong. ROS 2 itself says nothing.
func watchTypes(n *live.Node, s *sensors.Sources) {
	const period = 1.0
	awaited := []topics.Channel{topics.Odom.Named(s.OdomTopic).Channel()}
	for _, topic := range s.Required {
		if slices.Contains(s.ScanTopics, topic) {
			awaited = append(awaited, topics.Scan.Named(topic).Channel())
		} else {
			awaited = append(awaited, topics.Ranges.Named(topic).Channel())
		}
	}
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
