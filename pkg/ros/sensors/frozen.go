package sensors

import "math"

// frozen reports whether a lidar's driver is sending its last scan again under new stamps: not one beam has changed,
// though the robot has moved.
func (s *Sensor) frozen(raw []float32, taken, speed float64) bool {
	const noticeable = 0.03 // metres
	if !s.alive || !s.unchanged(raw) || s.featureless() {
		s.repeated = 0
	} else if math.Abs(s.repeated) <= noticeable {
		s.repeated += speed * (taken - s.stamp)
	}
	return math.Abs(s.repeated) > noticeable
}

func (s *Sensor) unchanged(raw []float32) bool {
	if s.Kind != Lidar || len(raw) != len(s.Ranges) {
		return false
	}
	for i, before := range s.Ranges {
		if r := s.normalise(raw[i]); r != before && (!math.IsNaN(r) || !math.IsNaN(before)) {
			return false
		}
	}
	return true
}

// featureless reports whether a faultless lidar could see the same after driving on: every echo lies on a straight
// wall to one side or the other, or all are at one distance, which is how some drivers say that there is none.
func (s *Sensor) featureless() bool {
	const flat = 0.005
	var first, left, right float64
	corridor, ring := true, true
	agrees := func(reference *float64, value float64) bool {
		if *reference == 0 {
			*reference = value
		}
		return math.Abs(value-*reference) < flat
	}
	for i, r := range s.Ranges {
		if !(r > 0 && r < s.MaxRange) {
			continue
		}
		wall, aside := &left, r*s.Beams[i].Y
		if aside < 0 {
			wall = &right
		}
		corridor, ring = corridor && agrees(wall, aside), ring && agrees(&first, r)
	}
	return corridor || ring
}
