package sim

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// plain returns a perfect round robot at the origin of an empty world.
func plain(obstacles ...Obstacle) *Scenario {
	return &Scenario{Obstacles: obstacles, Robot: robots.Spec{Robot: robot.Robot{
		Footprint: geom.Disc(0.2), MaxSpeed: 1, MaxReverseSpeed: 0.5, MaxTurnRate: 2, MaxAcceleration: 2, MaxTurnAcceleration: 4,
	}}}
}

func drive(b *Body, speed, turnRate, seconds float64) geom.Velocity {
	b.Command(geom.Velocity{Speed: speed, TurnRate: turnRate})
	b.AdvanceTo(b.Time() + seconds)
	return b.Velocity()
}

func requireVelocity(t *testing.T, speed, turnRate float64, got geom.Velocity) {
	t.Helper()
	require.InDeltaSlice(t, []float64{speed, turnRate}, []float64{got.Speed, got.TurnRate}, 1e-9)
}

func TestTheBaseEnforcesItsLimits(t *testing.T) {
	b := NewBody(plain(), 1)
	requireVelocity(t, 0.5, 1, drive(b, 9, 9, 0.25))
	requireVelocity(t, 1, 2, drive(b, 9, 9, 1))
	requireVelocity(t, 0.5, 1, drive(b, 0, 0, 0.25))
	requireVelocity(t, -0.5, -2, drive(b, -9, -9, 2))
	requireVelocity(t, 0, 0, drive(b, math.NaN(), 1, 2))
}

func TestTheBodyFollowsTheExactCurve(t *testing.T) {
	b := NewBody(plain(), 1)
	drive(b, 1, 0, 2)
	require.InDelta(t, 0.25+1.5, b.Pose().X, 1e-9)

	b = NewBody(plain(), 1)
	drive(b, 1, 2, 1.7) // both rise in step, so the radius is 0.5 throughout
	require.InDelta(t, 0.5, b.Pose().Position().Dist(geom.Vec{Y: 0.5}), 1e-9)
	require.InDelta(t, 2*(1.7-0.25), b.Pose().Yaw, 1e-9)
}

func TestEachCommandActsExactlyAfterTheDelay(t *testing.T) {
	s := plain()
	s.Robot.CommandDelay, s.Robot.MaxAcceleration = 0.063, 1000
	b := NewBody(s, 1)
	// Several are under way at once.
	for i := 1; i <= 3; i++ {
		requireVelocity(t, 0, 0, drive(b, 0.1*float64(i), 0, 0.02))
	}
	for i := 1; i <= 3; i++ {
		due := 0.063 + 0.02*float64(i-1)
		b.AdvanceTo(due - 1e-6)
		requireVelocity(t, 0.1*float64(i-1), 0, b.Velocity())
		b.AdvanceTo(due + 0.001)
		requireVelocity(t, 0.1*float64(i), 0, b.Velocity())
	}
}

func TestMotorLagIsATimeConstant(t *testing.T) {
	s := plain()
	s.Robot.MotorLag = 0.5
	share := 1 - 1/math.E
	requireVelocity(t, 0.4*share, share, drive(NewBody(s, 1), 0.4, 1, 0.5))
}

func TestACommandInTheDeadBandDoesNothing(t *testing.T) {
	s := plain()
	s.Robot.DeadBand = geom.Velocity{Speed: 0.05, TurnRate: 0.2}
	b := NewBody(s, 1)
	requireVelocity(t, 0, -0.21, drive(b, 0.04, -0.21, 1))
	requireVelocity(t, -0.06, 0, drive(b, -0.06, 0.19, 1))
}

func TestTheBaseKeepsItsLastCommandUnlessItHasATimeout(t *testing.T) {
	s := plain()
	requireVelocity(t, 0.5, 0, drive(NewBody(s, 1), 0.5, 0, 60))
	s.Robot.CommandTimeout = 1
	requireVelocity(t, 0.3, 0, drive(NewBody(s, 1), 0.5, 0, 1.1))
}

