// Package plan finds one route across a saved map, for `modnav plan`.
package plan

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"modnav/internal/mapfile"
	"modnav/internal/plot"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/voronoi"
)

const (
	// berth is the room that a route keeps beyond the radius, where it can.
	berth      = 0.25
	mostRadius = 100.0
)

// Job is a route to find.
type Job struct {
	Map      string // a map_server YAML file
	From, To geom.Vec
	Radius   float64
	Plot     string // a PNG file to draw in, if any
}

// Result is a route, or the reason why there is none.
type Result struct {
	Found  bool         `json:"found"`
	Reason string       `json:"reason"`
	Path   [][2]float64 `json:"path"`
	Length float64      `json:"length"`
	// LeastClearance is from the path to the nearest edge of a cell that is not free.
	LeastClearance float64 `json:"least_clearance"`
	BuildMS        float64 `json:"build_ms"`
	QueryMS        float64 `json:"query_ms"`

	radius float64
}

// Run does a job. An error means bad input; having no route is a result.
func Run(job Job) (*Result, error) {
	if !(job.Radius > 0 && job.Radius <= mostRadius) {
		return nil, fmt.Errorf("--radius is %g: give the robot's radius in metres, above 0 and at most %g", job.Radius, mostRadius)
	}
	if err := plot.CheckName(job.Plot); err != nil {
		return nil, err
	}
	m, err := mapfile.Load(job.Map)
	if err != nil {
		return nil, err
	}
	if col, row := m.Cell(job.From); m.At(col, row).Solid() {
		return nil, fmt.Errorf("%s: --from=%g,%g is %s: choose a free place, in metres in the map's frame", job.Map, job.From.X, job.From.Y, whereIs(m, job.From))
	}

	began := time.Now()
	diagram, err := voronoi.OfMap(m, job.Radius)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", job.Map, err)
	}
	planner := voronoi.NewPlanner(diagram, voronoi.CostModel{Clearance: job.Radius + berth})
	built := time.Now()
	route, err := planner.Plan(voronoi.Request{From: geom.At(job.From, 0), To: job.To})
	result := &Result{Path: [][2]float64{}, BuildMS: milliseconds(built.Sub(began)), QueryMS: milliseconds(time.Since(built)), radius: job.Radius}

	var points []geom.Vec
	switch {
	case errors.Is(err, voronoi.ErrGoalBlocked):
		result.Reason = "the goal is " + whereIs(m, job.To)
	case err != nil:
		result.Reason = err.Error()
	default:
		points = route.Points
		result.Found, result.Length, result.LeastClearance = true, geom.PathLength(points), leastClearance(m, route)
		for _, point := range points {
			result.Path = append(result.Path, [2]float64{point.X, point.Y})
		}
	}
	if job.Plot != "" {
		scene := plot.Scene{
			Title: filepath.Base(job.Map) + ": " + result.verdict(), Map: m,
			Roadmap: diagram.Roadmap(nil, math.Inf(1)), Route: points, Start: job.From, Goal: job.To, Tolerance: job.Radius,
		}
		return result, scene.Save(job.Plot)
	}
	return result, nil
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

// leastClearance measures a route against the cells themselves, between its points too.
func leastClearance(m *grid.Map, route *voronoi.Route) float64 {
	const samples = 10
	least := slices.Min(route.Clearance) + voronoi.Spacing
	for i := 1; i < len(route.Points); i++ {
		// The route's own figure is never out by as much as this, and saves searching the cells in open space.
		if route.Clearance[i] > least+berth+voronoi.Spacing {
			continue
		}
		for sample := range samples + 1 {
			least = m.Clearance(route.Points[i-1].Lerp(route.Points[i], float64(sample)/samples), least)
		}
	}
	return least
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (r *Result) verdict() string {
	if !r.Found {
		return "no route: " + r.Reason
	}
	return fmt.Sprintf("a route of %.2f m", r.Length)
}

func (r *Result) String() string {
	text := r.verdict()
	if r.Found {
		text += fmt.Sprintf("\n  least clearance  %.3f m", r.LeastClearance)
		if r.LeastClearance < r.radius {
			text += ", since the start is nearer to an obstacle than the radius"
		}
	}
	return text + fmt.Sprintf("\n  roadmap built    in %.1f ms\n  query answered   in %.2f ms", r.BuildMS, r.QueryMS)
}
