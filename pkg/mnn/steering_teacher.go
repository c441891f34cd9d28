package mnn

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
)

func steeringModule() Module {
	return Module{
		Name: SteeringModule, Inputs: len(laneAngles), Outputs: 2, Patterns: steeringPatterns,
		TargetError: 0.002, MaxHidden: 12, Iterations: 14000, Momenta: []float64{0.5},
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
	const trainingSize, testSize = 3000, 1000
	between := func(low, high float64) float64 { return low + (high-low)*rng.Float64() }
	// Rounding hides the last-bit differences between processors, which training would magnify.
	round := func(x float64) float64 { return math.Round(x*1024) / 1024 }
	var patterns []Pattern
	for len(patterns) < trainingSize+testSize {
		lane := Lane{Length: between(0.4, 1.4), HalfWidth: between(0.2, 0.3), Comfort: between(0.2, 0.35)}
		var points []geom.Vec
		for range 1 + rng.IntN(4) {
			centre := geom.Unit(between(-2, 2)).Scale(between(0.3, lane.Length+0.6))
			along, half := geom.Unit(between(0, math.Pi)), 1.2*math.Pow(rng.Float64(), 2)
			for s := -half; s <= half; s += 0.05 {
				if p := centre.Add(along.Scale(s)); p.Len() > lane.HalfWidth+0.03 {
					points = append(points, p)
				}
			}
		}
		input := make([]float64, len(laneAngles))
		laneInputs(input, lane, points, 0, 1)
		for i := range input {
			input[i] = round(input[i])
		}
		if input[0] >= 1 {
			continue // the network is not asked when the way is clear
		}
		swerve, cost := teachSteering(lane, points)
		patterns = append(patterns, Pattern{Input: input, Target: []float64{
			round(toOutput(swerve / widestSwerve)), round(toOutput(cost / worstCost)),
		}})
	}
	return patterns[:trainingSize], patterns[trainingSize:]
}
