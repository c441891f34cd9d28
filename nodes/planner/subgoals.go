package planner

import (
	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
)

const (
	subgoalSpacing = 1.0
	// A vertex with less room than the first makes a poor target, and one with more than the second is only
	// somewhere out in the open.
	leastSubgoalClearance, mostSubgoalClearance = 0.5, 10.0
)

// subgoals appends the Voronoi vertices of a way, thinned out, and then its end (Huq, Mann and Gosine 2006).
func subgoals(subgoals []geom.Vec, vertices []voronoi.Vertex, start, end geom.Vec) []geom.Vec {
	// A vertex's circle is empty, so any two points in it are in sight of each other. The vertices whose
	// circles hold the start, or hold the end and a subgoal already, would only be detours.
	holds := func(v voronoi.Vertex, p geom.Vec) bool { return v.At.Dist(p) < v.Clearance-leastSubgoalClearance }
	latest := start
	for _, v := range vertices {
		if holds(v, latest) && holds(v, end) {
			break
		}
		roomy := v.Clearance > leastSubgoalClearance && v.Clearance < mostSubgoalClearance
		if roomy && !holds(v, start) && v.At.Dist(latest) >= subgoalSpacing {
			subgoals, latest = append(subgoals, v.At), v.At
		}
	}
	return append(subgoals, end)
}
