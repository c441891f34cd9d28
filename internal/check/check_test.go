package check

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/internal/replay"
	"modnav/internal/robotfile"
	"modnav/internal/testkit"
	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
)

func TestOneFaultDrawsOneFinding(t *testing.T) {
	for _, c := range []struct {
		name, robot, says string
		spoil             func(d *drive, file *robots.Spec)
	}{
		{"a top speed that is not reached", "rough-service", "max_speed: 0.60", func(d *drive, _ *robots.Spec) {
			d.truth.MaxSpeed, d.hand = 0.6, func(time float64) geom.Velocity { return geom.Velocity{Speed: math.Abs(math.Sin(time)), TurnRate: 1.4} }
		}},
		{"a delay that is overstated", "rough-pioneer3", "command_delay: 0.10", func(_ *drive, file *robots.Spec) { file.CommandDelay = 0.5 }},
		{"a clock that is out", "rough-pioneer3", "0.70 s ahead of", func(d *drive, _ *robots.Spec) { d.truth.ClockOffset = 0.7 }},
		{"a slower lidar", "rough-service", "though the file says 15", func(d *drive, _ *robots.Spec) { d.truth.Lidars[0].Rate = 7 }},
		{"a post outside the body", "rough-service", "radius: 0.4", func(d *drive, _ *robots.Spec) {
			d.truth.Parts = append(d.truth.Parts, robots.Part{Centre: geom.Vec{X: -0.4}, Radius: 0.02})
		}},
		{"a lidar that only tf has wrong", "rough-service", "0.15 m further forward", func(d *drive, file *robots.Spec) {
			d.told, file.Lidars = new(clone(d.truth)), nil
			d.truth.Lidars[0].Pose.X = 0.15
		}},
		{"a lidar that only the file has wrong", "rough-service", "upside_down: true", func(d *drive, _ *robots.Spec) { d.truth.Lidars[0].UpsideDown = true }},
		{"a lidar on another clock", "rough-service", "nothing on /scan can be used", func(d *drive, _ *robots.Spec) { d.filter = stampScans(3) }},
		{"a lidar whose stamps are late", "rough-service", "the stamps of lidar_0 to be 0.3", func(d *drive, _ *robots.Spec) { d.filter = stampScans(-0.4) }},
		{"a sonar that faces backwards", "rough-pioneer3", "sonar_3 is not mounted", func(d *drive, _ *robots.Spec) {
			d.truth.Rangers[0].MaxIncidence, d.seconds = 0, 60
			d.filter = func(_ string, _ topics.Channel, message any) bool {
				if m, is := message.(*msgs.TFMessage); is && len(m.Transforms) > 3 {
					m.Transforms[3].Transform = msgs.TransformOf(geom.Pose{X: -0.25, Yaw: 3})
				}
				return true
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := &drive{truth: rough(t, c.robot), seed: 1, seconds: 30}
			file := clone(d.truth)
			c.spoil(d, &file)
			r := d.check(t, file)
			assert.Len(t, r.Findings, 1, "%s", r)
			assert.Contains(t, r.String(), c.says)
		})
	}
}

func stampScans(ahead float64) func(string, topics.Channel, any) bool {
	return func(_ string, _ topics.Channel, message any) bool {
		if m, is := message.(*msgs.LaserScan); is {
			m.Header.Stamp = msgs.TimeAt(m.Header.Stamp.Seconds() + ahead)
		}
		return true
	}
}

func TestWhatGentleDrivingHidesIsNotGuessedAt(t *testing.T) {
	for name, hand := range map[string]func(float64) geom.Velocity{
		"standing": func(float64) geom.Velocity { return geom.Velocity{} },
		"swaying":  func(time float64) geom.Velocity { return geom.Velocity{Speed: 0.1 * math.Sin(time/2)} },
	} {
		t.Run(name, func(t *testing.T) {
			d := &drive{truth: rough(t, "rough-service"), seed: 1, seconds: 20, hand: hand}
			file := clone(d.truth)
			d.truth.MaxAcceleration /= 3
			r := d.check(t, file)
			assert.Empty(t, r.Findings)
			for _, key := range []string{"braking", "max_acceleration", "max_turn_acceleration", "odometry_turn_scale", "parts"} {
				assert.NotContains(t, r.Measured, key)
			}
			assert.Contains(t, r.String(), "not shown: acceleration, braking")
			assert.Contains(t, r.String(), "which way up")
			_, err := json.Marshal(r)
			assert.NoError(t, err)
		})
	}
}

func TestTheRobotsOwnPostsAreFound(t *testing.T) {
	d := &drive{truth: rough(t, "rough-service"), seed: 2, seconds: 30}
	parts := d.check(t, d.truth).Measured["parts"].([][3]float64)
	require.Len(t, parts, len(d.truth.Parts))
	for _, part := range parts {
		assert.InDeltaSlice(t, []float64{0.15, 0.15, 0.012}, []float64{math.Abs(part[0]), math.Abs(part[1]), part[2]}, 0.02)
	}
}

const neato = "{radius: 0.2, max_speed: 0.3, max_reverse_speed: 0.3, max_turn_rate: 2, max_acceleration: 1, max_turn_acceleration: 4}"

// Three recordings of real robots of one kind, by two teams, must tell one story: a slow link, and a lidar that faces backwards.
func TestTheNeatoBags(t *testing.T) {
	file, err := robotfile.Parse("neato.yaml", []byte(neato))
	require.NoError(t, err)
	for _, name := range []string{"neato_fsm", "neato_avoider", "neato_person_follower.bag"} {
		t.Run(name, func(t *testing.T) {
			r := checked(t, testkit.Shared(t, "data/bags/"+name), file)
			t.Log(r)
			assert.Equal(t, []string{"command_delay"}, keys(r))
			assert.InDelta(t, 0.45, figure(r, "response_time"), 0.07)
			assert.Contains(t, r.String(), fmt.Sprintf("takes %.2f s", figure(r, "response_time")))
			assert.InDelta(t, 5, figure(r, "odometry_rate"), 0.5)
			_, pose := lidarOf(r)
			assert.InDelta(t, math.Pi, math.Abs(pose.Yaw), 0.06)
		})
	}
}

func TestTheFileDoesNotChangeWhatIsMeasured(t *testing.T) {
	file, err := robotfile.Parse("neato.yaml", []byte(neato))
	require.NoError(t, err)
	path := testkit.Shared(t, "data/bags/neato_fsm")
	first := checked(t, path, file)
	file.MaxSpeed, file.MaxReverseSpeed, file.MaxTurnRate, file.MaxAcceleration, file.MaxTurnAcceleration = 2, 0, 0.5, 0.1, 0.5
	file.CommandDelay, file.MotorLag, file.OdometryDrift = 0.3, 0.3, 0.2
	second := checked(t, path, file)
	assert.Equal(t, first.Measured, second.Measured)
	assert.Equal(t, first.Uncertainty, second.Uncertainty)
	require.Len(t, second.rows, len(first.rows))
	for i, row := range first.rows {
		assert.Equal(t, row[:2], second.rows[i][:2])
	}
}

// This drive shows only that the lidar faces roughly backwards.
func TestAPoseThatIsNotShownIsTakenFromTF(t *testing.T) {
	file, err := robotfile.BuiltIn("turtlebot3")
	require.NoError(t, err)
	account := checked(t, testkit.Shared(t, "data/bags/neato_avoider"), file).String()
	assert.Contains(t, account, "pose: [-0.084, 0.000, 3.142]")
	assert.Contains(t, account, "only the simulator reads lidars")
}

func TestASmallTurnOfALidarIsRaisedOnAShortDrive(t *testing.T) {
	d := &drive{truth: rough(t, "rough-turtlebot3"), seed: 2, seconds: 45}
	file := clone(d.truth)
	d.told, d.truth.Lidars[0].Pose.Yaw = &file, 0.06
	assert.Equal(t, []string{"tf", "lidars"}, keys(d.check(t, file)))
}

func TestBagsThatLackSomething(t *testing.T) {
	file := rough(t, "rough-jackal")
	file.ClockOffset = 0
	r := checked(t, testkit.Shared(t, "data/bags/jackal_bz2.bag"), file)
	assert.Empty(t, r.Findings, "%s", r)
	assert.Contains(t, r.String(), "the bag has no commands")
	assert.InDelta(t, 50, figure(r, "odometry_rate"), 1)

	job := Job{Bag: testkit.Shared(t, "data/bags/people_stationary.bag"), Options: replay.Options{Robot: &file}}
	_, err := Run(job)
	assert.ErrorContains(t, err, "is missing odometry")
	job.Bag, job.Commands = testkit.Shared(t, "data/bags/neato_fsm"), "drive"
	_, err = Run(job)
	assert.ErrorContains(t, err, "topics of those types: /cmd_vel")
}
