package sim

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

func TestTheNodeOffersWhatARealBaseWouldAndNoMore(t *testing.T) {
	s := plain(wallAt(4))
	s.Robot.OdometryDrift = 0.2
	s.Robot.Lidars = []robots.Lidar{{Pose: geom.Pose{X: 0.1}, FOV: 2, Beams: 5, MaxRange: 9, Rate: 8}}
	s.Robot.Rangers = []robots.RangerGroup{{Kind: robots.Sonar, Poses: []geom.Pose{{}, {Yaw: math.Pi}}, Cone: 0.3, MaxRange: 5, Rate: 2}}
	b, body := inproc.New(1, nil), NewBody(s, 1)
	sent := map[string]int{}
	b.AddFilter(func(_ string, c topics.Channel, _ any) bool { sent[c.Name]++; return true })

	probe, firings := b.Node("probe"), map[string][]float64{}
	var odometry, mounts = new(msgs.Odometry), map[string]geom.Pose{}
	bus.Subscribe(probe, topics.Odom, func(m *msgs.Odometry) { *odometry = *m })
	bus.Subscribe(probe, topics.Ranges, func(m *msgs.Range) { firings[m.Header.FrameID] = append(firings[m.Header.FrameID], b.Now()) })
	bus.Subscribe(probe, topics.TFStatic, func(m *msgs.TFMessage) {
		for _, mount := range m.Transforms {
			mounts[mount.ChildFrameID] = geom.Pose{X: mount.Transform.Translation.X, Yaw: mount.Transform.Rotation.Yaw()}
		}
	})
	Start(b.Node("base"), body)
	bus.Advertise(probe, topics.CmdVel).Publish(new(msgs.TwistOf(geom.Velocity{Speed: 1})))
	b.Run(1)

	require.Equal(t, map[string]int{"cmd_vel": 1, "odom": 51, "/tf": 51, "/tf_static": 1, "scan": 9, "ranges": 5}, sent)
	require.Equal(t, map[string][]float64{"sonar_0": {0, 0.5, 1}, "sonar_1": {0.25, 0.75}}, firings)
	require.Equal(t, map[string]geom.Pose{"lidar_0": {X: 0.1}, "sonar_0": {}, "sonar_1": {Yaw: math.Pi}}, mounts)
	require.InDelta(t, 0.75, body.Pose().X, 1e-9)
	require.Greater(t, math.Abs(odometry.Pose.Pose.Position.X-0.75), 0.001, "odometry must drift from the truth")
	require.NotEqual(t, 1.0, odometry.Twist.Twist.Linear.X)
}
