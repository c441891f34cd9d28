package tracking

import (
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	// pieceLength holds a whole leg. A longer segment is cut up, since it may be two movers, or one and a wall.
	pieceLength = 0.2
	// hidingDepth is the step in range behind which there is room for someone to hide.
	hidingDepth = 0.6
)

// A segment is a run of echoes with no gap.
type segment struct {
	points []geom.Vec
	beams  []int
	width  float64 // across the line of sight, if it were round
	whole  bool    // nothing nearer hides an end of it
	owned  bool    // some track has a piece of it
}

// A piece is the part of a segment that is given to a track.
type piece struct {
	*segment
	from, to int // of its points
	middle   geom.Vec
	owner    *track
}

func (p *piece) own() []geom.Vec { return p.points[p.from:p.to] }

// A segmenter divides a scan. Each call overwrites the last one's results.
type segmenter struct {
	segments []segment
	pieces   []piece
	points   []geom.Vec
	beams    []int
}

func (g *segmenter) divide(s *scan.Scan, past *history) {
	g.points, g.beams = g.points[:0], g.beams[:0]
	for i := range s.Rays {
		if ray := &s.Rays[i]; ray.Evidence == scan.Echo && ray.Range < reach {
			g.points, g.beams = append(g.points, ray.End()), append(g.beams, i)
		}
	}
	g.segments, g.pieces = g.segments[:0], g.pieces[:0]
	for first, end := 0, 1; end <= len(g.points); end++ {
		if end == len(g.points) || !g.joins(s, end, past) {
			g.segments = append(g.segments, newSegment(s, g.points[first:end], g.beams[first:end]))
			first = end
		}
	}
	for i := range g.segments {
		g.cut(&g.segments[i])
	}
}

// joins reports whether a point is on one surface with the point before it.
func (g *segmenter) joins(s *scan.Scan, i int, past *history) bool {
	from, to := g.points[i-1], g.points[i]
	if within(from, to, 0.1+3*math.Abs(s.Fan.Step)*s.Rays[g.beams[i-1]].Range) {
		return true
	}
	if g.beams[i] > g.beams[i-1]+1 { // a run of lost beams must not cut a wall into legs
		return past.usuallyHit(from.Lerp(to, 0.5))
	}
	// The steps along a wall that is seen at a slant are long, but each is much like the next.
	like := func(j int) bool {
		return j > 0 && j < len(g.points) && within(g.points[j].Sub(g.points[j-1]), to.Sub(from), 0.4*from.Dist(to))
	}
	return like(i-1) || like(i+1)
}

func within(a, b geom.Vec, distance float64) bool {
	offset := a.Sub(b)
	return offset.Dot(offset) < distance*distance
}

func newSegment(s *scan.Scan, points []geom.Vec, beams []int) segment {
	first := beams[0]
	last := beams[len(beams)-1]
	nearest := math.Inf(1)
	for _, beam := range beams {
		nearest = min(nearest, s.Rays[beam].Range)
	}
	sine := math.Sin(min(float64(last-first+1)*math.Abs(s.Fan.Step)/2, 1))
	open := func(end, beyond int) bool {
		return beyond >= 0 && beyond < len(s.Rays) && !(s.Rays[beyond].Solid() && s.Rays[beyond].Range < s.Rays[end].Range)
	}
	return segment{points: points, beams: beams, width: 2 * nearest * sine / (1 - sine), whole: open(first, first-1) && open(last, last+1)}
}

func (g *segmenter) cut(s *segment) {
	for from, to := 0, 1; to <= len(s.points); to++ {
		if to == len(s.points) || !within(s.points[to], s.points[from], pieceLength) {
			g.pieces = append(g.pieces, piece{segment: s, from: from, to: to, middle: s.points[(from+to)/2]})
			from = to
		}
	}
}

// length is that of a segment with at most one bend.
func (s *segment) length() float64 {
	middle := s.points[len(s.points)/2]
	return s.points[0].Dist(middle) + middle.Dist(s.points[len(s.points)-1])
}

// appendCorners appends the ends of static segments behind which someone could be hidden.
func (g *segmenter) appendCorners(corners []geom.Vec, now *view) []geom.Vec {
	for i := range g.segments {
		corners = g.segments[i].appendCorners(corners, now)
	}
	return corners
}

func (s *segment) appendCorners(corners []geom.Vec, now *view) []geom.Vec {
	if s.owned || s.length() < 2*PersonRadius {
		return corners
	}
	for _, end := range [...]struct{ index, onwards int }{{0, -1}, {len(s.beams) - 1, 1}} {
		beam := s.beams[end.index]
		beyond := beam + end.onwards
		for beyond >= 0 && beyond < len(now.free) && now.free[beyond] <= 0 {
			beyond += end.onwards
		}
		if beyond >= 0 && beyond < len(now.free) && now.free[beyond] > now.free[beam]+hidingDepth {
			corners = append(corners, s.points[end.index])
		}
	}
	return corners
}
