package occupancy

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

// A wall is known by this much of it, at least and at most, if no echo is more than crooked off its line.
const shortestWall, longestWall, crooked = 0.2, 0.8, 0.035

// continueWall takes a wall that runs out of a lidar's view to go on, through unseen space that the body could swing
// into. The marks are cleared like any others once the lidar has looked there.
func (g *Grid) continueWall(s *scan.Scan, edge, inwards int) {
	reach := g.body.Reach()
	if g.body.Corners() == nil || s.Rays[edge].Range > 2*reach || s.Faces(s.Axis()+math.Pi, 0.1) {
		return
	}
	end, onwards, found := g.fitWall(s, edge, inwards)
	if !found {
		return
	}
	for along := Resolution; along < 2*reach; along += Resolution {
		point := end.Add(onwards.Scale(along))
		local := s.Base.Local(point)
		if g.body.Distance(local) < 0 || local.Len() > reach+lookAhead {
			continue
		}
		if c := cellOf(point); !g.is(seen, c) && g.markAt(c) == nil {
			m := g.occupy(point)
			m.lidar, m.layers, m.nearest, m.firstEchoed, m.echoed = 1, layerOf(s), 0, s.Time, s.Time
			g.touch(m)
		}
	}
}

// fitWall returns where the straight run of echoes at one edge of a scan ends, and the way that it leads on.
func (g *Grid) fitWall(s *scan.Scan, edge, inwards int) (end, onwards geom.Vec, found bool) {
	points := g.scratch[:0]
	for i := edge; i >= 0 && i < len(s.Rays) && (len(points) > 0 || (i-edge)*inwards < 10); i += inwards {
		if s.Rays[i].Evidence != scan.Echo {
			continue
		}
		point := s.Rays[i].End()
		if len(points) > 0 && (point.Dist(points[0]) > longestWall || point.Dist(points[len(points)-1]) > shortestWall) {
			break
		}
		points = append(points, point)
	}
	g.scratch = points
	// A corner ends the run early, so ever shorter ones are tried.
	for ; len(points) > 4 && points[0].Dist(points[len(points)-1]) > shortestWall; points = points[:len(points)*3/4] {
		near, far := mean(points[:len(points)/2]), mean(points[len(points)/2:])
		onwards = near.Sub(far).Scale(1 / near.Dist(far))
		straight := true
		for _, point := range points {
			straight = straight && math.Abs(point.Sub(near).Cross(onwards)) < crooked
		}
		if straight {
			return near.Add(onwards.Scale(points[0].Sub(near).Dot(onwards))), onwards, true
		}
	}
	return end, onwards, false
}

func mean(points []geom.Vec) (sum geom.Vec) {
	for _, point := range points {
		sum = sum.Add(point)
	}
	return sum.Scale(1 / float64(len(points)))
}
