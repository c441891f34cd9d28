// Package sensors subscribes to a base's odometry and range sensors. It puts their stamps on the node's clock, passes
// each reading through the conditioning stage, and follows each stream's health. Every node that needs ranges has a
// Set of its own, so that none depends on another.
package sensors

import (
	"fmt"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/tf"
)

// Limits far above real use. Anything beyond them is refused.
const (
	MaxSensors = 256
	MaxBeams   = 20_000
)

// A scan with no more beams than this, in a cone no wider, is a simulator's stand-in for one ranger.
const (
	RangerBeams = 16
	RangerCone  = 1.1
)

const maxUsefulRange = 100.0

// Sources says where a base's data is.
type Sources struct {
	OdomFrame, BaseFrame     string
	OdomTopic                string
	ScanTopics, RangeTopics  []string
	CloudTopics, DepthTopics []string `json:",omitempty"`
	// Required holds those of the sensor topics that the user named. Each must deliver before the robot sets off.
	Required []string `json:",omitempty"`
}

// Channels lists the sensors' topics, with the calibration of each camera.
func (s *Sources) Channels() (all []topics.Channel) {
	for _, name := range s.ScanTopics {
		all = append(all, topics.Scan.Named(name).Channel())
	}
	for _, name := range s.RangeTopics {
		all = append(all, topics.Ranges.Named(name).Channel())
	}
	for _, name := range s.CloudTopics {
		all = append(all, topics.Cloud.Named(name).Channel())
	}
	for _, name := range s.DepthTopics {
		all = append(all, topics.CameraInfoOf(name).Channel(), topics.DepthImage.Named(name).Channel())
	}
	return all
}

// RequiredChannels is those of Channels that the user named.
func (s *Sources) RequiredChannels() []topics.Channel {
	return slices.DeleteFunc(s.Channels(), func(c topics.Channel) bool { return !slices.Contains(s.Required, c.Name) })
}

// Set is all of a robot's sensors, told apart by their topics and frames.
type Set struct {
	*Odometry
	Frames  *tf.Buffer
	Sensors []*Sensor // in order of first appearance
	// Interval is the least time between two scans of one lidar that are conditioned. Those between are only signs of life.
	Interval float64

	node     bus.Node
	sources  Sources
	body     geom.Footprint
	byName   map[[2]string]*Sensor
	handle   func(*Sensor)
	reading  scan.Reading
	single   [1]float32
	required []topics.Channel
	cloud    scan.Cloud
	image    depthImage
	axes     axes
}

// Listen subscribes to the base of a robot with the given body, and calls handle with a sensor each time it holds a
// new scan.
func Listen(n bus.Node, sources Sources, r *robot.Robot, handle func(*Sensor)) *Set {
	frames := tf.Listen(n)
	s := &Set{
		Odometry: listenToOdometry(n, sources, frames, r.Drive() == robot.Mecanum),
		Frames:   frames,
		node:     n, sources: sources, body: r.Footprint, byName: map[[2]string]*Sensor{}, handle: handle,
		required: sources.RequiredChannels(), cloud: scan.Cloud{Top: r.Top()},
	}
	for _, name := range sources.ScanTopics {
		bus.Subscribe(n, topics.Scan.Named(name), func(m *msgs.LaserScan) { s.onScan(name, m) })
	}
	for _, name := range sources.RangeTopics {
		bus.Subscribe(n, topics.Ranges.Named(name), func(m *msgs.Range) { s.onRange(name, m) })
	}
	s.listenInDepth()
	n.OnTimeJump(func() {
		for _, sensor := range s.Sensors {
			sensor.restart()
		}
	})
	return s
}

func (s *Set) onScan(topic string, m *msgs.LaserScan) {
	sensor := s.sensor(topic, m.Header.FrameID)
	if sensor == nil {
		return
	}
	beams := len(m.Ranges)
	first := float64(m.AngleMin)
	step := float64(m.AngleIncrement)
	if beams == 1 {
		step = 0 // simulators divide by zero here
	}
	spread := step * float64(beams-1)
	if beams == 0 || beams > MaxBeams || !(math.Abs(first)+math.Abs(spread) < 100) {
		sensor.refusal = fmt.Sprintf("sends scans of %d beams from %g rad in steps of %g, which cannot be used", beams, first, step)
		return
	}
	shape := scan.Geometry{Kind: scan.Lidar, Bearing: first, Step: step}
	if math.Abs(spread) < 1e-6 || beams <= RangerBeams && math.Abs(spread) <= RangerCone {
		shape = scan.Geometry{Kind: scan.Sonar, Bearing: first + spread/2, Cone: math.Abs(spread)}
	}
	shape.MinRange, shape.MaxRange = float64(m.RangeMin), float64(m.RangeMax)
	s.reading = scan.Reading{Geometry: shape, BeamTime: float64(m.TimeIncrement), Ranges: m.Ranges}
	s.accept(sensor, m.Header.Stamp.Seconds())
}

