package mnn

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
)

func steeringModule() Module {
	return Module{
		Name: SteeringModule, Inputs: len(laneAngles), Outputs: 2, Patterns: steeringPatterns,
		TargetError: 0.0045, MaxHidden: 12, Iterations: 14000, Momenta: []float64{0.5},
	}
}

// teachSteering tries every swerve to the left on the exact scene. It weighs lack of room against the detour,
// and averages the nearly best, so that its answer changes smoothly enough to be learnt.
func teachSteering(lane Lane, points []geom.Vec) (swerve, cost float64) {
	const (
		steps     = 76
		perRadian = 0.55
		softness  = 0.03
	)
	total := 0.0
	for i := range steps + 1 {
		angle := widestSwerve * float64(i) / steps
		lack := 1 - lane.Room(points, geom.Unit(angle))
		c := lack*lack + perRadian*angle
		weight := math.Exp(-c / softness)
		swerve, cost, total = swerve+weight*angle, cost+weight*c, total+weight
	}
	return swerve / total, min(cost/total, worstCost)
}

// steeringPatterns come from the scripted teacher, in random scenes of posts and walls, for lanes of many shapes.
func steeringPatterns(rng *rand.Rand) (training, test []Pattern) {
	return drawPatterns(3000, func() (Pattern, bool) {
		lane := Lane{Length: between(rng, 0.4, 1.4), HalfWidth: between(rng, 0.2, 0.3), Comfort: between(rng, 0.2, 0.35)}
		points := randomScene(rng, lane, 1+rng.IntN(4))
		input := make([]float64, len(laneAngles))
		if laneInputs(input, lane, points, 0, 1); input[0] >= ampleRoom {
			return Pattern{}, false // the network is not asked when the way is clear
		}
		swerve, cost := teachSteering(lane, points)
		return roundedPattern(input, toOutput(swerve/widestSwerve), toOutput(cost/worstCost)), true
	})
}

// drawPatterns draws until it has enough useful patterns to train and to test on.
func drawPatterns(trainingSize int, draw func() (p Pattern, useful bool)) (training, test []Pattern) {
	const testSize = 1000
	var patterns []Pattern
	for len(patterns) < trainingSize+testSize {
		if p, useful := draw(); useful {
			patterns = append(patterns, p)
		}
	}
	return patterns[:trainingSize], patterns[trainingSize:]
}

// randomScene scatters posts and walls about a lane that runs along x.
func randomScene(rng *rand.Rand, lane Lane, count int) (points []geom.Vec) {
	for range count {
		centre := geom.Unit(between(rng, -2, 2)).Scale(between(rng, 0.3, lane.Length+0.6))
		along, half := geom.Unit(between(rng, 0, math.Pi)), 1.2*math.Pow(rng.Float64(), 2)
		for s := -half; s <= half; s += 0.05 {
			if p := centre.Add(along.Scale(s)); p.Len() > lane.HalfWidth+0.03 {
				points = append(points, p)
			}
		}
	}
	return points
}

// roundedPattern hides the last-bit differences between processors, which training would magnify.
func roundedPattern(input []float64, target ...float64) Pattern {
	for _, values := range [][]float64{input, target} {
		for i, value := range values {
			values[i] = math.Round(value*1024) / 1024
		}
	}
	return Pattern{Input: input, Target: target}
}
