package planner

import (
	"modnav/pkg/robot"
	"modnav/pkg/voronoi"
)

// sideMargin is the least room on each side of a robot that drives straight through a passage.
const sideMargin = 0.03

func leastClearance(r *robot.Robot) float64 { return r.Footprint.HalfWidth() + sideMargin }

func onlyRangers(r *robot.Robot) bool { return len(r.Lidars) == 0 && len(r.Rangers) > 0 }

// tasteOf derives from a robot what makes a good route for it.
func tasteOf(r *robot.Robot) voronoi.Taste {
	least := leastClearance(r)
	tight := r.Footprint.Reach() + 0.12 // below this it cannot turn freely
	preferred := r.Footprint.Reach() + 0.25 + 0.08*r.MaxSpeed
	if onlyRangers(r) {
		preferred += 0.1
	}
	// shortfall rises from 0 at the wanted clearance to 1 at the least.
	shortfall := func(clearance, wanted float64) float64 {
		share := max(0, wanted-clearance) / (wanted - least)
		return share * share
	}
	// The faster the robot, the more way it loses by slowing down or by turning round.
	slowing, squeezing := 0.5+0.5*r.MaxSpeed, 8.0
	return voronoi.Taste{
		Clearance: preferred,
		Toll: func(clearance float64) float64 {
			return slowing*shortfall(clearance, preferred) + squeezing*shortfall(clearance, tight)
		},
		Squareness: 1 - least/(r.Footprint.Reach()+sideMargin),
		Turn:       0.3 + r.MaxSpeed/r.MaxTurnRate + r.StoppingDistance(r.MaxSpeed)/2,
	}
}

// wallTolerance is how near to a mapped wall a sensed point must be to count as that same wall, seen with the
// error of the sensor and of the localiser.
func wallTolerance(r *robot.Robot, vague bool) float64 {
	switch {
	case vague:
		return 0.4
	case onlyRangers(r):
		return 0.25
	}
	return 0.15
}
