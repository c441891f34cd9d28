package robotfile

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const limits = `max_speed: 1
max_reverse_speed: 0.5
max_turn_rate: 2
max_acceleration: 4
max_turn_acceleration: 8
`

const everyKey = "radius: 0.2\n" + limits + `name: Rover
command_delay: 0.05
odometry_drift: 0.01
motor_lag: 0.2
dead_band: [0.02, 0.03]
command_timeout: 0.6
lidars:
  - {pose: [0.1, 0, 3], fov: 4, beams: 90, min_range: 0.1, max_range: 9, rate: 7, noise: 0.02, upside_down: true, clockwise: true, z: 0.4, no_return: NaN, sweep: end, latency: 0.03, jitter: 0.01, loss: 0.02, dropout: 0.04, mixed_pixels: 0.3, speckle: 0.001}
rangers:
  - {kind: sonar, poses: [[0, 0.2, 1.5]], cone: 0.4, min_range: 0.3, max_range: 5, rate: 3, noise: 0.01, dropout: 0.1, max_incidence: 0.7, multipath: 0.2, speckle: 0.01}
parts: [[0.1, -0.1, 0.01]]
odometry_slip: [0.02, 0.03, 0.01]
odometry_noise: [0.02, 0.08]
clock_offset: -0.2
`

func TestEveryKeyIsRead(t *testing.T) {
	r, err := Parse("r.yaml", []byte(everyKey))
	require.NoError(t, err)
	require.Equal(t, robots.Spec{
		Robot: robot.Robot{
			Name: "Rover", Footprint: geom.Disc(0.2),
			MaxSpeed: 1, MaxReverseSpeed: 0.5, MaxTurnRate: 2, MaxAcceleration: 4, MaxTurnAcceleration: 8,
			CommandDelay: 0.05, OdometryDrift: 0.01, MotorLag: 0.2, DeadBand: geom.Velocity{Speed: 0.02, TurnRate: 0.03},
		},
		CommandTimeout: 0.6,
		BaseHabits: robots.BaseHabits{
			Parts: []robots.Part{{Centre: geom.Vec{X: 0.1, Y: -0.1}, Radius: 0.01}}, ClockOffset: -0.2,
			Slip: robots.Slip{Distance: 0.02, Turn: 0.03, TurnPerDistance: 0.01}, TwistNoise: geom.Velocity{Speed: 0.02, TurnRate: 0.08},
		},
		Lidars: []robots.Lidar{{
			Pose: geom.Pose{X: 0.1, Yaw: 3}, FOV: 4, Beams: 90, MinRange: 0.1, MaxRange: 9, Rate: 7, Noise: 0.02, UpsideDown: true, Clockwise: true,
			Z: 0.4, LidarHabits: robots.LidarHabits{
				NoReturn: robots.WritesNaN, Sweep: robots.StampAtEnd, Latency: 0.03, Jitter: 0.01, Loss: 0.02, Dropout: 0.04, MixedPixels: 0.3, Speckle: 0.001,
			},
		}},
		Rangers: []robots.RangerGroup{{
			Kind: robots.Sonar, Poses: []geom.Pose{{Y: 0.2, Yaw: 1.5}}, Cone: 0.4, MinRange: 0.3, MaxRange: 5, Rate: 3, Noise: 0.01, Dropout: 0.1, MaxIncidence: 0.7,
			Z: 0.2, Multipath: 0.2, Speckle: 0.01,
		}},
	}, r)
}

func TestTheBodyAndTheLimitsAreEnough(t *testing.T) {
	r, err := Parse("lab/cart.yaml", []byte("footprint: [[0.3, 0.2], [0.3, -0.2], [-0.1, -0.2], [-0.1, 0.2]]\n"+limits))
	require.NoError(t, err)
	require.Equal(t, "cart", r.Name)
	require.InDelta(t, math.Hypot(0.3, 0.2), r.Footprint.Reach(), 1e-12)
	require.InDelta(t, 1*DefaultCommandDelay+1.0/8, r.StoppingDistance(1), 1e-12)
}

