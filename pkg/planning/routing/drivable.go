package routing

import (
	"math"

	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

// Drivable plans a whole route for the body, from nothing but the request's poses and tolerances, and leaves the
// diagram as it was.
func Drivable(r *robot.Robot, diagram *voronoi.Diagram, cost voronoi.CostModel, request lattice.Request) (route []robot.Waypoint, err error) {
	var detours Detours
	defer detours.Reopen(diagram)
	planner, body := voronoi.NewPlanner(diagram, cost), lattice.New(r, diagram)
	way := func() (*voronoi.Route, error) {
		return planner.Plan(voronoi.Request{From: request.From, To: request.Goal.Position(), Tolerance: request.Tolerance})
	}
	fit := func(guide *voronoi.Route) (misfit *lattice.Misfit) {
		request.Guide = guide.Points
		request.Clearance = guide.Clearance
		request.Within = math.Inf(1)
		route, misfit = body.Refine(request)
		return misfit
	}
	err = detours.Plan(diagram, way, fit)
	return route, err
}
