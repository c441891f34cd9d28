package routing

import (
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

// sideMargin is the least room on each side of a robot that drives straight through a passage.
const sideMargin = 0.03

// LeastClearance is the radius of the disc for which the roadmap is kept.
func LeastClearance(r *robot.Robot) float64 { return r.Footprint.HalfWidth() + sideMargin }

// CostModel derives from a robot what makes a good route for it. One with only rangers keeps farther from walls.
func CostModel(r *robot.Robot, rangeOnly bool) voronoi.CostModel {
	least := LeastClearance(r)
	tight := max(r.Footprint.HalfWidth()+0.12, r.Footprint.Reach()+0.06) // below this it must creep, or cannot turn freely
	preferred := r.Footprint.Reach() + 0.25 + 0.08*r.MaxSpeed
	if rangeOnly {
		preferred += 0.1
	}
	// shortfall rises from 0 at the wanted clearance to 1 at the least.
	shortfall := func(clearance, wanted float64) float64 {
		share := max(0, wanted-clearance) / (wanted - least)
		return share * share
	}
	// The faster the robot, the more way it loses by slowing down or by turning round.
	slowing, squeezing := 0.5+0.5*r.MaxSpeed, 8*max(1, r.MaxSpeed)
	return voronoi.CostModel{
		Clearance: preferred,
		ClearanceCost: func(clearance float64) float64 {
			return slowing*shortfall(clearance, preferred) + squeezing*shortfall(clearance, tight)
		},
		Squareness: 1 - least/(r.Footprint.Reach()+sideMargin),
		Turn:       0.3 + r.MaxSpeed/r.MaxTurnRate + r.StoppingDistance(r.MaxSpeed)/2,
	}
}
