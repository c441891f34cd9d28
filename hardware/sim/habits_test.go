package sim

import (
	"log/slog"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"modnav/hardware/robots"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
)

// roundRoom has walls all round, and none of them square to the robot.
func roundRoom() *Scenario {
	return plain(Walls(0.1, geom.Vec{X: 5}, geom.Vec{Y: 4}, geom.Vec{X: -6}, geom.Vec{Y: -5}, geom.Vec{X: 5})...)
}

func shareOf(values []float64, is func(float64) bool) float64 {
	count := 0.0
	for _, v := range values {
		if is(v) {
			count++
		}
	}
	return count / float64(len(values))
}

func TestEachBeamOfASweepIsTakenAtItsOwnMoment(t *testing.T) {
	for _, lidar := range []robots.Lidar{
		{FOV: 6.2, Beams: 360, Rate: 5},
		{FOV: 4, Beams: 90, Rate: 2, UpsideDown: true},
		{FOV: 3, Beams: 700, Rate: 0.9, Clockwise: true},
	} {
		lidar.Pose, lidar.MaxRange, lidar.Sweep = geom.Pose{X: 0.1, Yaw: 0.3}, 20, robots.StampAtEnd
		s := roundRoom()
		s.Robot.Lidars = []robots.Lidar{lidar}
		const end = 2.5
		moving, twin := NewBody(s, 1), NewBody(s, 1)
		for _, b := range []*Body{moving, twin} {
			b.Command(geom.Velocity{Speed: 0.8, TurnRate: 1.5})
		}
		moving.AdvanceTo(end)
		ranges := make([]float32, lidar.Beams)
		moving.Scan(0, ranges)
		for i, got := range ranges {
			share := float64(i) / float64(lidar.Beams-1)
			twin.AdvanceTo(end - (1-share)*lidar.FOV/(2*math.Pi)/lidar.Rate)
			bearing := (share - 0.5) * lidar.FOV
			if lidar.UpsideDown || lidar.Clockwise {
				bearing = -bearing
			}
			ray := twin.Pose().Compose(lidar.Pose).Compose(geom.Pose{Yaw: bearing})
			want := newFan(0.1, 3).cast(twin.World, ray, 0, 20, sense{light, 0.2})[1]
			require.InDelta(t, want, got, 0.006, "beam %d of %d", i, lidar.Beams)
		}
	}
}

func TestALidarSeesTheRobotsPartsAndMixesTheirEdges(t *testing.T) {
	s := plain(wallAt(3))
	s.Robot.Parts = []robots.Part{{Centre: geom.Vec{X: 0.2}, Radius: 0.01}}
	lidar := robots.Lidar{FOV: 0.4, Beams: 5, MaxRange: 9}
	clean := scanOf(s, lidar)
	require.InDelta(t, 0.19, clean[2], 1e-6)
	require.Greater(t, clean[1], 3.0)

	lidar.MixedPixels = 1
	mixed := scanOf(s, lidar)
	require.Positive(t, shareOf(mixed, func(r float64) bool { return r > 0.2 && r < 2.99 }))
	require.Equal(t, []float64{clean[0], clean[4]}, []float64{mixed[0], mixed[4]})
}

func TestLostAndFalseBeamsHaveTheirSharesAndSpellings(t *testing.T) {
	lidar := robots.Lidar{FOV: 0.5, Beams: 20_000, MinRange: 0.5, MaxRange: 9}
	lidar.Speckle = 0.1
	ranges := scanOf(plain(wallAt(5)), lidar)
	require.InDelta(t, 0.1, shareOf(ranges, func(r float64) bool { return r >= 0.5 && r <= 3 }), 0.01)
	require.InDelta(t, 0.9, shareOf(ranges, func(r float64) bool { return r >= 5 }), 0.01)

	for spelling, is := range map[string]func(float64) bool{
		"":                math.IsNaN,
		robots.WritesNaN:  math.IsNaN,
		robots.WritesInf:  func(r float64) bool { return math.IsInf(r, 1) },
		robots.WritesZero: func(r float64) bool { return r == 0 },
	} {
		lidar.LidarHabits = robots.LidarHabits{Dropout: 0.2, NoReturn: spelling}
		require.InDelta(t, 0.2, shareOf(scanOf(plain(wallAt(5)), lidar), is), 0.02, spelling)
		if spelling != "" {
			require.InDelta(t, 1, shareOf(scanOf(plain(wallAt(0.4)), lidar), is), 0, "too near")
			require.InDelta(t, 1, shareOf(scanOf(plain(wallAt(10)), lidar), is), 0, "too far")
		}
	}
}

