package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// changeKinds are runs in which something changes part-way.
var changeKinds = roughened([]kind{
	{"sonars", "nomad200", drawOutage}, {"lidar", "turtlebot3", drawOutage},
	{"bare-sonar", "pioneer3", drawBareHall}, {"bare-lidar", "turtlebot3", drawBareHall},
	{"throng-service", "service", drawThrong}, {"throng-jackal", "jackal", drawThrong},
})

// drawOutage has a sector ahead and to one side lose most of its readings, once the robot is among clutter.
func drawOutage(s *sim.Scenario, d worldRand) bool {
	s.Outages = []sim.Outage{{At: d.between(4, 9), Bearing: d.sign() * d.between(0.3, 0.9), Width: d.between(0.8, 1.4), Loss: d.between(0.5, 0.9)}}
	return trap("", clutter).draw(s, d)
}

// drawBareHall has the robot cross a mapped hall whose walls are out of its range, so that it comes to the door at the
// far end unsure of its pose.
func drawBareHall(s *sim.Scenario, d worldRand) bool {
	const length, width, cell, partitionAt = 22.0, 14.0, 0.1, 19.0
	door, halfDoor := width/2+d.within(1.5), d.between(0.55, 0.7)
	s.Map = grid.New(length/cell, width/cell, cell, geom.Pose{})
	for i := range s.Map.Cells {
		x, y := (float64(i%s.Map.Width)+0.5)*cell, (float64(i/s.Map.Width)+0.5)*cell
		s.Map.Cells[i] = grid.Free
		if min(x, y, length-x, width-y) < 2*cell || math.Abs(x-partitionAt) < cell && math.Abs(y-door) > halfDoor {
			s.Map.Cells[i] = grid.Occupied
		}
	}
	s.Start = geom.Pose{X: 1.5, Y: tidy(width/2 + d.within(2)), Yaw: d.within(3.14)}
	s.Goal = sim.Goal{Pose: geom.Pose{X: 20.5, Y: tidy(width/2 + d.within(2))}, Tolerance: 0.4}
	s.TimeLimit = 200
	s.ReferenceLength = tidy(s.Start.Position().Dist(at(partitionAt, door)) + s.Goal.Position().Dist(at(partitionAt, door)))
	return true
}

// drawThrong has the robot cross a hall whose first half is empty, and whose second is full of walkers.
func drawThrong(s *sim.Scenario, d worldRand) bool {
	crossHall(s, d, 24)
	for range 6 + d.IntN(5) {
		walker := sim.Obstacle{Shape: geom.Disc(walkerWidth / 2), Legs: true, Speed: d.between(0.5, 1.2)}
		for range 3 {
			walker.Path = append(walker.Path, at(d.between(1, 8.5), d.within(4.4)))
		}
		s.Obstacles = append(s.Obstacles, walker)
	}
	turn(s, 0)
	return true
}
