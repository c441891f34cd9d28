// Package calibration measures what a robot really does, and says where that is not what it was described to do.
//
// A Response fits the stack's own model of a base to the commands and the odometry. A Lidar matches pairs of scans, and
// finds the mounting, the clock and the wheels' scale that make them agree with the odometry. A Ranger holds its ranges
// against the motion, and a Silhouette finds what a lidar sees of the robot. They serve a bag and a driving robot alike.
package calibration

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"modnav/pkg/geom"
)

// certainty is the number of deviations by which a measurement must be beyond its tolerance. It is high, since a
// robot that drives all day takes many looks.
const certainty = 4.0

// Measure is a value and its deviation.
type Measure struct{ Value, Deviation float64 }

// Beyond reports whether the value is surely further than a tolerance from zero.
func (m Measure) Beyond(tolerance float64) bool {
	return math.Abs(m.Value) > tolerance+certainty*m.Deviation
}

// Less returns the measure less a number.
func (m Measure) Less(number float64) Measure { return Measure{m.Value - number, m.Deviation} }

// Finding is one way in which a robot is not as described.
type Finding struct {
	Key    string   `json:"key"`              // of the robot file, or what else is at fault
	Sensor string   `json:"sensor,omitempty"` // its frame
	Text   string   `json:"text"`
	Lines  []string `json:"lines,omitempty"`  // to put in the robot file
	Remedy string   `json:"remedy,omitempty"` // what to do besides
	// Unsafe says that no lower limit makes up for it.
	Unsafe bool `json:"unsafe"`
}

// String says what is wrong and what to do, in a sentence.
func (f *Finding) String() string {
	var advice []string
	if len(f.Lines) > 0 {
		advice = append(advice, "set "+strings.Join(f.Lines, " and "))
	}
	if f.Remedy != "" {
		advice = append(advice, f.Remedy)
	}
	return fmt.Sprintf("%s (%s)", f.Text, strings.Join(advice, ", or "))
}

// stride is the size of a motion, in which a radian counts as a metre.
func stride(step geom.Pose) float64 { return step.Position().Len() + math.Abs(step.Yaw) }

// keepLast drops the older part of a list that has outgrown its limit, a quarter at a time.
func keepLast[T any](list []T, limit int) []T {
	if len(list) <= limit {
		return list
	}
	return slices.Delete(list, 0, len(list)-limit*3/4)
}
