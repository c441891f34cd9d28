package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const wallThickness = 0.15

func tidy(x float64) float64 { return math.Round(x*1000)/1000 + 0 } // adding 0 turns -0 into 0

func at(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

func walls(points ...geom.Vec) []sim.Obstacle { return sim.Walls(wallThickness, points...) }

// room returns four walls about the origin.
func room(length, width float64) []sim.Obstacle {
	x, y := length/2, width/2
	return walls(at(-x, -y), at(x, -y), at(x, y), at(-x, y), at(-x, -y))
}

func (d worldRand) box(centre geom.Vec, smallest, largest float64) sim.Obstacle {
	return sim.Box(geom.At(centre, d.within(math.Pi)), d.between(smallest, largest), d.between(smallest, largest))
}

// turn rotates a scenario's task and obstacles about the origin, so that no navigator can count on square walls, and
// rounds them to the millimetre.
func turn(s *sim.Scenario, angle float64) {
	move := func(p geom.Vec) geom.Vec {
		p = p.Rotate(geom.Unit(angle))
		return at(tidy(p.X), tidy(p.Y))
	}
	s.Start = geom.At(move(s.Start.Position()), tidy(geom.Wrap(s.Start.Yaw+angle)))
	s.Goal.Pose = geom.At(move(s.Goal.Position()), s.Goal.Yaw)
	if s.Goal.HasYaw {
		s.Goal.Yaw = tidy(geom.Wrap(s.Goal.Yaw + angle))
	}
	reshape(s.Obstacles, move)
}

// reshape moves each polygon's corners, and each circle's centre.
func reshape(obstacles []sim.Obstacle, move func(geom.Vec) geom.Vec) {
	for i := range obstacles {
		o := &obstacles[i]
		points := o.Path
		if o.Shape.Corners() != nil {
			points = o.Shape.Outline()
		}
		for j := range points {
			points[j] = move(points[j])
		}
		if o.Shape.Corners() != nil {
			o.Shape, _ = geom.Polygon(points) // it is still convex after a turn and rounding
		}
	}
}
