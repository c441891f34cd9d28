package mnn

import (
	"math"

	"modnav/pkg/geom"
)

// SteeringModule is the network that the method `full` steers with when it has no route. It is ours, not the paper's. Like the paper's
// side network it is used more than once: it looks at a fan of lanes to the left of the wanted heading, and then
// at their mirror image, and says for each how far to swerve and how unwelcome that would be.
const SteeringModule = "steering"

// laneAngles are the swerves at which the room is measured.
var laneAngles = [...]float64{0, 0.2, 0.42, 0.7, 1.05, 1.45, widestSwerve}

const (
	widestSwerve = 1.9
	worstCost    = 3.0
	ampleRoom    = 0.999
	// loyalty is the cost of changing sides, for each radian of swerve. It keeps the robot from dithering at a wall.
	loyalty = 0.8
)

// Lane is the strip that the robot would sweep by driving straight for a while.
type Lane struct {
	Length    float64
	HalfWidth float64
	Comfort   float64 // the gap beside the body that is room enough
}

// Room is the least gap beside a lane, as a share of Comfort, from -1 (blocked) to 1. Points are relative to
// the robot. What is abreast of the robot already counts for little, as no swerve can change it.
func (l Lane) Room(points []geom.Vec, direction geom.Vec) float64 {
	ample := l.HalfWidth + l.Comfort
	nearest2 := ample * ample
	from := min(l.HalfWidth, l.Length/2)
	for _, p := range points {
		along, beside := p.Dot(direction), direction.Cross(p)
		if beside*beside >= nearest2 || along < 0 {
			continue
		}
		beyond := along - geom.Clamp(along, from, l.Length)
		nearest2 = min(nearest2, beside*beside+beyond*beyond)
	}
	return max(-1, (math.Sqrt(nearest2)-l.HalfWidth)/l.Comfort)
}

// Steering runs the steering network, and remembers which side it last chose.
type Steering struct {
	network *Network
	last    float64
	input   [len(laneAngles)]float64
	output  [2]float64
}

// NewSteering returns the module with the given weights.
func NewSteering(w *Weights) *Steering { return &Steering{network: w.Network(SteeringModule)} }

// Swerve returns the angle by which to leave a heading, and the Room on that heading. Points are relative to the robot.
func (s *Steering) Swerve(lane Lane, points []geom.Vec, heading float64) (swerve, room float64) {
	if room = lane.Room(points, geom.Unit(heading)); room >= ampleRoom {
		s.last = 0
		return 0, 1
	}
	least := math.Inf(1)
	for _, side := range [...]float64{1, -1} {
		laneInputs(s.input[:], lane, points, heading, side)
		s.network.Forward(s.input[:], s.output[:])
		cost := fromOutput(s.output[1]) * worstCost
		if side*s.last < 0 {
			cost += loyalty * math.Abs(s.last)
		}
		if cost < least {
			least, swerve = cost, side*fromOutput(s.output[0])*widestSwerve
		}
	}
	s.last = swerve
	return swerve, room
}

func laneInputs(input []float64, lane Lane, points []geom.Vec, heading, side float64) {
	for i, angle := range laneAngles {
		input[i] = lane.Room(points, geom.Unit(heading+side*angle))
	}
}

// A sigmoid reaches neither 0 nor 1, so targets keep clear of both.
func toOutput(share float64) float64    { return 0.1 + 0.8*share }
func fromOutput(output float64) float64 { return geom.Clamp((output-0.1)/0.8, 0, 1) }
