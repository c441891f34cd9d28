package slam

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/localization/posegraph"
)

const (
	// No more than this many submaps are kept within this distance of the latest.
	mostNeighbours, neighbourhood = 14, 2.5
	// How much is seen is counted in squares of this side.
	coverageCell = 0.5
)

// A submap is a few metres of driving, taken to be rigid. Its frame is the robot's at its first view.
type submap struct {
	posegraph.Node
	serial int
	views  []*view
	points []matching.Point // once it is finished

	drawnAt geom.Pose
	drawn   int // views

	// One that has been retired keeps only where it lay on the one that took its place.
	heir   *submap
	inHeir geom.Pose
}

// Fix is a pose that moves with the map as loops are closed.
type Fix struct {
	on   *submap
	pose geom.Pose
}

// Pose returns where in the map's frame it now lies.
func (f Fix) Pose() geom.Pose {
	for f.on.heir != nil {
		f = Fix{on: f.on.heir, pose: f.on.inHeir.Compose(f.pose)}
	}
	return f.on.Pose.Compose(f.pose)
}

// in returns the submap's pose in the frame of another.
func (s *submap) in(other *submap) geom.Pose { return other.Pose.Inverse().Compose(s.Pose) }

// centre is the middle of the stretch that was driven, in the map's frame.
func (s *submap) centre() geom.Vec {
	if len(s.views) == 0 {
		return s.Pose.Position()
	}
	return s.Pose.Apply(s.views[len(s.views)/2].pose.Position())
}

// viewsThrough counts the views, of every so many, that show a place in the submap's frame to be empty.
func (s *submap) viewsThrough(place geom.Vec, every int) (count int) {
	for i := 0; i < len(s.views); i += every {
		if s.views[i].seesThrough(place) {
			count++
		}
	}
	return count
}

// finish keeps what stood still. Someone who walked by was seen through more often than seen.
func (s *submap) finish(surface *matching.Surface) {
	for i, p := range surface.Points() {
		if s.viewsThrough(p.At, 1) <= surface.Count(i) {
			s.points = append(s.points, p)
		}
	}
	s.points = slices.Clone(s.points)
}

func (s *submap) coverage() map[[2]int]bool {
	cells, heading := map[[2]int]bool{}, geom.Unit(s.Pose.Yaw)
	for _, p := range s.points {
		cells[coverageCellOf(p.Placed(s.Pose.Position(), heading).At)] = true
	}
	return cells
}

func coverageCellOf(at geom.Vec) [2]int {
	return [2]int{int(math.Floor(at.X / coverageCell)), int(math.Floor(at.Y / coverageCell))}
}

// thin retires a submap where too many lie together, so that memory follows the area and not the hours. It takes
// the one that shows least that the others do not, and of equals the oldest.
func (m *Mapper) thin(latest *submap) {
	crowd := slices.DeleteFunc(slices.Clone(m.submaps[1:]), func(s *submap) bool {
		return s.centre().Dist(latest.centre()) > neighbourhood
	})
	if len(crowd) <= mostNeighbours {
		return
	}
	witnesses, coverages := map[[2]int]int{}, make([]map[[2]int]bool, len(crowd))
	for i, s := range crowd {
		coverages[i] = s.coverage()
		for cell := range coverages[i] {
			witnesses[cell]++
		}
	}
	var spare *submap
	least := math.MaxInt
	for i, s := range crowd {
		own := 0
		for cell := range coverages[i] {
			if witnesses[cell] <= 2 {
				own++
			}
		}
		if own < least && s.serial < latest.serial-recentSubmaps && !m.onTrial(s) {
			spare, least = s, own
		}
	}
	if spare != nil {
		m.retire(spare)
	}
}

// retire hands a submap's edges to the neighbour that it is most surely tied to.
func (m *Mapper) retire(s *submap) {
	var surest *posegraph.Edge
	doubt := func(e *posegraph.Edge) float64 { return e.Covariance.Spread() * (1 + e.Strain()) }
	for _, e := range s.Edges() {
		if e.Other(&s.Node).Index() > 0 && (surest == nil || doubt(e) < doubt(surest)) {
			surest = e
		}
	}
	heir := m.submaps[surest.Other(&s.Node).Index()]
	m.canvas.erase(s)
	m.suggested = slices.DeleteFunc(m.suggested, func(c closure) bool { return c.old == s || c.latest == s })
	m.submaps = slices.Delete(m.submaps, s.Index(), s.Index()+1)
	m.graph.Absorb(&s.Node, &heir.Node, matching.Estimate{Pose: heir.in(s), Covariance: surest.SeenFrom(&s.Node).Covariance})
	*s = submap{heir: heir, inHeir: s.in(heir)}
}
