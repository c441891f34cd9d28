package runner

import "modnav/pkg/ros/explain"

// Narrate calls told with the robot's sentence and the time, whenever the words change. It is for Prepare.
func (s *Session) Narrate(told func(time float64, e explain.Explanation)) {
	const period = 0.1
	n, c := s.Bus.Node("listener"), &s.Config
	explainer := explain.Watch(n, explain.Subject{Robot: &c.Robot, MapFrame: c.MapFrame, OdomFrame: c.OdomFrame})
	last := ""
	n.EverySteady(period, func() {
		if e := explainer.Now(); e.Text != last {
			last = e.Text
			told(n.Steady(), e)
		}
	})
}
