package mnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"modnav/pkg/geom"
)

// The teacher practises with the paper's robot.
const (
	teacherRadius = 0.23
	teacherCone   = 0.35
	teacherStride = 0.1
	teacherNoise  = 0.01
)

// A trainingWorld is the walls of a room with boxes and a U in it, among which the teacher wanders.
type trainingWorld [][2]geom.Vec

func newTrainingWorld(halfSide float64, rng *rand.Rand) trainingWorld {
	var p trainingWorld
	box := func(at geom.Pose, halfX, halfY float64) {
		corners := [4]geom.Vec{{X: halfX, Y: halfY}, {X: -halfX, Y: halfY}, {X: -halfX, Y: -halfY}, {X: halfX, Y: -halfY}}
		for i := range corners {
			p = append(p, [2]geom.Vec{at.Apply(corners[i]), at.Apply(corners[(i+1)%4])})
		}
	}
	box(geom.Pose{}, halfSide, halfSide)
	// Anything thinner could hide, end on, between two cones.
	const halfWall = 0.075
	u, halfWidth := randomPose(rng), between(rng, 0.5, 1.5)
	box(u.Compose(geom.Pose{X: -1}), halfWall, halfWidth+halfWall)
	box(u.Compose(geom.Pose{Y: halfWidth}), 1, halfWall)
	box(u.Compose(geom.Pose{Y: -halfWidth}), 1, halfWall)
	for range 7 {
		box(randomPose(rng), between(rng, halfWall, 0.5), between(rng, 0.15, 0.5))
	}
	return p
}

func between(rng *rand.Rand, low, high float64) float64 {
	return low + float64((high-low)*rng.Float64())
}

func randomPose(rng *rand.Rand) geom.Pose {
	return geom.Pose{X: between(rng, -3, 3), Y: between(rng, -3, 3), Yaw: between(rng, -math.Pi, math.Pi)}
}

// clearance is the gap between the robot's rim and the nearest wall.
func (p trainingWorld) clearance(at geom.Vec) float64 {
	least := math.Inf(1)
	for _, wall := range p {
		least = min(least, at.Dist(at.NearestOnSegment(wall[0], wall[1])))
	}
	return least - teacherRadius
}

// sense reads the nearest wall in each sector's cone. Rounding to millimetres keeps the last bits of the processor's
// trigonometry out of the patterns.
func (p trainingWorld) sense(pose geom.Pose, rng *rand.Rand) (z Ring) {
	near := make(trainingWorld, 0, 64)
	for _, wall := range p {
		if at := pose.Position(); at.Dist(at.NearestOnSegment(wall[0], wall[1])) < teacherRadius+1.1 {
			near = append(near, wall)
		}
	}
	for sector := range z {
		bearing := pose.Yaw + float64(sector)*sectorWidth
		sensor := pose.Position().Add(geom.Unit(bearing).Scale(teacherRadius))
		left := geom.Unit(bearing + teacherCone/2)
		right := geom.Unit(bearing - teacherCone/2)
		nearest := math.Inf(1)
		for _, wall := range near {
			if a, b, ok := leftOf(right, wall[0].Sub(sensor), wall[1].Sub(sensor)); ok {
				a, b, ok = leftOf(left.Scale(-1), a, b)
				if ok {
					nearest = min(nearest, geom.Vec{}.NearestOnSegment(a, b).Len())
				}
			}
		}
		z[sector] = math.Round(1000*geom.Clamp(nearest+teacherNoise*rng.NormFloat64(), 0, 1)) / 1000
	}
	return z
}

// leftOf clips the segment from a to b to the left of a line through the origin.
func leftOf(line, a, b geom.Vec) (geom.Vec, geom.Vec, bool) {
	sideA, sideB := line.Cross(a), line.Cross(b)
	switch {
	case sideA < 0 && sideB < 0:
		return a, b, false
	case sideA < 0:
		a = a.Lerp(b, sideA/(sideA-sideB))
	case sideB < 0:
		b = a.Lerp(b, sideA/(sideA-sideB))
	}
	return a, b, true
}

// wander returns rings that the teacher saw while avoiding obstacles: all those with something near ahead, and a
// tenth of the rest. Half the time it advances against its own advice, since networks that never see a near miss collide.
func wander(rng *rand.Rand) (rings []Ring) {
	const walks, steps, nearAhead, graze = 400, 50, 0.6, 0.02
	for range walks {
		p, pose := newTrainingWorld(3.5, rng), randomPose(rng)
		for step := 0; step < steps && p.clearance(pose.Position()) > graze; step++ {
			z := p.sense(pose, rng)
			if ahead := z.ahead(); slices.Min(ahead[:]) < nearAhead || rng.IntN(10) == 0 {
				rings = append(rings, z)
			}
			_, advice := Teacher{}.React(z, North)
			next := pose.Compose(geom.Pose{X: teacherStride})
			if (advice == North || rng.IntN(2) == 0) && p.clearance(next.Position()) > graze {
				pose = next
			} else {
				pose.Yaw += advice.Angle()
			}
		}
	}
	return rings
}
