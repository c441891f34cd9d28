package scenarios

import (
	"math"
	"slices"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// A hazard that a lidar at shin height cannot see lies between the start and the goal, in a walled room.
const heightsLength, heightsWidth = 12.0, 8.0

var heightKinds = []kind{
	hazard("tables", scattered(table)),
	hazard("low", scattered(func(d worldRand, at geom.Pose, length, width float64) []sim.Obstacle {
		return []sim.Obstacle{slab(sim.Box(at, length, width), 0, d.between(0.08, 0.16))}
	})),
	hazard("stairs", scattered(func(_ worldRand, at geom.Pose, length, width float64) []sim.Obstacle {
		well := sim.Box(at, length, width)
		well.Drop = true
		return []sim.Obstacle{well}
	})),
	hazard("lintel", lintels),
}

func hazard(name string, furnish func(worldRand) []sim.Obstacle) kind {
	return kind{name, "tall", func(s *sim.Scenario, d worldRand) bool {
		s.Start = geom.Pose{X: -4.5, Y: d.within(1), Yaw: d.within(math.Pi)}
		s.Goal = sim.Goal{Pose: geom.Pose{X: d.between(3.5, 4.5), Y: d.within(1)}, Tolerance: 0.25}
		s.TimeLimit, s.Obstacles = 150, append(furnish(d), room(heightsLength, heightsWidth)...)
		turn(s, d.within(math.Pi))
		return measure(s, 0.25)
	}}
}

// scattered lays four things across the way. None is in the strip that the camera cannot see from the start.
func scattered(thing func(d worldRand, at geom.Pose, length, width float64) []sim.Obstacle) func(worldRand) []sim.Obstacle {
	return func(d worldRand) (all []sim.Obstacle) {
		for range 4 {
			centre := geom.Pose{X: d.between(-2.2, 2.6), Y: d.within(1.5), Yaw: d.within(0.5)}
			all = append(all, thing(d, centre, d.between(0.6, 1), d.between(1.3, 2))...)
		}
		return all
	}
}

func slab(o sim.Obstacle, low, high float64) sim.Obstacle {
	o.Low, o.High = low, high
	return o
}

func table(d worldRand, centre geom.Pose, length, width float64) []sim.Obstacle {
	const inset, leg, thickness = 0.06, 0.02, 0.03
	under := d.between(0.4, 0.9)
	parts := []sim.Obstacle{slab(sim.Box(centre, length, width), under, tidy(under+thickness))}
	for _, corner := range sim.Box(centre, length-2*inset, width-2*inset).Shape.Corners() {
		parts = append(parts, sim.Circle(corner, leg))
	}
	return parts
}

// lintels is a wall with two doors. The one in the straight way is too low for the robot.
func lintels(d worldRand) []sim.Obstacle {
	const jamb = 0.65
	side := d.sign()
	low, high := side*d.within(0.8), side*d.between(2.6, 3)
	over := func(y, from float64) sim.Obstacle {
		return slab(sim.Box(geom.Pose{Y: y}, wallThickness, 2*jamb), from, sim.WallHeight)
	}
	return slices.Concat(
		walls(at(0, -side*heightsWidth/2), at(0, low-side*jamb)),
		walls(at(0, low+side*jamb), at(0, high-side*jamb)),
		walls(at(0, high+side*jamb), at(0, side*heightsWidth/2)),
		[]sim.Obstacle{over(low, d.between(0.5, 1.05)), over(high, d.between(1.25, 1.6))},
	)
}
