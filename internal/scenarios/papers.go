package scenarios

import (
	"math"
	"slices"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// The suites of the two papers. The papers name the kinds of world; every measurement here is our choice.
const (
	Silva2003 = "silva2003"
	Huq2006   = "huq2006"

	paperTrials = 20 // of each kind
)

var silvaKinds = []kind{
	trap("clutter", func(d worldRand) (boxes []sim.Obstacle) {
		for x := -2.7; x < 3; x += 1.8 {
			shift := d.within(0.9)
			for y := -2.7; y < 3; y += 1.8 {
				boxes = append(boxes, d.box(at(x+d.within(0.2), y+shift+d.within(0.2)), 0.25, 0.55))
			}
		}
		return boxes
	}),
	trap("wall", func(d worldRand) []sim.Obstacle {
		middle := d.within(0.5)
		return walls(at(0, middle-2.5), at(0, middle+2.5))
	}),
	trap("u", func(d worldRand) []sim.Obstacle { return cup(1+d.within(0.2), -2, 1.5+d.within(0.1)) }),
	trap("alley-out", func(d worldRand) []sim.Obstacle { return cup(-2.5, -d.between(2.5, 3), d.between(0.9, 1.1)) }),
	trap("alley-in", func(d worldRand) []sim.Obstacle { return cup(2.5, d.between(2.5, 3), d.between(0.9, 1.1)) }),
	// One way round leads along the room's wall and back.
	trap("double-u", func(d worldRand) []sim.Obstacle {
		x, side := 1+d.within(0.2), d.sign()
		return slices.Concat(cup(x, -2, 1.2), walls(at(x, side*1.2), at(x, side*trapWidth/2)), walls(at(x, side*3.4), at(x-2, side*3.4)))
	}),
	// The way out is longer than a first contour lasts.
	trap("pocket", func(d worldRand) []sim.Obstacle {
		x := 3 + d.within(0.1)
		y := 3.2 + d.within(0.1)
		mouth := d.between(0.8, 1)
		return walls(at(-x, mouth), at(-x, y), at(x, y), at(x, -y), at(-x, -y), at(-x, -mouth))
	}),
}

var huqKinds = []kind{
	huqCase("case1", func(d worldRand) []sim.Obstacle { return []sim.Obstacle{huqBox(d.near(5.3, 5.4))} }),
	huqCase("case2", func(d worldRand) []sim.Obstacle {
		c := d.near(3.4, 3.45)
		return append(sim.Walls(0.1, c.Add(at(-0.95, -1.1)), c.Add(at(-0.95, 0)), c.Add(at(0.95, 0)), c.Add(at(0.95, -1.1))), huqBox(d.near(6, 7.3)))
	}),
	huqCase("case3", func(d worldRand) []sim.Obstacle {
		const halfGap = 0.55
		gap := d.near(5.5, 7.1)
		barrier := func(from, to float64) sim.Obstacle {
			return sim.Box(geom.Pose{X: (from + to) / 2, Y: gap.Y}, to-from, 1)
		}
		return []sim.Obstacle{barrier(3, gap.X-halfGap), barrier(gap.X+halfGap, 9)}
	}),
	huqCase("oscillating", func(d worldRand) []sim.Obstacle {
		const swing, period = 0.15, 6.0
		box, first := huqBox(d.near(5.3, 5.4)), d.sign()*swing
		box.Path, box.Speed = []geom.Vec{at(first, 0), at(-first, 0)}, 4*swing/period
		return []sim.Obstacle{box}
	}),
}

func (d worldRand) near(x, y float64) geom.Vec { return at(x+d.within(0.2), y+d.within(0.2)) }

func huqBox(centre geom.Vec) sim.Obstacle { return sim.Box(geom.At(centre, 0), 0.7, 0.7) }

// huqCase is a mapped room of 9 by 12 m with two blocks in it, and obstacles that are not on the map.
func huqCase(name string, furnish func(worldRand) []sim.Obstacle) kind {
	const cell = 0.05
	return kind{name, "disc16", func(s *sim.Scenario, d worldRand) bool {
		s.Map = grid.New(9/cell, 12/cell, cell, geom.Pose{})
		for i := range s.Map.Cells {
			if p := s.Map.Centre(i%s.Map.Width, i/s.Map.Width); p.X < 3 && math.Abs(p.Y-7.25) < 0.75 || p.X > 7 && math.Abs(p.Y-2.5) < 1 {
				s.Map.Cells[i] = grid.Occupied
			}
		}
		s.Start = geom.Pose{X: 3.4 + d.within(0.1), Y: 2.6 + d.within(0.1), Yaw: 1.571 + d.within(0.2)}
		s.Goal = sim.Goal{Pose: geom.Pose{X: 4.5, Y: 10.5}, Tolerance: 0.3}
		s.TimeLimit = 200
		s.Obstacles = furnish(d)
		turn(s, 0)
		return measure(s, 0.1)
	}}
}
