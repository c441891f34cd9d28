package scenarios

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const (
	plazaTime   = 60.0
	walkerStep  = 0.4 // seconds between the samples of a track
	walkerWidth = 0.5
	// Nobody comes this near to the robot's start in the first seconds, when it could do nothing about it.
	startBerth, startGrace = 1.5, 3.0
)

// drawPlaza has the robot cross an open square, through people who stop, turn and walk in groups.
func drawPlaza(s *sim.Scenario, d worldRand) bool {
	s.Start = geom.Pose{X: -4.5, Y: d.within(1)}
	s.Goal = sim.Goal{Pose: geom.Pose{X: 4.5, Y: d.within(1)}, Tolerance: 0.5}
	s.TimeLimit, s.ReferenceLength = plazaTime, tidy(s.Start.Position().Dist(s.Goal.Position()))
	for range 16 + d.IntN(20) {
		times, way := d.stroll()
		abreast := geom.Unit(way[len(way)-1].Sub(way[0]).Angle() + math.Pi/2).Scale(d.between(0.6, 0.8))
		for member := range 1 + d.IntN(2)*(1+d.IntN(2)) {
			walker := sim.Obstacle{Shape: geom.Disc(walkerWidth / 2), Legs: true, Times: times}
			for _, point := range way {
				point = point.Add(abreast.Scale(float64(member)))
				walker.Path = append(walker.Path, at(tidy(point.X+d.within(0.02)), tidy(point.Y+d.within(0.02))))
			}
			if !startles(&walker, s.Start.Position()) {
				s.Obstacles = append(s.Obstacles, walker)
			}
		}
	}
	return true
}

// stroll returns a track that comes from 15 m off, and wanders across the square.
func (d worldRand) stroll() (times []float64, way []geom.Vec) {
	const (
		from                 = 15.0
		stopping, turning    = 0.02, 0.04 // the chance at each step
		briskness, sharpness = 0.5, 0.35  // the most that the speed and the heading change in one
	)
	place := geom.Unit(d.within(math.Pi)).Scale(from)
	heading := at(d.within(4), d.within(4)).Sub(place).Angle()
	pace := d.between(0.6, 1.6)
	aim := heading
	speed := pace
	restUntil := math.Inf(-1)
	for t := d.between(-20, 20); len(times) < 2 || place.Len() < from+1 && t < plazaTime; t += walkerStep {
		times, way = append(times, tidy(t)), append(way, place)
		if d.Float64() < stopping {
			restUntil = t + d.between(1, 8)
		}
		if d.Float64() < turning {
			aim += d.within(1)
		}
		wanted := pace
		if t < restUntil {
			wanted = 0
		}
		speed += geom.Clamp(wanted-speed, -briskness, briskness)
		heading += geom.Clamp(aim-heading, -sharpness, sharpness)
		place = place.Add(geom.Unit(heading + d.within(0.08)).Scale(speed * walkerStep))
	}
	return times, way
}

func startles(walker *sim.Obstacle, start geom.Vec) bool {
	for t := 0.0; t < startGrace; t += walkerStep / 2 {
		if walker.Exists(t) && walker.Position(t).Dist(start) < startBerth {
			return true
		}
	}
	return false
}
