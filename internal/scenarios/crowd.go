package scenarios

import (
	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// drawHall has the robot cross a hall in which people walk to and fro, clear of its two ends.
func drawHall(s *sim.Scenario, d dice) bool {
	s.Start = geom.Pose{X: -8, Y: d.within(2)}
	s.Goal = sim.Goal{Pose: geom.Pose{X: 8, Y: d.within(2)}, Tolerance: 0.5}
	s.TimeLimit, s.Obstacles = 100, room(19, 10)
	s.ReferenceLength = tidy(s.Start.Position().Dist(s.Goal.Position()))
	for range 6 + d.IntN(9) {
		walker := sim.Obstacle{Shape: geom.Disc(d.between(0.25, 0.4)), Speed: d.between(0.5, 1.3)}
		for range 3 {
			walker.Path = append(walker.Path, at(d.within(5.5), d.within(4.4)))
		}
		s.Obstacles = append(s.Obstacles, walker)
	}
	turn(s, 0)
	return true
}
