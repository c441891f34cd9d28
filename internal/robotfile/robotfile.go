// Package robotfile reads and writes robot files.
package robotfile

import (
	"errors"
	"math"
	"path/filepath"
	"strings"

	"modnav/hardware/robots"
	"modnav/internal/yamlfile"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// What is assumed of a base whose file does not say. Both err towards a poor one.
const (
	DefaultCommandDelay  = 0.1
	DefaultOdometryDrift = 0.04
)

// Limits far above real use.
const (
	maxLidars  = 16
	maxRangers = 240
	maxBeams   = 20_000
	maxReach   = 10
	maxStop    = 50 // the navigator looks this far round the robot on every tick
	minSize    = 0.01
	overhang   = 1.0 // of a sensor beyond the body, unless the body itself reaches further
)

// Load reads a robot file. Unless the file gives a name, the robot is named after it.
func Load(path string) (robots.Spec, error) { return read(path, yamlfile.Read(path)) }

// Parse is Load for a file that is already in memory.
func Parse(path string, data []byte) (robots.Spec, error) {
	return read(path, yamlfile.Parse(path, data))
}

// Validate holds a robot that was made in another way, such as from parameters, to the rules of the file.
func Validate(r *robots.Spec) error {
	_, err := Parse("", Marshal(r))
	if fault := (*yamlfile.Error)(nil); errors.As(err, &fault) {
		return errors.New(strings.TrimSpace(fault.Key + " " + fault.Cause))
	}
	return err
}

func read(path string, root yamlfile.Value) (robots.Spec, error) {
	f := root.Expect(yamlfile.Robot).Document("name", "radius", "footprint", "max_speed", "max_reverse_speed", "max_turn_rate",
		"max_acceleration", "max_turn_acceleration", "command_delay", "odometry_drift",
		"max_side_speed", "min_turn_radius", "motor_lag", "dead_band", "command_timeout", "lidars", "rangers", "cameras", "height",
		"parts", "odometry_slip", "odometry_noise", "clock_offset")
	r := robots.Spec{Robot: robot.Robot{
		Name:                strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)),
		Footprint:           readBody(f),
		Height:              f.Get("height").FloatOr(0, minSize, maxReach),
		MaxSpeed:            f.Get("max_speed").Float(0.001, 20),
		MaxReverseSpeed:     f.Get("max_reverse_speed").Float(0, 20),
		MaxTurnRate:         f.Get("max_turn_rate").Float(0.001, 20),
		MaxSideSpeed:        f.Get("max_side_speed").FloatOr(0, 0, 20),
		MinTurnRadius:       f.Get("min_turn_radius").FloatOr(0, 0, maxStop),
		MaxAcceleration:     f.Get("max_acceleration").Float(0.001, 1000),
		MaxTurnAcceleration: f.Get("max_turn_acceleration").Float(0.001, 1000),
		CommandDelay:        f.Get("command_delay").FloatOr(DefaultCommandDelay, 0, 5),
		OdometryDrift:       f.Get("odometry_drift").FloatOr(DefaultOdometryDrift, 0, 0.5),
		MotorLag:            f.Get("motor_lag").FloatOr(0, 0, 5),
	}}
	r.CommandTimeout = f.Get("command_timeout").FloatOr(0, 0, 60)
	r.BaseHabits = readBaseHabits(f, r.Footprint)
	if r.MaxSideSpeed > 0 && r.MinTurnRadius > 0 {
		f.Get("min_turn_radius").Fail("and max_side_speed are both given, but a car cannot move sideways; keep one")
	}
	if stop := r.StoppingDistance(max(r.MaxSpeed, r.MaxSideSpeed)); stop > maxStop {
		f.Get("max_speed").Fail("takes %.0f m to stop from, with this max_acceleration and command_delay; the limit is %d m", stop, maxStop)
	}
	if name := f.Get("name"); name.Present() {
		r.Name = name.Text()
	}
	if band := f.Get("dead_band"); band.Present() {
		t := band.Tuple("[speed, turn rate]", 2)
		r.DeadBand = geom.Velocity{Speed: t[0].Float(0, r.MaxSpeed), TurnRate: t[1].Float(0, r.MaxTurnRate)}
	}
	for _, item := range f.Get("lidars").List(maxLidars) {
		r.Lidars = append(r.Lidars, readLidar(item, r.Footprint))
	}
	for _, item := range f.Get("cameras").List(maxCameras) {
		r.Cameras = append(r.Cameras, readCamera(item, r.Footprint))
	}
	rangers := 0
	for _, item := range f.Get("rangers").List(maxRangers) {
		group := readRangers(item, r.Footprint)
		rangers += len(group.Poses)
		if rangers > maxRangers {
			item.Fail("takes the robot past %d rangers", maxRangers)
		}
		r.Rangers = append(r.Rangers, group)
	}
	return r, root.Err()
}

