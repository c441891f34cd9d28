// Package trajectory makes the set of short trajectories among which the robot chooses at each tick.
//
// Each is a manoeuvre that is held for a while, after which the robot tracks its route again. The set always has the
// one that only tracks the route, the last winner and the stop. It is widened to swerves, lanes, pauses and retreats while
// a behaviour objects to the first. Nothing is allocated once the largest scene has been seen.
package trajectory

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

// Steps is the number of samples in a trajectory.
const Steps = 16

// Manoeuvre is a way of steering. The zero value tracks the route.
type Manoeuvre struct {
	// Until this time the robot makes for Heading at Speed, tail first if that is negative.
	Until, Heading, Speed float64
	// Pause is for how long it then stands.
	Pause float64
	// Shift is how far to the left of the route it then keeps.
	Shift float64
}

// Sample is one moment of a trajectory.
type Sample struct {
	X, Y float32 // from the set's start, along the odometry's axes
	Yaw  float32
	Room float32 // between the body's side and the nearest obstacle, up to AmpleRoom
}

// Offset is the sample's place, from the set's start.
func (s Sample) Offset() geom.Vec { return geom.Vec{X: float64(s.X), Y: float64(s.Y)} }

// Trajectory is where a manoeuvre would lead.
type Trajectory struct {
	Manoeuvre Manoeuvre
	Command   geom.Velocity // with which it begins
	Limit     Limit         // on that command's speed
	Exact     bool          // the command's arc must be kept
	Strays    bool          // it leaves the route, by a swerve or to another lane
	Blocked   bool          // it runs into something, and the robot would be left standing there

	TimeToGo float64 // from the start to the goal by this way, in seconds
	Reversed float64 // metres that the manoeuvre backs
	Turned   float64 // radians, either way
	Averted  float64 // radian seconds for which it faces away from the route
	Samples  [Steps]Sample
}

// Set is the trajectories of one tick. The first tracks the route.
type Set struct {
	Start        motion.State // in which the next command will find the robot
	Step         float64      // seconds between samples
	Trajectories []Trajectory
}

// Index returns the number of a manoeuvre's trajectory, or -1.
func (s *Set) Index(m Manoeuvre) int {
	for i := range s.Trajectories {
		if s.Trajectories[i].Manoeuvre == m {
			return i
		}
	}
	return -1
}

// Fade is the weight of a sample's step, in seconds. A later one counts for less, since there is time to think again.
func (s *Set) Fade(sample int) float64 { return s.Step * fades[sample] }

var fades = func() (weights [Steps]float64) {
	for i := range weights {
		weights[i] = math.Exp(-float64(i+1) / (0.6 * Steps))
	}
	return weights
}()

// Duration is how far ahead the trajectories go. A slow robot must look further, to have time to step aside.
func Duration(r *robot.Robot) float64 { return min(6, 1.6+0.8/r.MaxSpeed) }

// foresight is added to the duration while movers are about, since they come to meet the robot.
const foresight = 1.0

// Reach is the distance within which a trajectory can meet anything.
func Reach(r *robot.Robot) float64 { return r.MaxSpeed*(Duration(r)+foresight) + r.Footprint.Reach() }

// Limit is what set the speed.
type Limit uint8

// The limits.
const (
	FullSpeed Limit = iota
	Bend
	Turning
	Manoeuvring
	Avoiding
	Braking
	Doubt
	Boxed
	Waiting
	AtGoal
	Modulated
	People
	Restricted
	Teleoperated
	Accelerating
)

func (l Limit) String() string {
	names := [...]string{
		FullSpeed:    "full speed",
		Bend:         "the route bends or ends",
		Turning:      "turning to the heading",
		Manoeuvring:  "keeping to a tight route",
		Avoiding:     "giving way",
		Braking:      "keeping room to brake",
		Doubt:        "sensors in doubt",
		Boxed:        "no room to move",
		Waiting:      "waiting for a route",
		AtGoal:       "at the goal",
		Modulated:    "the heading error and the confidence",
		People:       "someone is near, or could step out",
		Restricted:   "a zone or a speed limit",
		Teleoperated: "as a person commands",
		Accelerating: "the base's acceleration",
	}
	if int(l) >= len(names) {
		return ""
	}
	return names[l]
}
