package mnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"modnav/pkg/geom"
)

// CentringModule is the network with which the method `full` trims a heading that follows a route. It is ours, not
// the paper's. The planner has chosen the way round, so it looks only at a narrow fan of lanes, but finely. It is
// used twice, the second time on the mirror image, so that it can have no bias to one side.
const CentringModule = "centring"

// WidestTrim is the most, in radians, by which the module turns a heading.
const WidestTrim = 0.45

var trimAngles = [...]float64{-WidestTrim, -0.25, -0.1, 0, 0.1, 0.25, WidestTrim}

// Centring runs the centring network.
type Centring struct {
	network *Network
	input   [len(trimAngles)]float64
	output  [1]float64
}

// NewCentring returns the module with the given weights.
func NewCentring(w *Weights) *Centring { return &Centring{network: w.Network(CentringModule)} }

// Swerve returns the angle by which to leave a heading, and the Room on that heading. Points are relative to the robot.
func (c *Centring) Swerve(lane Lane, points []geom.Vec, heading float64) (swerve, room float64) {
	if room = lane.Room(points, geom.Unit(heading)); room >= ampleRoom {
		return 0, 1
	}
	trimInputs(c.input[:], lane, points, heading)
	for _, side := range [...]float64{1, -1} {
		c.network.Forward(c.input[:], c.output[:])
		swerve += side * WidestTrim * (fromOutput(c.output[0]) - 0.5)
		slices.Reverse(c.input[:])
	}
	return swerve, room
}

// trimInputs gives the room on the heading, and how much more each other lane has.
func trimInputs(input []float64, lane Lane, points []geom.Vec, heading float64) {
	ahead := lane.Room(points, geom.Unit(heading))
	for i, angle := range trimAngles {
		if input[i] = ahead; angle != 0 {
			input[i] = 2 * (lane.Room(points, geom.Unit(heading+angle)) - ahead)
		}
	}
}

func centringModule() Module {
	return Module{
		Name: CentringModule, Inputs: len(trimAngles), Outputs: 1, Patterns: centringPatterns,
		TargetError: 0.0021, MaxHidden: 10, Iterations: 10000, Momenta: []float64{0.5},
	}
}

// teachCentring tries every trim on the exact scene. It weighs lack of room against the detour, and averages the
// nearly best, so that its answer changes smoothly enough to be learnt.
func teachCentring(lane Lane, points []geom.Vec) float64 {
	const (
		steps    = 30
		detour   = 0.8
		softness = 0.01
	)
	swerve, total := 0.0, 0.0
	for i := -steps; i <= steps; i++ {
		angle := WidestTrim * float64(i) / steps
		lack := 1 - lane.Room(points, geom.Unit(angle))
		weight := math.Exp(-(lack*lack + detour*angle*angle) / softness)
		swerve, total = swerve+weight*angle, total+weight
	}
	return swerve / total
}

// centringPatterns come from the scripted teacher, in the scenes that a route passes through: those whose lane is
// short of room, but hardly blocked.
func centringPatterns(rng *rand.Rand) (training, test []Pattern) {
	return drawPatterns(2000, func() (Pattern, bool) {
		lane := Lane{Length: between(rng, 0.35, 0.8), HalfWidth: between(rng, 0.2, 0.3), Comfort: between(rng, 0.35, 0.55)}
		points := randomScene(rng, lane, 2+rng.IntN(3))
		if room := lane.Room(points, geom.Unit(0)); room < -0.2 || room >= ampleRoom {
			return Pattern{}, false
		}
		input := make([]float64, len(trimAngles))
		trimInputs(input, lane, points, 0)
		return roundedPattern(input, toOutput(0.5+teachCentring(lane, points)/(2*WidestTrim))), true
	})
}
