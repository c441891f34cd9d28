// Package sensors turns a base's raw topics into readings that can be trusted: placed in the odometry frame
// at the time they were taken, with every driver's way of saying "nothing there" made one, and with each
// sensor's health. Every node that needs raw ranges runs its own Suite, so that none depends on another.
package sensors

import (
	"fmt"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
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

// Sources says where a base's data is.
type Sources struct {
	OdomFrame, BaseFrame    string
	OdomTopic               string
	ScanTopics, RangeTopics []string
}

// Suite is all of a robot's sensors, told apart by their frames.
type Suite struct {
	*Odometry
	Frames  *tf.Buffer
	Sensors []*Sensor // in order of first appearance

	node    bus.Node
	sources Sources
	byFrame map[string]*Sensor
	handle  func(*Sensor)
}

// Listen subscribes to a base, and calls handle with a sensor each time it holds a new reading.
func Listen(n bus.Node, sources Sources, handle func(*Sensor)) *Suite {
	frames := tf.Listen(n)
	s := &Suite{
		Odometry: listenToOdometry(n, sources, frames),
		Frames:   frames,
		node:     n, sources: sources, byFrame: map[string]*Sensor{}, handle: handle,
	}
	for _, name := range sources.ScanTopics {
		bus.Subscribe(n, topics.Scan.Named(name), s.onScan)
	}
	for _, name := range sources.RangeTopics {
		bus.Subscribe(n, topics.Ranges.Named(name), s.onRange)
	}
	n.OnTimeJump(func() {
		for _, sensor := range s.Sensors {
			sensor.StreamMonitor = StreamMonitor{period: sensor.period}
		}
	})
	return s
}

// Silence says in a sentence why no sensor is delivering, and is empty if one is.
func (s *Suite) Silence() string {
	if len(s.Sensors) == 0 {
		return fmt.Sprintf("no range data has arrived on %v or %v", s.sources.ScanTopics, s.sources.RangeTopics)
	}
	now, awaited := s.node.Now(), s.awaited()
	if now <= awaited.due()+grace && slices.ContainsFunc(s.Sensors, func(sensor *Sensor) bool { return sensor.Alive(now) }) {
		return ""
	}
	first := awaited.Trouble(now)
	if len(s.Sensors) > 1 {
		return fmt.Sprintf("none of the %d sensors is delivering: %s", len(s.Sensors), first)
	}
	return first
}

// awaited returns the sensor whose turn is next. A slow ring has gone silent when that one is late and no other has
// spoken, long before the last of them is overdue.
func (s *Suite) awaited() *Sensor {
	latest := s.Sensors[0]
	for _, sensor := range s.Sensors {
		if sensor.alive && (!latest.alive || sensor.measured > latest.measured) {
			latest = sensor
		}
	}
	next := latest
	for _, sensor := range s.Sensors {
		if sensor.alive && sensor.due() > latest.measured && sensor.due() < next.due() {
			next = sensor
		}
	}
	return next
}

func (s *Suite) onScan(m *msgs.LaserScan) {
	sensor := s.sensor(m.Header.FrameID)
	if sensor == nil {
		return
	}
	beams, first, step := len(m.Ranges), float64(m.AngleMin), float64(m.AngleIncrement)
	if beams == 1 {
		step = 0 // simulators divide by zero here
	}
	spread := step * float64(beams-1)
	if beams == 0 || beams > MaxBeams || !(math.Abs(first)+math.Abs(spread) < 100) {
		sensor.refusal = fmt.Sprintf("sends scans of %d beams from %g rad in steps of %g, which cannot be used", beams, first, step)
		return
	}
	shape := layout{kind: Lidar, first: first, step: step, beams: beams}
	if spread == 0 || beams <= RangerBeams && math.Abs(spread) <= RangerCone {
		shape = layout{kind: Sonar, first: first + spread/2, beams: 1, cone: math.Abs(spread)}
	}
	s.accept(sensor, m.Header.Stamp, shape, m.RangeMin, m.RangeMax, m.Ranges)
}

func (s *Suite) onRange(m *msgs.Range) {
	sensor := s.sensor(m.Header.FrameID)
	if sensor == nil {
		return
	}
	shape := layout{kind: Sonar, beams: 1, cone: float64(m.FieldOfView)}
	if m.RadiationType == msgs.Infrared {
		shape.kind = Infrared
	}
	if !(shape.cone >= 0 && shape.cone < math.Pi) {
		sensor.refusal = fmt.Sprintf("has a field of view of %g; it must be in radians and under π", shape.cone)
		return
	}
	s.accept(sensor, m.Header.Stamp, shape, m.MinRange, m.MaxRange, []float32{m.Range})
}

func (s *Suite) sensor(frame string) *Sensor {
	sensor := s.byFrame[frame]
	if sensor == nil && len(s.Sensors) < MaxSensors {
		sensor = &Sensor{Frame: frame, Index: len(s.Sensors), valid: 1, echo: math.Inf(1)}
		s.byFrame[frame], s.Sensors = sensor, append(s.Sensors, sensor)
	}
	return sensor
}

func (s *Suite) accept(sensor *Sensor, stamp msgs.Time, shape layout, nearest, farthest float32, ranges []float32) {
	now, taken := s.node.Now(), stamp.Seconds()
	mount, _, mounted := s.Frames.Lookup(s.sources.BaseFrame, sensor.Frame, taken)
	base, placed := s.placeReading(taken)
	switch {
	case !(nearest >= 0 && farthest >= nearest && farthest > 0):
		sensor.refusal = fmt.Sprintf("claims to measure from %g to %g m", nearest, farthest)
	case !mounted:
		sensor.refusal = "cannot be placed: " + s.Frames.Missing(s.sources.BaseFrame, sensor.Frame)
	case sensor.frozen(ranges, taken, s.Velocity.Speed):
		sensor.refusal = "repeats one scan while the robot moves"
	case !sensor.Beat(now, taken):
	case !placed:
		sensor.StreamMonitor = StreamMonitor{period: sensor.period, refusal: "cannot be placed without odometry"}
	default:
		sensor.Base, sensor.MinRange, sensor.MaxRange = base, float64(nearest), min(float64(farthest), maxUsefulRange)
		sensor.aim(mount, shape)
		if sensor.store(ranges); sensor.measuring {
			sensor.measured = now
		}
		s.handle(sensor)
	}
}
