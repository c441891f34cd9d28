package sensors

import (
	"fmt"
	"math"
	"slices"

	"modnav/pkg/perception/scan"
)

// Unheard says in a sentence which required topic has yet to deliver a usable reading, and is empty if all have.
func (s *Set) Unheard() string {
	for _, channel := range s.required {
		topic := channel.Name
		onTopic := func(sensor *Sensor) bool { return sensor.Topic == topic }
		if slices.ContainsFunc(s.Sensors, func(sensor *Sensor) bool { return onTopic(sensor) && sensor.measured != never }) {
			continue
		}
		if i := slices.IndexFunc(s.Sensors, onTopic); i >= 0 {
			return "nothing usable has arrived on " + topic + ": " + s.Sensors[i].Trouble(s.node.Now())
		}
		return "no sensor_msgs/" + channel.Type.Name() + " has arrived on " + topic + ": check the topic's name and its type"
	}
	return ""
}

// RangesLate is how long past due the next reading of any sensor is, and how late it may be.
func (s *Set) RangesLate() (late, patience float64) {
	if len(s.Sensors) == 0 {
		return math.Inf(1), leastPatience
	}
	awaited := s.awaited()
	if !awaited.alive {
		return math.Inf(1), leastPatience
	}
	return s.node.Now() - awaited.due(), awaited.Patience()
}

// Silence says in a sentence why no sensor is delivering, and is empty if one is.
func (s *Set) Silence() string {
	if len(s.Sensors) == 0 {
		return fmt.Sprintf("no range data has arrived on %v or %v", s.sources.ScanTopics, s.sources.RangeTopics)
	}
	if late, patience := s.RangesLate(); late <= patience {
		return ""
	}
	first := s.awaited().Trouble(s.node.Now())
	if len(s.Sensors) > 1 {
		return fmt.Sprintf("none of the %d sensors is delivering: %s", len(s.Sensors), first)
	}
	return first
}

// awaited returns the sensor whose turn is next. A slow ring has gone silent when that one is late and no other has
// spoken, long before the last of them is overdue.
func (s *Set) awaited() *Sensor {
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

// HasLidar reports whether one is alive.
func (s *Set) HasLidar() bool {
	now := s.node.Now()
	return slices.ContainsFunc(s.Sensors, func(sensor *Sensor) bool { return sensor.Kind == scan.Lidar && sensor.Alive(now) })
}

// BlindZoneCovered reports whether another live ranger watches the zone in which this one is too near to measure.
func (s *Set) BlindZoneCovered(sensor *Sensor) bool {
	now := s.node.Now()
	return slices.ContainsFunc(s.Sensors, func(other *Sensor) bool { return other.Covers(&sensor.Scan) && other.Alive(now) })
}
