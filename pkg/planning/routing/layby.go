package routing

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

const (
	laybyStep     = 0.15
	farthestLayby = 15.0
	// passingGap is the room between a robot in a lay-by and whoever passes it.
	passingGap = 0.45
)

// Layby returns the nearest place in which a robot could let someone of a radius come past, and how far it must back
// out to turn off there. It floods the floor away from them, until there is room beside the way that it has come.
func Layby(d *voronoi.Diagram, r *robot.Robot, from, other geom.Vec, radius float64) (place geom.Vec, distance float64, found bool) {
	type visit struct {
		at       geom.Vec
		behind   geom.Vec // about a metre back along the way to it
		distance float64
	}
	away := geom.Unit(from.Sub(other).Angle())
	queue := []visit{{at: from, behind: from.Sub(away)}}
	seen := map[[2]int]bool{{}: true}
	for ; len(queue) > 0 && queue[0].distance < farthestLayby; queue = queue[1:] {
		v := queue[0]
		onwards := geom.Unit(v.at.Sub(v.behind).Angle())
		for _, side := range [...]float64{1, -1} { // first the right of a robot that faces them
			place = v.at.Add(geom.Vec{Y: side * (r.Footprint.Reach() + radius + passingGap)}.Rotate(onwards))
			if d.Clearance(place) > r.Footprint.Reach()+sideMargin && drivable(d, r, v.at, place) {
				return place, v.distance, true
			}
		}
		for _, step := range [...]geom.Vec{{X: 1}, {Y: 1}, {Y: -1}, {X: -1}} {
			next := v.at.Add(step.Rotate(away).Scale(laybyStep))
			cell := next.Sub(from).Unrotate(away).Scale(1 / laybyStep)
			key := [2]int{int(math.Round(cell.X)), int(math.Round(cell.Y))}
			if !seen[key] && next.Dist(other) >= from.Dist(other) && d.Clearance(next) >= r.Footprint.HalfWidth() {
				seen[key] = true
				queue = append(queue, visit{next, v.behind.Lerp(v.at, laybyStep), v.distance + laybyStep})
			}
		}
	}
	return place, 0, false
}

func drivable(d *voronoi.Diagram, r *robot.Robot, from, to geom.Vec) bool {
	return !slices.ContainsFunc([]float64{0.2, 0.4, 0.6, 0.8}, func(share float64) bool {
		return d.Clearance(from.Lerp(to, share)) < LeastClearance(r)
	})
}
