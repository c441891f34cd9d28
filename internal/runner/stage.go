package runner

import (
	"modnav/hardware/sim"
	"modnav/msgs"
	"modnav/pkg/geom"
)

// Play drives to the goal of a further scenario on the same floor, with the same nodes and from wherever the robot is.
// What that scenario has of movers, outages and carries takes the place of the last one's.
func (s *Session) Play(leg *sim.Scenario) *Result {
	s.Scenario, s.judge.scenario = leg, leg
	s.Body.Stage(leg)
	return s.Drive(leg.Goal, leg.TimeLimit)
}

// Tell gives the robot a pose on its map, as a user would.
func (s *Session) Tell(pose geom.Pose) {
	s.poses.Publish(&msgs.PoseWithCovarianceStamped{
		Header: msgs.HeaderAt(s.Bus.Now(), s.Config.MapFrame),
		Pose:   msgs.PoseWithCovariance{Pose: msgs.PoseOf(pose)},
	})
	s.Bus.Run(0)
}
