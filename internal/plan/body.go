package plan

import (
	"math"

	"modnav/hardware/robots"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

// A bodyPlanner plans for a robot's real footprint, as the planner node does for a new goal before it has sensed
// anything.
type bodyPlanner struct {
	settings nodes.Settings
	walls    *grid.Map
	diagram  *voronoi.Diagram
	cost     voronoi.CostModel
	lattice  *lattice.Planner
	detours  routing.Detours
	points   []geom.Vec
}

func newBodyPlanner(spec *robots.Spec, walls *grid.Map, diagram *voronoi.Diagram) *bodyPlanner {
	return &bodyPlanner{
		settings: nodes.Defaults(spec.Robot), walls: walls, diagram: diagram,
		cost: routing.CostModel(&spec.Robot, spec.RangeOnly()), lattice: lattice.New(&spec.Robot, diagram),
	}
}

// plan returns a route, which is valid until the next call. With a Misfit, it is the part that can be driven.
func (b *bodyPlanner) plan(from, to Place) (route []robot.Waypoint, err error) {
	defer b.detours.Reopen(b.diagram)
	cost, tolerance := b.cost, b.settings.GoalTolerance
	if !from.HasYaw {
		cost.Turn = 0
	}
	planner := voronoi.NewPlanner(b.diagram, cost)
	way := func() (*voronoi.Route, error) {
		return planner.Plan(voronoi.Request{From: from.Pose, To: to.Position(), Tolerance: tolerance})
	}
	fit := func(guide *voronoi.Route) (misfit *lattice.Misfit) {
		if !from.HasYaw {
			ahead := guide.Points[min(1, len(guide.Points)-1)]
			from.Pose = b.fittingPose(geom.At(from.Position(), ahead.Sub(from.Position()).Angle()))
		}
		b.lattice.PutDown()
		route, misfit = b.lattice.Refine(lattice.Request{
			From: from.Pose, Guide: guide.Points, Clearance: guide.Clearance, Within: math.Inf(1),
			Goal: to.Pose, HasYaw: to.HasYaw, Tolerance: tolerance, YawTolerance: b.settings.YawTolerance,
		})
		return misfit
	}
	err = b.detours.Plan(b.diagram, way, fit)
	if err != nil {
		return route, err
	}
	// In the open the lattice leaves the last turn to the controller.
	last := route[len(route)-1]
	if to.HasYaw && math.Abs(geom.Wrap(to.Yaw-last.Yaw)) > b.settings.YawTolerance {
		last.Yaw, last.Gear = to.Yaw, robot.Spin
		route = append(route, last)
	}
	return route, nil
}

// fittingPose turns a pose by the least that gives the body its margin, or else to where it has most room.
func (b *bodyPlanner) fittingPose(wanted geom.Pose) geom.Pose {
	const steps = 90 // in half a turn
	best, most := wanted, math.Inf(-1)
	for step := range steps + 1 {
		for _, side := range [...]float64{1, -1} {
			pose := geom.At(wanted.Position(), geom.Wrap(wanted.Yaw+side*math.Pi*float64(step)/steps))
			gap := b.gap(pose, 2*lattice.Margin)
			if gap > lattice.Margin {
				return pose
			}
			if gap > most {
				best, most = pose, gap
			}
		}
	}
	return best
}

// gap is the distance from the body at a pose to the nearest solid cell, up to a limit. An overlap gives 0 or less.
func (b *bodyPlanner) gap(pose geom.Pose, limit float64) float64 {
	body := &b.settings.Robot.Footprint
	b.points = b.walls.Outline(b.points[:0], pose.Position(), body.Reach()+limit)
	for _, point := range b.points {
		limit = min(limit, body.Distance(pose.Local(point)))
	}
	for _, corner := range body.Outline() {
		if limit > 0 {
			limit = b.walls.Clearance(pose.Apply(corner), limit)
		}
	}
	return limit
}