func TestDriftHasTheStatedDeviations(t *testing.T) {
	s := plain()
	s.Robot.OdometryDrift = 0.04
	var distance, turn, bias []float64
	for seed := range uint64(1000) {
		straight, spinning := NewBody(s, seed), NewBody(s, seed)
		drive(straight, 1, 0, 1)
		drive(spinning, 0, 1, 1)
		driven, _ := straight.Odometry()
		spun, _ := spinning.Odometry()
		distance = append(distance, driven.Position().Len()/straight.Pose().X-1)
		bias = append(bias, driven.Yaw/straight.Pose().X)
		turn = append(turn, spun.Yaw/spinning.Pose().Yaw-1)
	}
	require.InEpsilon(t, 0.02, stat.StdDev(distance, nil), 0.08)
	require.InEpsilon(t, 0.02, stat.StdDev(turn, nil), 0.08)
	require.InEpsilon(t, 0.004, stat.StdDev(bias, nil), 0.08)
	require.InDelta(t, 0, stat.Correlation(distance, turn, nil), 0.1)
}

func TestOdometryStartsFromWhatTheRobotIsTold(t *testing.T) {
	s := plain()
	s.Start, s.StartError = geom.Pose{X: 1, Y: 2, Yaw: 0.5}, geom.Pose{X: 0.5, Yaw: 0.25}
	b := NewBody(s, 1)
	odometry, _ := b.Odometry()
	require.Equal(t, s.Start, b.Pose())
	require.Equal(t, geom.Pose{X: 1.5, Y: 2, Yaw: 0.75}, odometry)
}

func TestACarriedBodyIsSetDownAtRestAndItsOdometryIsNotTold(t *testing.T) {
	s := plain()
	s.StartUnknown, s.Start = true, geom.Pose{X: 3}
	s.Carried = []Carry{{At: 2.003, To: geom.Pose{X: -7, Y: 4, Yaw: 1}}}
	b := NewBody(s, 1)
	b.Command(geom.Velocity{Speed: 0.5})
	b.AdvanceTo(2)
	driven := b.Pose().X - 3
	b.AdvanceTo(2.003)
	odometry, _ := b.Odometry()
	require.Equal(t, s.Carried[0].To, b.Pose())
	require.Zero(t, b.Velocity())
	require.InDelta(t, driven, odometry.X, 0.002)
}

func TestOnlyAMecanumBaseMovesSideways(t *testing.T) {
	for _, most := range []float64{0, 0.5} {
		s := plain()
		s.Robot.MaxSideSpeed = most
		b := NewBody(s, 1)
		b.Command(geom.Velocity{Side: 9})
		b.AdvanceTo(2)
		require.InDelta(t, most*(2-most/s.Robot.MaxAcceleration/2), b.Pose().Y, 1e-9)
		pose, twist := b.Odometry()
		require.Equal(t, b.Pose(), pose)
		require.Equal(t, geom.Velocity{Side: most}, twist)
	}
}

// It is judged as a trace is: by its poses, 0.02 s apart.
func TestACarKeepsToItsRadiusAndItsLimitsWhateverTheCommands(t *testing.T) {
	const step = 0.02
	dice := rand.New(rand.NewPCG(1, 1))
	for _, radius := range []float64{0.1, 0.7} {
		s := plain()
		s.Robot.MinTurnRadius, s.Robot.MaxAcceleration = radius, 6
		b, tightest := NewBody(s, 1), 0.0
		var before geom.Velocity
		for range 5000 {
			if dice.IntN(15) == 0 {
				b.Command(geom.Velocity{Speed: dice.NormFloat64() * float64(dice.IntN(3)), TurnRate: 3 * dice.NormFloat64()})
			}
			from := b.Pose()
			b.AdvanceTo(b.Time() + step)
			moved := from.Inverse().Compose(b.Pose())
			now := geom.Velocity{Speed: moved.X / step, TurnRate: moved.Yaw / step}
			require.LessOrEqual(t, math.Abs(now.TurnRate)*radius, math.Abs(now.Speed)+0.001)
			require.InDelta(t, before.Speed, now.Speed, 1.01*s.Robot.MaxAcceleration*step)
			require.InDelta(t, before.TurnRate, now.TurnRate, 1.01*s.Robot.MaxTurnAcceleration*step)
			before, tightest = now, max(tightest, math.Abs(now.TurnRate)/max(math.Abs(now.Speed), 0.05))
		}
		require.InEpsilon(t, 1/radius, tightest, 0.01)
	}
}
