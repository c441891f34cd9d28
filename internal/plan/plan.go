// Package plan finds one route across a saved map, for `modnav plan`.
package plan

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"modnav/hardware/robots"
	"modnav/internal/mapfile"
	"modnav/internal/plot"
	"modnav/internal/zoning"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/lattice"
	"modnav/pkg/planning/routing"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/planning/zone"
)

const (
	// berth is the room that a route keeps beyond the radius, where it can.
	berth      = 0.25
	mostRadius = 100.0
)

// Job is a route to find, for a Robot or else for a disc of a Radius.
type Job struct {
	Map      string // a map_server YAML file
	From, To Place
	Files    zoning.Files
	Robot    *robots.Spec
	Radius   float64
	Plot     string // a PNG file to draw in, if any
}

// A Place is an end of a route. Without a heading, the robot may face any way there.
type Place struct {
	geom.Pose
	HasYaw bool
	Name   string // of one of the site's places, in place of the rest
}

// Run does a job. An error means bad input; having no route is a result.
func Run(job Job) (*Result, error) {
	m, zones, err := job.load()
	if err != nil {
		return nil, err
	}
	scene := plot.Scene{Map: m, Zones: zones, Start: job.From.Position(), Goal: job.To.Position(), Tolerance: job.Radius}
	radius := job.Radius
	if job.Robot != nil {
		radius = routing.LeastClearance(&job.Robot.Robot)
		scene.Robot = job.Robot.Footprint
	}
	began := time.Now()
	diagram, err := voronoi.OfMap(m, radius)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", job.Map, err)
	}
	fence := zones.Fence(job.margin())
	for _, post := range fence {
		diagram.Add(post)
	}
	result := &Result{Path: [][2]float64{}, BuildMS: millisecondsSince(began), radius: job.Radius}
	conclude := func(failure error) {
		if job.Plot != "" {
			scene.Roadmap = diagram.Roadmap(nil, math.Inf(1))
		}
		for _, post := range fence { // clearances are from the map alone
			diagram.Remove(post)
		}
		job.conclude(result, diagram, &scene, failure)
	}
	if job.Robot == nil {
		conclude(job.planDisc(diagram, result, &scene))
	} else if err := job.planBody(diagram, result, &scene, conclude); err != nil {
		return nil, err
	}
	if job.Plot == "" {
		return result, nil
	}
	scene.Title = filepath.Base(job.Map) + ": " + result.verdict()
	return result, scene.Save(job.Plot)
}

// load checks the job, and reads its map and its zones.
func (job *Job) load() (m *grid.Map, zones zone.Zones, err error) {
	if job.Robot == nil && !(job.Radius > 0 && job.Radius <= mostRadius) {
		return nil, zones, fmt.Errorf("--radius is %g: give the robot's radius in metres, above 0 and at most %g", job.Radius, mostRadius)
	}
	if job.Robot == nil && (job.From.HasYaw || job.To.HasYaw) {
		return nil, zones, errors.New("a disc has no heading: give --robot in place of --radius, or leave the heading out")
	}
	if err := plot.CheckName(job.Plot); err != nil {
		return nil, zones, err
	}
	m, err = mapfile.Load(job.Map)
	if err == nil {
		zones, err = job.loadSite(m)
	}
	if err != nil {
		return nil, zones, err
	}
	if from := job.From.Position(); m.At(m.Cell(from)).Solid() {
		return nil, zones, fmt.Errorf("%s: --from=%g,%g is %s: choose a free place, in metres in the map's frame",
			job.Map, from.X, from.Y, whereIs(m, from))
	}
	return m, zones, nil
}

func (job *Job) planDisc(diagram *voronoi.Diagram, result *Result, scene *plot.Scene) error {
	began := time.Now()
	planner := voronoi.NewPlanner(diagram, voronoi.CostModel{Clearance: job.Radius + berth})
	route, err := planner.Plan(voronoi.Request{From: job.From.Pose, To: job.To.Position()})
	result.QueryMS = millisecondsSince(began)
	if err == nil {
		scene.Route = route.Points
	}
	return err
}

func (job *Job) planBody(diagram *voronoi.Diagram, result *Result, scene *plot.Scene, conclude func(error)) error {
	planner, start := newBodyPlanner(job.Robot, scene.Map, diagram), job.From.Pose
	advice := "another place or heading"
	if !job.From.HasYaw {
		start = planner.fittingPose(start)
		advice = "another place, since no heading fits there"
	}
	if planner.gap(start, lattice.Margin) <= 0 {
		return fmt.Errorf("%s: at --from=%g,%g the body of %s overlaps an obstacle: choose %s",
			job.Map, start.X, start.Y, job.Robot.Name, advice)
	}
	began := time.Now()
	route, err := planner.plan(job.From, job.To)
	result.QueryMS = millisecondsSince(began)
	if _, misfit := errors.AsType[*lattice.Misfit](err); misfit && job.To.HasYaw && planner.gap(job.To.Pose, lattice.Margin) <= 0 {
		err = errors.New("at the goal, with that heading, the robot's body overlaps an obstacle")
	}
	for _, w := range route {
		scene.Route = append(scene.Route, w.Position())
	}
	if len(route) > 0 {
		outline(scene, route)
	}
	scene.Tolerance = planner.settings.GoalTolerance
	conclude(err)
	if result.Found {
		result.Body = planner.describe(route, result.LeastClearance)
	}
	return nil
}

// conclude takes the scene's route, or the failure to find one.
func (job *Job) conclude(r *Result, diagram *voronoi.Diagram, scene *plot.Scene, failure error) {
	switch zoned := scene.Zones.KeepOut != nil; {
	case failure != nil && scene.Zones.Gap(job.To.Pose, geom.Disc(max(job.Radius, scene.Robot.HalfWidth())), job.margin()) < job.margin():
		r.Reason = "the goal is in a keep-out zone, or too near one"
	case errors.Is(failure, voronoi.ErrNoWay) && zoned:
		r.Reason = failure.Error() + ", outside the keep-out zones"
	case errors.Is(failure, voronoi.ErrGoalBlocked):
		r.Reason = "the goal is " + whereIs(scene.Map, scene.Goal)
	case failure != nil:
		r.Reason = failure.Error()
	default:
		r.Found, r.Length = true, geom.PathLength(scene.Route)
		r.LeastClearance = leastClearance(scene.Map, diagram, scene.Route)
		for _, point := range scene.Route {
			r.Path = append(r.Path, [2]float64{point.X, point.Y})
		}
	}
}

// whereIs says what is wrong with a place at which the robot cannot stand.
func whereIs(m *grid.Map, p geom.Vec) string {
	switch col, row := m.Cell(p); {
	case !m.Contains(col, row):
		return "off the map"
	case m.At(col, row) == grid.Unknown:
		return "in unknown space"
	case m.At(col, row).Solid():
		return "inside an obstacle"
	}
	return "nearer to an obstacle than the robot's radius"
}

func millisecondsSince(t time.Time) float64 { return float64(time.Since(t).Microseconds()) / 1000 }
