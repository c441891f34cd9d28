package scenarios

import (
	"math"
	"slices"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// A trap lies between the start, at x = -trapEnd, and the goal, at x = trapEnd, in a walled room.
const (
	trapLength, trapWidth = 14.0, 10.0
	trapEnd               = 4.5
)

var trapKinds = []kind{
	trap("clutter", clutter),
	trap("wall", func(d worldRand) []sim.Obstacle {
		end := at(d.within(1), d.between(2.3, 3.6))
		return walls(end, end.Scale(-1))
	}),
	trap("cup", func(d worldRand) []sim.Obstacle { return cup(1, -d.between(1.3, 2.8), d.between(0.9, 2.2)) }),
	trap("alley-out", func(d worldRand) []sim.Obstacle { return cup(-1, -d.between(3.8, 4.3), d.between(0.9, 1.3)) }),
	trap("alley-in", func(d worldRand) []sim.Obstacle { return cup(1, d.between(3.8, 4.3), d.between(0.9, 1.3)) }),
	trap("hook", func(d worldRand) []sim.Obstacle {
		x, y := d.between(1.8, 2.3), d.sign()*d.between(1.6, 2.9)
		return walls(at(-x, 0), at(-x, y), at(x, y), at(x, -y), at(-x-d.between(0.6, 1), -y))
	}),
	trap("doors", func(d worldRand) []sim.Obstacle {
		side, width := d.sign(), d.between(1, 1.3)
		return slices.Concat(partition(-1.5, side*d.between(1.5, 3.6), width), partition(1.5, -side*d.between(1.5, 3.6), width))
	}),
	trap("two-cups", func(d worldRand) []sim.Obstacle {
		return slices.Concat(cup(-1.2, -d.between(1.4, 1.8), d.between(1.2, 2.3)), cup(2.6, -d.between(1.8, 2.2), d.between(2.9, 3.4)))
	}),
}

func trap(name string, furnish func(worldRand) []sim.Obstacle) kind {
	return kind{name, "nomad200", func(s *sim.Scenario, d worldRand) bool {
		s.Start = geom.Pose{X: -trapEnd, Y: d.within(0.4), Yaw: d.within(math.Pi)}
		s.Goal = sim.Goal{Pose: geom.Pose{X: trapEnd, Y: d.within(0.4)}, Tolerance: 0.4}
		s.TimeLimit, s.Obstacles = 900, append(furnish(d), room(trapLength, trapWidth)...)
		turn(s, d.within(math.Pi))
		return measure(s, 0.15)
	}}
}

func clutter(d worldRand) (boxes []sim.Obstacle) {
	for range 18 {
		boxes = append(boxes, d.box(at(d.within(3.2), d.within(3.5)), 0.3, 0.9))
	}
	return boxes
}

// cup has its bottom at x, and opens depth further along the x axis.
func cup(x, depth, halfWidth float64) []sim.Obstacle {
	return walls(at(x+depth, halfWidth), at(x, halfWidth), at(x, -halfWidth), at(x+depth, -halfWidth))
}

// partition crosses the room at x, with a door at y.
func partition(x, y, doorWidth float64) []sim.Obstacle {
	jamb := (doorWidth + wallThickness) / 2
	return slices.Concat(walls(at(x, -trapWidth/2), at(x, y-jamb)), walls(at(x, y+jamb), at(x, trapWidth/2)))
}