func readBody(f yamlfile.Fields) geom.Footprint {
	radius, corners := f.Get("radius"), f.Get("footprint").Unquoted()
	switch {
	case radius.Present() && corners.Present():
		corners.Fail("and radius are both given; keep one")
	case !radius.Present() && !corners.Present():
		radius.Fail("or footprint is needed, as in `radius: 0.22`")
	case radius.Present():
		return geom.Disc(radius.Float(minSize, maxReach))
	}
	body := corners.Polygon()
	if body.Reach() > maxReach {
		corners.Fail("reaches %.0f m from the turning centre; give it in metres, up to %d", body.Reach(), maxReach)
	} else if body.Distance(geom.Vec{}) > -minSize {
		corners.Fail("must surround the turning centre, [0, 0], by at least %g m", minSize)
	}
	return body
}

func readLidar(v yamlfile.Value, body geom.Footprint) robots.Lidar {
	f := v.Fields("pose", "fov", "beams", "min_range", "max_range", "rate", "noise", "upside_down", "clockwise",
		"z", "no_return", "sweep", "latency", "jitter", "loss", "dropout", "mixed_pixels", "speckle", "rings", "vertical_fov")
	l := robots.Lidar{
		Pose:        readMount(f.Get("pose"), body),
		Z:           readHeight(f),
		FOV:         f.Get("fov").Float(0.001, 6.3), // 2π, however it was rounded
		Beams:       f.Get("beams").Int(2, maxBeams),
		Rate:        f.Get("rate").Float(0.1, 200),
		Noise:       f.Get("noise").FloatOr(0, 0, 1),
		UpsideDown:  f.Get("upside_down").Flag(),
		Clockwise:   f.Get("clockwise").Flag(),
		LidarHabits: readLidarHabits(f),
	}
	l.MinRange, l.MaxRange = readSpan(f)
	readRings(f, &l)
	return l
}

func readRangers(v yamlfile.Value, body geom.Footprint) robots.RangerGroup {
	f := v.Fields("kind", "poses", "cone", "min_range", "max_range", "rate", "noise", "dropout", "max_incidence",
		"z", "multipath", "speckle")
	g := robots.RangerGroup{
		Kind:         f.Get("kind").OneOf(robots.Sonar, robots.Infrared),
		Cone:         f.Get("cone").Float(0, 3),
		Rate:         f.Get("rate").Float(0.1, 200),
		Noise:        f.Get("noise").FloatOr(0, 0, 1),
		Dropout:      readShare(f.Get("dropout")),
		MaxIncidence: f.Get("max_incidence").FloatOr(0, 0.01, math.Pi),
		Z:            readHeight(f),
		Multipath:    readShare(f.Get("multipath")),
		Speckle:      readShare(f.Get("speckle")),
	}
	g.MinRange, g.MaxRange = readSpan(f)
	for _, item := range f.Get("poses").List(maxRangers) {
		g.Poses = append(g.Poses, readMount(item, body))
	}
	if len(g.Poses) == 0 {
		f.Get("poses").Fail("is missing: give a list of [x, y, yaw]")
	}
	return g
}

func readMount(v yamlfile.Value, body geom.Footprint) geom.Pose {
	pose := v.Pose()
	checkAboard(v, pose.Position(), body)
	return pose
}

// checkAboard refuses a place that no bracket would reach, which is nearly always a slip of the unit.
func checkAboard(v yamlfile.Value, place geom.Vec, body geom.Footprint) {
	outside, most := body.Distance(place), max(overhang, body.Reach())
	if outside > most {
		v.Fail("is %.2f m outside the body, and the limit is %.3g m; give it in metres from the turning centre", outside, most)
	}
}

func readHeight(f yamlfile.Fields) float64 {
	return f.Get("z").FloatOr(robots.DefaultSensorHeight, 0, maxReach)
}

func readSpan(f yamlfile.Fields) (nearest, farthest float64) {
	nearest = f.Get("min_range").FloatOr(0, 0, 1000)
	farthest = f.Get("max_range").Float(minSize, 1000)
	if nearest >= farthest {
		f.Get("min_range").Fail("must be less than max_range, which is %g", farthest)
	}
	return nearest, farthest
}
