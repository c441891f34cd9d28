package robots

import (
	"slices"

	"modnav/pkg/geom"
)

// BaseHabits are the ways in which a real base falls short. The zero value is a flawless one.
type BaseHabits struct {
	Parts       []Part
	Slip        Slip
	TwistNoise  geom.Velocity // deviations of the reported velocity while the base moves
	ClockOffset float64       // added to every stamp that the robot sends
}

// A Part is a post of the robot's own, which its lidars see.
type Part struct {
	Centre geom.Vec
	Radius float64
}

// Slip holds the deviations of the odometry's random walk.
type Slip struct {
	Distance        float64 // m for each √m driven
	Turn            float64 // rad for each √rad turned
	TurnPerDistance float64 // rad for each √m driven
}

// The values of LidarHabits.NoReturn.
const (
	WritesInf  = "inf"
	WritesNaN  = "nan"
	WritesZero = "zero"
)

// The values of LidarHabits.Sweep.
const (
	StampAtStart = "start"
	StampAtEnd   = "end"
)

// LidarHabits are the ways in which a real lidar and its driver fall short. The zero value is a flawless one.
type LidarHabits struct {
	NoReturn        string  // what it writes for too far, too near and lost beams; empty for REP 117
	Sweep           string  // where in the sweep its stamp is; empty if all beams are taken at once
	Latency, Jitter float64 // from the last beam to delivery: a constant, and the mean of an exponential
	Loss            float64 // the share of scans that never arrive
	Dropout         float64 // the share of beams that are lost, in runs
	MixedPixels     float64 // the chance that a beam at an edge reads between the edge and what is behind it
	Speckle         float64 // the share of beams that are false
}

// Habits lists, by their keys in a robot file, the habits of real hardware that the robot has.
func (s *Spec) Habits() []string {
	var keys []string
	add := func(key string, has bool) {
		if has && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	add("parts", len(s.Parts) > 0)
	add("odometry_slip", s.Slip != Slip{})
	add("odometry_noise", s.TwistNoise != geom.Velocity{})
	add("clock_offset", s.ClockOffset != 0)
	for _, l := range s.Lidars {
		add("no_return", l.NoReturn != "")
		add("sweep", l.Sweep != "")
		add("latency", l.Latency > 0)
		add("jitter", l.Jitter > 0)
		add("loss", l.Loss > 0)
		add("dropout", l.Dropout > 0)
		add("mixed_pixels", l.MixedPixels > 0)
		add("speckle", l.Speckle > 0)
	}
	for _, g := range s.Rangers {
		add("speckle", g.Speckle > 0)
		add("multipath", g.Multipath > 0)
	}
	return keys
}
