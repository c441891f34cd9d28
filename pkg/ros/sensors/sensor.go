package sensors

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/ros/tf"
)

// Kind is how a sensor measures.
type Kind uint8

// The kinds. Sonar and Infrared are rangers: one reading, of the nearest thing anywhere in a cone.
const (
	Lidar Kind = iota
	Sonar
	Infrared
)

// TrustedSilence is the number of a ranger's readings with no echo, in a row, that show emptiness and not a lost echo.
const TrustedSilence = 3

const maxUsefulRange = 100.0

// Sensor is one lidar or ranger, and its latest reading.
type Sensor struct {
	StreamMonitor
	Frame              string
	Index              int // in Suite.Sensors
	Kind               Kind
	Mount              geom.Vec   // in the base frame
	Beams              []geom.Vec // unit vectors in the base frame; a ranger has one, its axis
	Cone               float64    // a ranger's full angle
	MinRange, MaxRange float64

	Base geom.Pose // the robot in the odometry frame when the reading was taken
	// Ranges follow REP 117: -Inf is too near to measure, +Inf is no echo, and NaN is a fault.
	Ranges []float64
	// Lost marks the beams with no echo where the previous reading had one. They do not show free space.
	Lost []bool

	// Silences counts a ranger's readings with no echo since its latest with one. NaN is neither.
	Silences int

	// A ranger's latest echo, +Inf before the first, and the pose at which it was heard.
	echo     float64
	echoBase geom.Pose

	valid     float64
	measuring bool    // not all NaN
	middle    float64 // the bearing at the centre of its view
	halfView  float64
	repeated  float64 // how far the robot has driven since the readings last changed
	layout    layout
	mount     tf.Transform
}

type layout struct {
	kind              Kind
	first, step, cone float64
	beams             int
}

// Alive reports whether the sensor is delivering readings on time.
func (s *Sensor) Alive(now float64) bool { return s.measuring && !s.Overdue(now) }

// Valid is the recent share of readings that were on time, not NaN and not a lost echo.
func (s *Sensor) Valid(now float64) float64 {
	if s.Overdue(now) {
		return 0
	}
	return s.valid
}

// Trouble says in a sentence why the sensor is not alive.
func (s *Sensor) Trouble(now float64) string {
	if !s.Overdue(now) {
		return "sensor " + s.Frame + " reports only NaN"
	}
	return "sensor " + s.Frame + " " + s.complaint()
}

// Origin is where the sensor stood, in the odometry frame, when the reading was taken.
func (s *Sensor) Origin() geom.Vec { return s.Base.Apply(s.Mount) }

// Faces reports whether the sensor looks within slack of a bearing in the base frame.
func (s *Sensor) Faces(bearing, slack float64) bool {
	return len(s.Beams) > 0 && math.Abs(geom.Wrap(bearing-s.middle)) <= s.halfView+slack
}

func (s *Sensor) aim(mount tf.Transform, shape layout) {
	if mount == s.mount && shape == s.layout {
		return
	}
	s.mount, s.layout = mount, shape
	s.Kind, s.Cone, s.Mount = shape.kind, shape.cone, mount.Planar().Position()
	s.Beams = s.Beams[:0]
	for i := range shape.beams {
		shadow := mount.Shadow(geom.Unit(shape.first + shape.step*float64(i)))
		s.Beams = append(s.Beams, geom.Unit(shadow.Angle()))
	}
	s.middle, s.halfView = s.Beams[shape.beams/2].Angle(), (s.Cone+s.BeamStep()*float64(shape.beams-1))/2
	if len(s.Ranges) != shape.beams {
		s.Ranges, s.Lost = slices.Repeat([]float64{math.Inf(1)}, shape.beams), make([]bool, shape.beams)
	}
}

func (s *Sensor) store(raw []float32) {
	faulty, lost := 0, 0
	for i, previous := range s.Ranges {
		r := s.normalise(raw[i])
		if s.Kind != Lidar {
			for _, other := range raw[1:] {
				if other := s.normalise(other); other < r || math.IsNaN(r) {
					r = other
				}
			}
		}
		s.Ranges[i], s.Lost[i] = r, math.IsInf(r, 1) && previous < r
		if s.Lost[i] {
			lost++
		} else if math.IsNaN(r) {
			faulty++
		}
	}
	if r := s.Ranges[0]; math.IsInf(r, 1) {
		s.Silences++
	} else if !math.IsNaN(r) {
		s.echo, s.echoBase, s.Silences = r, s.Base, 0
	}
	s.measuring = faulty < len(s.Ranges)
	share := 1 - float64(faulty+lost)/float64(len(s.Ranges))
	s.valid += 0.2 * (share - s.valid)
}

func (s *Sensor) normalise(raw float32) float64 {
	switch r := float64(raw); {
	case math.IsInf(r, -1):
		return r
	case r >= s.MaxRange, r == 0 && (s.Kind == Lidar || s.MinRange > 0):
		return math.Inf(1) // older drivers write the maximum, or zero, for no echo
	case r < s.MinRange && s.Kind != Lidar:
		return math.Inf(-1) // a ranger's short reading is no stray reflection, and must not be thrown away
	case r < s.MinRange:
		return math.NaN()
	default:
		return r
	}
}
