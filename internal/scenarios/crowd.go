package scenarios

import (
	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// crossHall sends the robot from one end of an empty hall to the other.
func crossHall(s *sim.Scenario, d worldRand, length float64) {
	end := length/2 - 1.5
	s.Start = geom.Pose{X: -end, Y: d.within(2)}
	s.Goal = sim.Goal{Pose: geom.Pose{X: end, Y: d.within(2)}, Tolerance: 0.5}
	s.TimeLimit, s.Obstacles = 100, room(length, 10)
	s.ReferenceLength = tidy(s.Start.Position().Dist(s.Goal.Position()))
}

// drawHall has the robot cross a hall in which people walk to and fro, clear of its two ends.
func drawHall(s *sim.Scenario, d worldRand) bool {
	crossHall(s, d, 19)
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
