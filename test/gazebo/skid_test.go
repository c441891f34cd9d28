package gazebo_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/internal/scenarios"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
)

// skid gives the built-in simulator the odometry of the four-wheeled Jackal in Gazebo, whose body turns later than its
// wheels say, and slides outwards in a bend without their knowing.
func skid(s *runner.Session) error {
	const turnLag, slide = 0.04, 0.075 // in seconds
	var slid geom.Vec
	var time float64
	wheels := func() geom.Pose {
		pose, v := s.Body.Odometry()
		slid = slid.Add(geom.Vec{Y: slide * v.Speed * v.TurnRate * (s.Body.Time() - time)}.Rotate(geom.Unit(pose.Yaw)))
		time = s.Body.Time()
		return geom.At(pose.Position().Add(slid), pose.Yaw+turnLag*v.TurnRate)
	}
	s.Bus.AddFilter(func(_ string, _ topics.Channel, message any) bool {
		switch m := message.(type) {
		case *msgs.Odometry:
			m.Pose.Pose = msgs.PoseOf(wheels())
		case *msgs.TFMessage:
			if m.Transforms[0].ChildFrameID == sim.BaseFrame {
				m.Transforms[0].Transform = msgs.TransformOf(wheels())
			}
		}
		return true
	})
	return nil
}

func TestSkiddingDoesNotSetPostsMoving(t *testing.T) {
	suite, err := scenarios.Finder{Seed: 1}.Suite("thicket")
	require.NoError(t, err)
	gaveWay, decisions := 0, 0
	for _, entry := range suite[len(suite)-8:] {
		s, err := entry.Load()
		require.NoError(t, err)
		r, err := runner.Run(s, runner.Options{Prepare: skid})
		require.NoError(t, err)
		assert.Equal(t, runner.Reached, r.Outcome, "%s: %s", entry.Name, r.Reason)
		gaveWay, decisions = gaveWay+r.Wins["give-way"], decisions+r.Commands
	}
	assert.Less(t, runner.Share(gaveWay, decisions), 0.005)
}