func TestASlantedWallsEchoMayComeBackLong(t *testing.T) {
	s := plain(wallAt(1))
	s.Robot.Rangers = []robots.RangerGroup{{
		Kind: robots.Sonar, Poses: []geom.Pose{{Yaw: 0.8}}, Cone: 0.4, MaxRange: 5, MaxIncidence: 0.5, Multipath: 0.3, Speckle: 0.1,
	}}
	b, readings, truth := NewBody(s, 1), make([]float64, 5000), 1/math.Cos(0.6)
	for i := range readings {
		readings[i] = b.Range(0, 0)
	}
	require.InDelta(t, 0.1, shareOf(readings, func(r float64) bool { return r < truth }), 0.02)
	require.InDelta(t, 0.9*0.3, shareOf(readings, func(r float64) bool { return r >= 1.2*truth && r <= 2*truth }), 0.02)
	require.InDelta(t, 0.9*0.7, shareOf(readings, func(r float64) bool { return math.IsInf(r, 1) }), 0.02)
}

func TestOdometrySlipsAsARandomWalkAndIsQuietAtRest(t *testing.T) {
	s := plain()
	s.Robot.Slip = robots.Slip{Distance: 0.02, Turn: 0.03, TurnPerDistance: 0.01}
	s.Robot.TwistNoise = geom.Velocity{Speed: 0.02, TurnRate: 0.08}
	var along, veer, turn, twist []float64
	var driven, turned float64
	for seed := range uint64(300) {
		straight, spinning := NewBody(s, seed), NewBody(s, seed)
		straight.Command(geom.Velocity{Speed: 1})
		spinning.Command(geom.Velocity{TurnRate: 1})
		straight.AdvanceTo(3)
		spinning.AdvanceTo(2)
		a, v := straight.Odometry()
		b, _ := spinning.Odometry()
		along, veer, turn, twist = append(along, a.X), append(veer, a.Yaw), append(turn, b.Yaw), append(twist, v.TurnRate)
		driven, turned = straight.Pose().X, spinning.Pose().Yaw

		straight.Halt()
		_, v = straight.Odometry()
		require.Zero(t, v)
	}
	require.InEpsilon(t, 0.02*math.Sqrt(driven), stat.StdDev(along, nil), 0.15)
	require.InEpsilon(t, 0.01*math.Sqrt(driven), stat.StdDev(veer, nil), 0.15)
	require.InEpsilon(t, 0.03*math.Sqrt(turned), stat.StdDev(turn, nil), 0.15)
	require.InEpsilon(t, 0.08, stat.StdDev(twist, nil), 0.15)
}

func TestScansComeLateInOrderAndByTheRobotsOwnClock(t *testing.T) {
	for sweep, stampToEnd := range map[string]float64{robots.StampAtStart: 0.05, robots.StampAtEnd: 0} {
		s := roundRoom()
		s.Robot.ClockOffset = 0.3
		s.Robot.Lidars = []robots.Lidar{{Z: 0.4, FOV: math.Pi, Beams: 11, MaxRange: 9, Rate: 10,
			LidarHabits: robots.LidarHabits{Sweep: sweep, Latency: 0.05, Jitter: 0.03, Loss: 0.2}}}
		b := inproc.New(1, slog.DiscardHandler)
		n := b.Node("listener")
		var stamps, delays []float64
		bus.Subscribe(n, topics.Scan, func(m *msgs.LaserScan) {
			require.InDelta(t, 0.005, m.TimeIncrement, 1e-8)
			stamps = append(stamps, m.Header.Stamp.Seconds())
			delays = append(delays, n.Now()-(m.Header.Stamp.Seconds()-0.3+stampToEnd))
		})
		bus.Subscribe(n, topics.Odom, func(m *msgs.Odometry) { require.InDelta(t, n.Now()+0.3, m.Header.Stamp.Seconds(), 1e-6) })
		var height float64
		bus.Subscribe(n, topics.TFStatic, func(m *msgs.TFMessage) { height = m.Transforms[0].Transform.Translation.Z })
		Start(b.Node("base"), NewBody(s, 1))
		b.Run(100)
		require.InDelta(t, 800, len(stamps), 40)
		require.IsIncreasing(t, stamps)
		require.Zero(t, shareOf(delays, func(d float64) bool { return d < 0.0499 }))
		require.InDelta(t, 0.08, stat.Mean(delays, nil), 0.005)
		require.InDelta(t, 0.4, height, 0)
	}
}
