package check

import (
	"log/slog"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/internal/record"
	"modnav/internal/replay"
	"modnav/internal/robotfile"
	"modnav/internal/scenarios"
	"modnav/internal/stack"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/bus/inproc"
	"modnav/pkg/ros/tf"
)

// rough returns a built-in robot. One that is flawless is given the wheels and the lidar of the rough service robot.
func rough(t *testing.T, name string) robots.Spec {
	t.Helper()
	r, err := robotfile.BuiltIn(name)
	require.NoError(t, err)
	if len(r.Habits()) == 0 {
		service := rough(t, "rough-service")
		r.Slip, r.TwistNoise, r.MotorLag = service.Slip, service.TwistNoise, service.MotorLag
		r.Lidars[0].LidarHabits = service.Lidars[0].LidarHabits
	}
	return r
}

func clone(r robots.Spec) robots.Spec {
	r.Lidars, r.Rangers, r.Parts = slices.Clone(r.Lidars), slices.Clone(r.Rangers), slices.Clone(r.Parts)
	return r
}

// A drive is a recording of someone who steers a robot about some offices with a joystick.
type drive struct {
	truth   robots.Spec
	told    *robots.Spec // as tf has it; nil for the truth
	seed    uint64
	seconds float64
	hand    func(time float64) geom.Velocity // nil for a lively one
	filter  func(string, topics.Channel, any) bool

	metres, reported float64 // forwards and back, in truth and by the odometry, once it is recorded
}

func (d *drive) scenario(t *testing.T) *sim.Scenario {
	t.Helper()
	s, err := scenarios.Finder{Seed: d.seed}.Scenario("offices/000")
	require.NoError(t, err)
	s.Robot = d.truth
	return s
}

// scale is what the odometry reports for each metre, apart from its slipping.
func (d *drive) scale(t *testing.T) float64 {
	t.Helper()
	s := d.scenario(t)
	s.Robot.TwistNoise = geom.Velocity{}
	body := sim.NewBody(s, d.seed)
	body.Command(geom.Velocity{Speed: 0.2})
	body.AdvanceTo(s.Robot.CommandDelay + 0.1)
	_, reported := body.Odometry()
	return reported.Speed / body.Velocity().Speed
}

func (d *drive) record(t *testing.T) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "drive.mcap")
	wires, body := inproc.New(d.seed, slog.DiscardHandler), sim.NewBody(d.scenario(t), d.seed)
	wires.Jump(1.7e9)
	if d.filter != nil {
		wires.AddFilter(d.filter)
	}
	if d.told != nil && len(d.told.Lidars) > 0 {
		wires.AddFilter(tf.Remount(sim.BaseFrame, "lidar_0", msgs.MountOf(d.told.Lidars[0].Pose, d.told.Lidars[0].UpsideDown)))
	}
	decoy := rough(t, "rough-jackal") // what a recording says of its robot must make no difference
	recorder, err := record.Start(wires.Node("recorder"), path, record.Setup{Config: &stack.Config{Settings: nodes.Defaults(decoy.Robot)}})
	require.NoError(t, err)
	n, hand := wires.Node("hand"), d.hand
	if hand == nil {
		hand = lively(body, rand.New(rand.NewPCG(d.seed, 1)))
	}
	base, log := bus.Advertise(n, topics.CmdVel), bus.Advertise(n, topics.Sent)
	pose := body.Pose()
	odometry, _ := body.Odometry()
	n.Every(0.05, func() {
		now, _ := body.Odometry()
		if ahead := pose.Local(body.Pose().Position()).X; ahead != 0 {
			d.metres += math.Abs(ahead)
			d.reported += math.Copysign(1, ahead) * odometry.Local(now.Position()).X
		}
		pose, odometry = body.Pose(), now
		twist := msgs.TwistOf(hand(n.Steady()))
		base.Publish(&twist)
		log.Publish(&twist)
	})
	sim.Start(wires.Node("base"), body)
	wires.Run(d.seconds)
	wires.Shutdown()
	require.NoError(t, recorder.Err())
	return path
}

// lively holds each command for a second or two, and lets go of it where it would lead into something.
func lively(body *sim.Body, random *rand.Rand) func(float64) geom.Velocity {
	r := &body.Robot.Robot
	var held geom.Velocity
	until := 0.0
	safe := func(v geom.Velocity) bool {
		pose, now, margin := body.Pose(), body.Velocity(), min(0.1, 0.9*body.Clearance(1))
		for elapsed := 0.0; elapsed < 0.6+r.ResponseTime() || now != (geom.Velocity{}); elapsed += 0.1 {
			if elapsed > 0.6+r.ResponseTime() {
				v = geom.Velocity{}
			}
			if elapsed > r.CommandDelay {
				now = r.Approach(now, v, 0.1)
			}
			if pose = pose.Advance(now, 0.1); body.World.Clearance(r.Footprint, pose, 0, margin) < margin {
				return false
			}
		}
		return true
	}
	return func(time float64) geom.Velocity {
		if time < until && (held == geom.Velocity{} || safe(held)) {
			return held
		}
		stop := held != geom.Velocity{} && (time < until || random.Float64() < 0.3)
		held, until = geom.Velocity{}, time+0.5
		for try := 0; try < 12 && !stop; try++ {
			v := geom.Velocity{Speed: min(r.MaxSpeed, 1.2) * (0.5 + random.Float64()/2), TurnRate: random.NormFloat64() * 0.35 * math.Sqrt(r.MaxSpeed)}
			if try > 5 || random.Float64() < 0.15 {
				v.Speed, v.TurnRate = -v.Speed*float64(try%2), r.MaxTurnRate*(1.6*random.Float64()-0.8)
			}
			v.Side = r.MaxSideSpeed * (random.Float64() - 0.5)
			if v = r.Limit(v); v != (geom.Velocity{}) && safe(v) {
				held, until = v, time+1+2*random.Float64()
				break
			}
		}
		return held
	}
}

func (d *drive) check(t *testing.T, file robots.Spec) *Result {
	t.Helper()
	return checked(t, d.record(t), file)
}

func checked(t *testing.T, path string, file robots.Spec) *Result {
	t.Helper()
	r, err := Run(Job{Bag: path, Options: replay.Options{Robot: &file}})
	require.NoError(t, err)
	return r
}

func keys(r *Result) (all []string) {
	for _, f := range r.Findings {
		all = append(all, f.Key)
	}
	return all
}

// figure is NaN for one that is not shown.
func figure(r *Result, key string) float64 {
	if value, shown := r.Measured[key].(float64); shown {
		return value
	}
	return math.NaN()
}

func lidarOf(r *Result) (figures, geom.Pose) {
	lidar := r.Measured["lidars"].([]figures)[0]
	pose := lidar["pose"].([3]float64)
	return lidar, geom.Pose{X: pose[0], Y: pose[1], Yaw: pose[2]}
}
