package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

// lane is the width of a way that takes one robot at a time.
const lane = 1.0

func drawCorridor(s *sim.Scenario, d worldRand) bool { return drawMeeting(s, d, d.between(3, 7)) }

func drawDoor(s *sim.Scenario, d worldRand) bool { return drawMeeting(s, d, wallThickness) }

// drawMeeting sends two robots to each other's rooms, through one lane of a length, which they reach at about one time.
func drawMeeting(s *sim.Scenario, d worldRand, length float64) bool {
	const depth, width = 4.0, 6.0
	s.TimeLimit, s.Obstacles = 300, room(length+2*depth, width)
	for _, side := range [...]float64{1, -1} {
		s.Obstacles = append(s.Obstacles, sim.Box(geom.Pose{Y: side * (width + lane) / 4}, length, (width-lane)/2))
	}
	place := func(side float64) geom.Vec { return at(side*(length/2+d.between(2.5, 3.2)), d.within(1.5)) }
	s.Start, s.Goal = geom.At(place(-1), d.within(0.5)), sim.Goal{Pose: geom.At(place(1), 0), Tolerance: 0.3}
	other := sim.Other{Robot: s.Robot, Start: geom.At(place(1), tidy(math.Pi+d.within(0.5))), Goal: s.Goal}
	other.Goal.Pose = geom.At(place(-1), 0)
	s.Others, s.People = []sim.Other{other}, true // or two could meet at a blind door at full speed
	turn(s, 0)
	return true
}

// drawSwap stands eight robots in a ring in a hall, and sends each to the opposite place.
func drawSwap(s *sim.Scenario, d worldRand) bool {
	const count = 8
	s.TimeLimit, s.Obstacles = 180, room(9, 9)
	first := d.within(math.Pi)
	for i := range count {
		bearing := first + 2*math.Pi*float64(i)/count + d.within(0.1)
		place := geom.Unit(bearing).Scale(d.between(3, 3.5))
		start := geom.At(at(tidy(place.X), tidy(place.Y)), tidy(geom.Wrap(bearing+math.Pi+d.within(0.3))))
		goal := sim.Goal{Pose: geom.Pose{X: -start.X, Y: -start.Y}, Tolerance: 0.5}
		if i == 0 {
			s.Start, s.Goal = start, goal
		} else {
			s.Others = append(s.Others, sim.Other{Robot: s.Robot, Start: start, Goal: goal})
		}
	}
	turn(s, 0)
	return true
}

// forRobots returns a kind for each robot and each way of drawing.
func forRobots(robots []string, kinds ...kind) (all []kind) {
	for _, robot := range robots {
		for _, k := range kinds {
			all = append(all, kind{k.name + "-" + robot, robot, k.draw})
		}
	}
	return all
}
