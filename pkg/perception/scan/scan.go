// Package scan is the one conditioning stage between a range sensor's driver and everything that uses its readings.
//
// A Reading goes in as the driver sent it. A Scan comes out: rays in the odometry frame, each placed where the robot
// was when it was taken, and each saying what it proves. Rays lie at one height, so the scan of a Cloud
// has a Relief besides: the floor, and what stands on it or is missing from it. Nothing is allocated once the buffers have grown.
package scan

import (
	"math"

	"modnav/pkg/geom"
)

// Kind is how a sensor measures.
type Kind uint8

// The kinds. Sonar and Infrared are rangers: one reading, of the nearest thing anywhere in a cone. Depth is a
// camera, or a 3D lidar that is not asked for a level scan: its one ray and its cone only say where it looks.
const (
	Lidar Kind = iota
	Sonar
	Infrared
	Depth
)

// Evidence is what a ray proves.
type Evidence uint8

// The kinds of evidence.
const (
	// Unknown proves nothing.
	Unknown Evidence = iota
	// Echo proves something solid at the ray's range, and nothing before it.
	Echo
	// TooNear proves something solid within the ray's range, which is the sensor's least.
	TooNear
	// Silence is no return, however the driver spelt it. The way may be empty, or something dark or too near is in it.
	Silence
	// Inferred is a ray that measured nothing of use, and is taken to be as open as those beside it.
	Inferred
)

// Ray is one beam of a lidar, or the axis of a ranger's cone.
type Ray struct {
	Origin, Direction geom.Vec
	Range             float64 // how far the way seems empty
	Evidence          Evidence
}

// Solid reports whether the ray proves an obstacle.
func (r *Ray) Solid() bool { return r.Evidence == Echo || r.Evidence == TooNear }

// End is the point at the ray's range.
func (r *Ray) End() geom.Vec { return r.Origin.Add(r.Direction.Scale(r.Range)) }

// Geometry is where a sensor sits on the robot, and what it can measure.
type Geometry struct {
	Kind               Kind
	Mount              geom.Vec // in the base frame
	Height             float64  // above the base frame
	Bearing            float64  // of the first beam, in the base frame
	Step               float64  // the signed angle between a lidar's beams
	Cone               float64  // a ranger's full angle
	MinRange, MaxRange float64
}

// Reading is one message of a sensor.
type Reading struct {
	Geometry
	Time     float64   // of the first beam
	BeamTime float64   // from each beam to the next
	Ranges   []float32 // in any driver's spelling; the beams of a ranger all lie in its one cone
}

// Scan is a conditioned reading.
type Scan struct {
	Geometry
	Time  float64   // of the middle ray
	Base  geom.Pose // the robot at that time
	Rays  []Ray
	Fan   Fan     // of a lidar's rays
	Noise float64 // the deviation of a lidar's ranges, as measured
	Valid float64 // the recent share of rays that were neither faulty nor a lost echo
	// Cropped is the sector, in bearings from straight behind the robot, that a lidar's driver seems to blank.
	Cropped [2]float64
	// Blind says that the sensor measures nothing: a ranger reads NaN, or a lidar has lost all its echoes at once.
	Blind bool
	// Relief is nil unless the sensor sees in three dimensions.
	Relief *Relief

	// Heard is a ranger's latest solid ray, and Silences counts its readings with no echo since.
	Heard    Ray
	Silences int
	// Lone says that a ranger's latest echo came among silences, and not from what the one before came from. Sound that
	// glances off a smooth wall and comes back by another way reads so, and too long.
	Lone bool
	// Left is the last echo of something that a ranger had heard more than once, if this reading shows that it has gone
	// out of the cone.
	Left Ray
}

// Axis is the bearing of the middle of the sensor's view, in the base frame.
func (s *Scan) Axis() float64 { return s.Bearing + s.Step*float64(len(s.Rays)-1)/2 }

// Faces reports whether the sensor looks within slack of a bearing in the base frame.
func (s *Scan) Faces(bearing, slack float64) bool {
	view := s.Cone + math.Abs(s.Step)*float64(len(s.Rays)-1)
	return len(s.Rays) > 0 && math.Abs(geom.Wrap(bearing-s.Axis())) <= view/2+slack && !s.cropped(geom.Wrap(bearing-math.Pi), slack)
}

// Odometry tells where the robot was.
type Odometry interface {
	PoseAt(time float64) geom.Pose
}

// Conditioner turns one sensor's readings into scans. It holds the latest.
type Conditioner struct {
	Scan

	body     geom.Footprint
	padded   []float32
	level    []float32
	lone     loneEchoes
	crop     crop
	unbroken int  // a ranger's echoes since its latest silence
	repeated bool // its latest came from what the one before did
	echoes   int  // of the latest scan with any, those well within the lidar's range
}

// NewConditioner returns a conditioner for a sensor on a robot with the given body.
func NewConditioner(body geom.Footprint) *Conditioner {
	return &Conditioner{body: body, unbroken: TrustedSilence, Scan: Scan{Valid: 1, Noise: firstNoise}}
}

// Add takes in a reading, which must have at least one range, and a lidar's at least two.
func (c *Conditioner) Add(r *Reading, odometry Odometry) {
	if r.Kind == Lidar {
		c.addSweep(r, odometry)
	} else {
		c.addCone(r, odometry)
	}
}

func (c *Conditioner) noteValid(share float64) { c.Valid += 0.2 * (share - c.Valid) }
