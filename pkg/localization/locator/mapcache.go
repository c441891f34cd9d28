package locator

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
	"modnav/pkg/planning/grid"
)

// A mapCache is a map in the forms that matching needs. Each is made when it is first wanted.
type mapCache struct {
	cells *grid.Map
	walls *matching.Surface
	whole *matching.Index
	// depth is how far behind the map's faces the lidar finds its walls. A drawn plan has them at the edge of the black,
	// and a mapper somewhere within it.
	depth float64
	moved []matching.Point
}

func (a *mapCache) surface() *matching.Surface {
	if a.walls == nil {
		a.walls = matching.BordersOf(a.cells)
	}
	return a.walls
}

func (a *mapCache) index() *matching.Index {
	if a.whole == nil {
		a.whole = matching.NewIndex(a.surface().Points())
		a.whole.Confine(a.cells)
	}
	return a.whole
}

// refine fits points to the map from a start.
func (a *mapCache) refine(start geom.Pose, points []matching.Point, prior matching.Estimate) matching.Estimate {
	a.moved = a.moved[:0]
	for _, p := range points {
		a.moved = append(a.moved, matching.Point{At: p.At.Add(p.Normal.Scale(a.depth)), Normal: p.Normal})
	}
	m := a.surface().RefineFrom(start, a.moved, prior)
	// On rough walls a few points find a partner wherever the pose is, and the same few do so in scan after scan.
	// Counted in full, they would make a pose that has slid along a corridor ever surer.
	information := prior.Covariance.Inverse().Add(m.Proven(fewestPoints))
	return matching.Estimate{Pose: m.Pose, Covariance: information.Inverse()}
}

// learnDepth goes by what the latest fit left over, which between opposite walls no pose can take up.
func (a *mapCache) learnDepth(pose geom.Pose) {
	const samples, gain = 24, 0.1
	deepest := 2 * a.cells.Resolution
	sum, heading := 0.0, geom.Unit(pose.Yaw)
	for i := range min(samples, len(a.moved)) {
		p := a.moved[i*len(a.moved)/min(samples, len(a.moved))].Placed(pose.Position(), heading)
		if face, found := a.surface().Nearest(p, deepest+matching.Spacing/2); found {
			sum += face.At.Sub(p.At).Dot(face.Normal)
		}
	}
	a.depth = geom.Clamp(a.depth+gain*sum/samples, 0, deepest)
}

// A verdict is what one point says of a pose.
type verdict uint8

const (
	// explained: it lies on a wall of the map.
	explained verdict = iota
	// unmapped: its beam stops short, as at any box or person.
	unmapped
	// contrary: its beam passes through a wall.
	contrary
)

// judge gives the verdict on a point of the map's frame that was seen from a place.
func (a *mapCache) judge(p matching.Point, from geom.Vec) verdict {
	near := 0.1 + a.cells.Resolution + 0.005*p.At.Dist(from)
	if _, found := a.surface().Nearest(p, near); found {
		return explained
	}
	if a.walled(from, p, near) {
		return contrary
	}
	return unmapped
}

// walled reports whether the beam to a point meets an occupied cell while it is still clear of the point's surface.
func (a *mapCache) walled(from geom.Vec, p matching.Point, clear float64) bool {
	m := a.cells
	height := math.Abs(from.Sub(p.At).Dot(p.Normal))
	if height <= clear {
		return false
	}
	start := m.Origin.Local(from).Scale(1 / m.Resolution)
	end := m.Origin.Local(p.At.Lerp(from, clear/height)).Scale(1 / m.Resolution)
	steps := int(1.5*start.Dist(end)) + 1
	step := end.Sub(start).Scale(1 / float64(steps))
	for range steps {
		start = start.Add(step)
		if m.At(int(start.X), int(start.Y)) > grid.Free {
			return true
		}
	}
	return false
}

// A tally counts the points of each verdict.
type tally [3]float64

// tally judges about the given number of a scan's points.
func (a *mapCache) tally(s *Scan, pose geom.Pose, count int) (t tally) {
	heading, every := geom.Unit(pose.Yaw), 1+len(s.points)/count
	for i := 0; i < len(s.points); i += every {
		t[a.judge(s.points[i].Placed(pose.Position(), heading), pose.Apply(s.from[i]))] += float64(every)
	}
	return t
}

func (t tally) share(v verdict) float64 { return t[v] / max(1, t[explained]+t[unmapped]+t[contrary]) }

// costs weigh the verdicts. Boxes and people are common, and walls that vanish are not.
var costs = [...]float64{explained: 0, unmapped: 1, contrary: 3}

func (t tally) cost() float64 { return costs[unmapped]*t[unmapped] + costs[contrary]*t[contrary] }

// fewestPoints is about 1.5 m of surface. Fewer prove nothing.
const fewestPoints = 20

// excellent reports whether next to nothing is wrong with a pose.
func (t tally) excellent() bool { return t.good() && t.share(explained) >= 0.88 && !t.amiss() }

// good reports whether a pose fits as a true one usually does.
func (t tally) good() bool {
	return t[explained] >= fewestPoints && t.share(explained) >= 0.7 && t.share(contrary) <= 0.06
}

// plausible reports whether a pose fits as one may where furniture has been moved, or people stand.
func (t tally) plausible() bool {
	return t[explained] >= fewestPoints && t.share(explained) >= 0.45 && t[contrary] <= t[explained]/3
}

// amiss reports whether a pose may have slid a little, as it does along a corridor.
func (t tally) amiss() bool { return t[contrary] >= max(5, (t[explained]+t[unmapped])/30) }

// troubling reports whether more goes against a pose than usual.
func (t tally) troubling() bool {
	return t[contrary] >= fewestPoints/2 && t.share(contrary) > max(0.08, t.share(explained)/5)
}
