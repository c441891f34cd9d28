package endure

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"modnav/hardware/robots"
	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/site"
)

// A course says, from the number of goals so far, where the robot is put down and where it goes next.
type course struct {
	start func(goals int) geom.Pose
	goal  func(goals int) sim.Goal
	span  float64 // as a floor's
}

func randomCourse(f floor, seed uint64) (course, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	if float64(len(f.places))*f.Resolution*f.Resolution < 4 {
		return course{}, errors.New("the map has less than 4 square metres of free floor on which this robot has room to turn")
	}
	return course{
		start: func(int) geom.Pose { return f.pose(random) },
		goal:  func(int) sim.Goal { return sim.Goal{Pose: f.pose(random), HasYaw: true, Tolerance: tolerance} },
		span:  f.span,
	}, nil
}

// patrolCourse puts the robot down at the last stop, before its next goal, at which it fits.
func patrolCourse(m *grid.Map, r robots.Spec, stops []site.Stop) (course, error) {
	moves := func(s site.Stop) bool { return s.Pose.Position().Dist(stops[0].Pose.Position()) > 4*tolerance }
	if !slices.ContainsFunc(stops, moves) {
		return course{}, fmt.Errorf("a patrol needs a stop that is over %g m from its first", 4*tolerance)
	}
	scenario := &sim.Scenario{Robot: r, Map: m}
	world := sim.NewWorld(scenario)
	before := func(goals int) (geom.Pose, bool) {
		for back := range stops {
			if pose, fits := stand(scenario, world, stops[(goals+len(stops)-1-back)%len(stops)].Place); fits {
				return pose, true
			}
		}
		return geom.Pose{}, false
	}
	if _, fits := before(0); !fits {
		return course{}, errors.New("this robot fits at no stop of the route; move the places further from walls and keep-out zones")
	}
	return course{
		start: func(goals int) geom.Pose {
			pose, _ := before(goals)
			return pose
		},
		goal: func(goals int) sim.Goal {
			stop := stops[goals%len(stops)]
			return sim.Goal{Pose: stop.Pose, HasYaw: stop.HasYaw, Tolerance: tolerance}
		},
		span: newFloor(m, 0).span,
	}, nil
}

// stand returns the robot's pose at a place. Where any heading will do, it is the one with the most room.
func stand(s *sim.Scenario, world *sim.World, place site.Place) (best geom.Pose, fits bool) {
	const headings, ample = 32, 1.0
	if place.HasYaw {
		return place.Pose, s.IsClear(place.Pose, 0)
	}
	most := 0.0
	for i := range headings {
		pose := geom.At(place.Pose.Position(), geom.Wrap(2*math.Pi*float64(i)/headings))
		if room := world.Clearance(s.Robot.Footprint, pose, 0, ample); room > most && s.IsClear(pose, 0) {
			best, most = pose, room
		}
	}
	return best, most > 0
}