func (s *Set) onRange(topic string, m *msgs.Range) {
	sensor := s.sensor(topic, m.Header.FrameID)
	if sensor == nil {
		return
	}
	shape := scan.Geometry{Kind: scan.Sonar, Cone: float64(m.FieldOfView), MinRange: float64(m.MinRange), MaxRange: float64(m.MaxRange)}
	if m.RadiationType == msgs.Infrared {
		shape.Kind = scan.Infrared
	}
	if !(shape.Cone >= 0 && shape.Cone < math.Pi) {
		sensor.refusal = fmt.Sprintf("has a field of view of %g; it must be in radians and under π", shape.Cone)
		return
	}
	s.single[0] = m.Range
	s.reading = scan.Reading{Geometry: shape, Ranges: s.single[:]}
	s.accept(sensor, m.Header.Stamp.Seconds())
}

func (s *Set) sensor(topic, frame string) *Sensor {
	name := [2]string{topic, frame}
	sensor := s.byName[name]
	if sensor == nil && len(s.Sensors) < MaxSensors {
		sensor = &Sensor{
			Conditioner: scan.NewConditioner(s.body), Topic: topic, Frame: frame, Index: len(s.Sensors),
			measured: never, conditioned: never,
		}
		s.byName[name], s.Sensors = sensor, append(s.Sensors, sensor)
	}
	return sensor
}

// accept takes in the reading, whose geometry is still that of the sensor's own frame.
func (s *Set) accept(sensor *Sensor, stamp float64) {
	r := &s.reading
	mount, mounted := s.mountOf(sensor, stamp)
	spare := r.Kind == scan.Lidar && !sensor.Blind && math.Abs(stamp-sensor.conditioned) < s.Interval
	switch {
	case !(r.MinRange >= 0 && r.MaxRange >= r.MinRange && r.MaxRange > 0):
		sensor.refusal = fmt.Sprintf("claims to measure from %g to %g m", r.MinRange, r.MaxRange)
	case !mounted:
	case !spare && sensor.frozen(r.Ranges, stamp, s.Odometry): // a repeat is judged by the scan that was conditioned
		sensor.refusal = "repeats one scan while the robot moves"
	case !sensor.Beat(s.node.Now(), stamp):
	case spare:
		sensor.measured = s.node.Now()
	default:
		toBaseFrame(&r.Geometry, mount)
		s.condition(sensor)
	}
}

func (s *Set) mountOf(sensor *Sensor, stamp float64) (tf.Transform, bool) {
	mount, _, mounted := s.Frames.Lookup(s.sources.BaseFrame, sensor.Frame, stamp)
	if !mounted {
		sensor.refusal = "cannot be placed: " + s.Frames.Missing(s.sources.BaseFrame, sensor.Frame)
	}
	return mount, mounted
}

func (s *Set) placeable(sensor *Sensor, until float64) bool {
	covered := s.covers(until)
	if !covered {
		sensor.refusal = "cannot be placed without odometry"
		// A timing that puts a scan after its own arrival is wrong, and would refuse the very scans that could mend it.
		if until > s.node.Now()+Jitter {
			sensor.timing = scan.Timing{}
		}
	}
	return covered
}

// facing returns the bearing of a frame's x axis in its parent, and which way up it is.
func facing(mount tf.Transform) (bearing float64, upsideDown bool) {
	ahead, left := mount.Shadow(geom.Vec{X: 1}), mount.Shadow(geom.Vec{Y: 1})
	return ahead.Angle(), ahead.Cross(left) < 0
}

func toBaseFrame(g *scan.Geometry, mount tf.Transform) {
	bearing, upsideDown := facing(mount)
	if upsideDown {
		g.Bearing, g.Step = -g.Bearing, -g.Step
	}
	g.Bearing += bearing
	g.Mount = mount.Position()
	g.Height = mount.Height()
	g.MaxRange = min(g.MaxRange, maxUsefulRange)
}

func (s *Set) condition(sensor *Sensor) {
	r := &s.reading
	sweep := sweepTime(len(r.Ranges), r.BeamTime, sensor.Period())
	r.Time = sensor.firstBeamAt(sweep, s.Odometry)
	if !s.placeable(sensor, r.Time+sweep) {
		return
	}
	if sweep == 0 {
		r.BeamTime = 0
	} else if r.BeamTime < 0 { // the last beam was taken first
		r.Time += sweep
	}
	sensor.Add(r, s.Odometry)
	sensor.conditioned = sensor.stamp
	s.deliver(sensor)
}

func (s *Set) deliver(sensor *Sensor) {
	if sensor.Kind == scan.Lidar {
		sensor.timing.Add(&sensor.Scan, s.Odometry)
	}
	if !sensor.Blind {
		sensor.measured = s.node.Now()
		s.handle(sensor)
	}
}
