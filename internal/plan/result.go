package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"modnav/internal/plot"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/voronoi"
	"modnav/pkg/robot"
)

// Result is a route, or the reason why there is none.
type Result struct {
	Found  bool         `json:"found"`
	Reason string       `json:"reason"`
	Path   [][2]float64 `json:"path"`
	Length float64      `json:"length"`
	// LeastClearance is from the path to the nearest edge of a cell that is not free.
	LeastClearance float64 `json:"least_clearance"`
	*Body
	BuildMS float64 `json:"build_ms"`
	QueryMS float64 `json:"query_ms"`

	radius float64
}

// Body is what a route for a robot has, and one for a disc has not.
type Body struct {
	Headings   []float64   `json:"headings"` // at each point of the path
	Manoeuvres []Manoeuvre `json:"manoeuvres"`
	// LeastGap is from the footprint to the nearest edge of a cell that is not free.
	LeastGap float64 `json:"least_gap"`
}

// A Manoeuvre is a stretch that is not driven forwards, between two points of the path.
type Manoeuvre struct {
	Kind  string `json:"kind"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

var kinds = map[robot.Gear]string{robot.Reverse: "reverse", robot.Spin: "turn", robot.Sideways: "sideways"}

func manoeuvresOf(route []robot.Waypoint) []Manoeuvre {
	manoeuvres := []Manoeuvre{}
	for i := 1; i < len(route); i++ {
		kind, special := kinds[route[i].Gear]
		if !special {
			continue
		}
		if route[i].Gear != route[i-1].Gear {
			manoeuvres = append(manoeuvres, Manoeuvre{Kind: kind, First: i - 1})
		}
		manoeuvres[len(manoeuvres)-1].Last = i
	}
	return manoeuvres
}

func (b *bodyPlanner) describe(route []robot.Waypoint, leastClearance float64) *Body {
	body := &Body{Manoeuvres: manoeuvresOf(route), LeastGap: leastClearance}
	for _, w := range route {
		body.Headings = append(body.Headings, w.Yaw)
		body.LeastGap = b.gap(w.Pose, max(0, body.LeastGap))
	}
	return body
}

// outline has a picture show the body at a route's ends, and along each manoeuvre.
func outline(scene *plot.Scene, route []robot.Waypoint) {
	reach := scene.Robot.Reach()
	scene.Standing = []geom.Pose{route[0].Pose, route[len(route)-1].Pose}
	for _, m := range manoeuvresOf(route) {
		poses := map[robot.Gear]*[]geom.Pose{
			robot.Reverse: &scene.Reversing, robot.Spin: &scene.Turning, robot.Sideways: &scene.Sidestepping,
		}[route[m.Last].Gear]
		var drawn geom.Pose
		for i := m.First; i <= m.Last; i++ {
			pose := route[i].Pose
			moved := pose.Position().Dist(drawn.Position()) + reach*math.Abs(geom.Wrap(pose.Yaw-drawn.Yaw))
			if i == m.First || i == m.Last || moved > reach {
				*poses, drawn = append(*poses, pose), pose
			}
		}
	}
}

// leastClearance measures a path against the cells themselves, between its points too.
func leastClearance(m *grid.Map, diagram *voronoi.Diagram, path []geom.Vec) float64 {
	const samples = 10
	rough := make([]float64, len(path))
	for i, point := range path {
		rough[i] = diagram.Clearance(point)
	}
	least := m.Clearance(path[0], slices.Min(rough)+voronoi.Spacing)
	for i := 1; i < len(path); i++ {
		// The diagram's figure is never out by as much as this, and saves searching the cells in open space.
		if rough[i] > least+berth+voronoi.Spacing {
			continue
		}
		for sample := range samples + 1 {
			least = m.Clearance(path[i-1].Lerp(path[i], float64(sample)/samples), least)
		}
	}
	return least
}

func (r *Result) verdict() string {
	if !r.Found {
		return "no route: " + r.Reason
	}
	return fmt.Sprintf("a route of %.2f m", r.Length)
}

func (r *Result) String() string {
	var text strings.Builder
	text.WriteString(r.verdict())
	if r.Found {
		fmt.Fprintf(&text, "\n  least clearance  %.3f m", r.LeastClearance)
		if r.LeastClearance < r.radius {
			text.WriteString(", since the start is nearer to an obstacle than the radius")
		}
	}
	if r.Body != nil {
		fmt.Fprintf(&text, "\n  least gap        %.3f m, from the body", r.LeastGap)
		for _, m := range r.Manoeuvres {
			fmt.Fprintf(&text, "\n  %-17sfrom %s to %s", m.Kind, r.poseName(m.First), r.poseName(m.Last))
		}
	}
	fmt.Fprintf(&text, "\n  roadmap built    in %.1f ms\n  query answered   in %.2f ms", r.BuildMS, r.QueryMS)
	return text.String()
}

func (r *Result) poseName(i int) string {
	return fmt.Sprintf("(%.2f, %.2f, %.2f)", r.Path[i][0], r.Path[i][1], r.Headings[i])
}