func TestBadRobotsAreRefusedWithTheCause(t *testing.T) {
	edited := func(old, replacement string) string { return strings.Replace(everyKey, old, replacement, 1) }
	body := func(corners string) string { return "footprint: " + corners + "\n" + limits }
	for text, want := range map[string]string{
		limits: "radius or footprint is needed",
		everyKey + "footprint: [[1, 1], [-1, 1], [0, -1]]":                    "both given",
		body("[[1, 1], [-1, -1], [-1, 1], [1, -1]]"):                          "r.yaml:1: footprint needs at least three corners, in order",
		body("[[1, 1], [0, 0.2], [-1, 1], [0, -1]]"):                          "is not convex",
		body("[[0, 0], [1, 0], [1, 1], [0, 1]]"):                              "must surround the turning centre",
		body("[[250, 200], [-250, 200], [0, -200]]"):                          "give it in metres",
		edited("max_speed: 1", "max_speed: 0"):                                "r.yaml:2: max_speed must be from",
		edited("max_turn_rate: 2", "max_turn_rate: 90"):                       "r.yaml:4: max_turn_rate must be from",
		edited("max_acceleration: 4", "max_acceleration: 0.004"):              "r.yaml:2: max_speed takes 125 m to stop from",
		edited("fov: 4", "fov: 270"):                                          "r.yaml:14: lidars[0].fov must be from",
		edited("beams: 90", "beams: 1000000000"):                              "lidars[0].beams must be from 2 to 20000",
		edited("max_range: 9", "max_range: 0.05"):                             "must be less than max_range",
		edited("[0.1, 0, 3]", "[10, 0, 3]"):                                   "r.yaml:14: lidars[0].pose is 9.80 m outside the body",
		edited("[0, 0.2, 1.5]", "[0, 2, 1.5]"):                                "rangers[0].poses[0] is 1.80 m outside the body",
		edited("sweep: end", "sweep: middle"):                                 "must be one of start, end",
		body(`"[[1, 1], [-1, 1], [0, -1]"`):                                   "r.yaml:1: footprint is a list in quotes that is not valid",
		"\n" + body(`"[[1, 1], [-1, x], [0, -1]]"`):                           "r.yaml:2: footprint[1][1] must be a finite number",
		edited("sonar", "radar"):                                              "r.yaml:16: rangers[0].kind must be one of sonar, infrared",
		edited("dropout", "drop_out"):                                         "did you mean dropout?",
		edited("1.5]]", "1.5]"+strings.Repeat(", [0, 0, 0]", maxRangers)+"]"): "the limit is 240",
	} {
		_, err := Parse("r.yaml", []byte(text))
		require.ErrorContains(t, err, want)
	}
}

func TestAFootprintMayBeQuotedAsInNav2(t *testing.T) {
	const corners = "[ [0.3, 0.2], [0.3, -0.2], [-0.1, 0] ]"
	want, err := Parse("r.yaml", []byte("footprint: "+corners+"\n"+limits))
	require.NoError(t, err)
	got, err := Parse("r.yaml", []byte(`footprint: "`+corners+"\"\n"+limits))
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestASensorMayOverhangTheBody(t *testing.T) {
	_, err := Parse("r.yaml", []byte(strings.Replace(everyKey, "[0.1, 0, 3]", "[1.1, 0, 3]", 1)))
	require.NoError(t, err)
}

func TestValidateHoldsAMadeRobotToTheFilesRules(t *testing.T) {
	r, err := Parse("r.yaml", []byte(everyKey))
	require.NoError(t, err)
	require.NoError(t, Validate(&r))
	r.MaxAcceleration = math.NaN()
	require.ErrorContains(t, Validate(&r), "max_acceleration must be a finite number")
}

// Whatever is accepted is written and read back unchanged.
func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Add([]byte("radius: 0.3\nheight: 1.2\nmax_side_speed: 0.4\n" + limits +
		"cameras: [{pose: [0.1, 0, 0], z: 1, pitch: 0.4, fov: [1.5, 1], pixels: [32, 24], min_range: 0.2, max_range: 4, rate: 5, noise: 0.01}]\n"))
	f.Add([]byte("radius: 0.3\nmin_turn_radius: 0.7\n" + limits +
		"lidars: [{pose: [0, 0, 0], fov: 6, beams: 90, rings: 8, vertical_fov: 0.5, max_range: 9, rate: 7}]\n"))
	f.Add([]byte("footprint: [[0.3, 0.2], [0.3, -0.2], [-0.1, 0]]\n" + limits))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Parse("r.yaml", data)
		if err != nil {
			require.ErrorContains(t, err, "r.yaml")
			return
		}
		again, err := Parse("other.yaml", Marshal(&r))
		require.NoError(t, err)
		require.Equal(t, r, again)
	})
}
