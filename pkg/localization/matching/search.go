package matching

import (
	"cmp"
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	searchPoints = 96
	// Poses nearer to each other than these are one peak.
	peakWidth, peakTurn = 0.5, 0.15
)

// Query says where a search looks, and what it returns.
type Query struct {
	Centre geom.Pose
	Radius float64 // to each side in x and in y; +Inf is the whole index
	Turn   float64 // to each side; π is every heading

	Least float64 // the least score of a peak
	Rival float64 // the least share of the best score that another peak has
	Most  int     // peaks
}

// Everywhere returns the query for a whole map, at every heading.
func Everywhere(least, rival float64, most int) Query {
	return Query{Radius: math.Inf(1), Turn: math.Pi, Least: least, Rival: rival, Most: most}
}

// Peak is a pose at which points fit better than anywhere near. It is good to about a cell: refine it.
type Peak struct {
	Pose  geom.Pose
	Score float64 // the share of the points that are near a surface which faces their way
}

// A probe is a point at one heading: its offset in cells, and the bit of its normal.
type probe struct {
	col, row int32
	facing   uint16
}

// A block is the square of 2^level positions from (col, row) 2^level, at one heading.
type block struct {
	col, row int32
	heading  int32
	misses   int32 // no position in it has fewer
}

type search struct {
	*Index
	Query
	low, high [2]int32 // the window, in cells
	yaws      []float64
	probes    [][]probe
	count     float64
	allowed   int32 // misses
	peaks     []Peak
}

// Search returns the poses at which points, given in the robot's frame, fit best, in falling order of score. It is
// exhaustive, by branch and bound (Hess, Kohler, Rapp and Andor 2016).
func (x *Index) Search(points []Point, q Query) []Peak {
	points = Sample(nil, points, searchPoints)
	if len(points) == 0 || x.width == 0 || q.Most < 1 {
		return nil
	}
	s := &search{Index: x, Query: q, count: float64(len(points))}
	centre := q.Centre.Position().Sub(x.corner)
	for axis, span := range [...]struct{ at, cells float64 }{{centre.X, float64(x.width)}, {centre.Y, float64(x.height)}} {
		s.low[axis] = int32(geom.Clamp(math.Floor((span.at-q.Radius)/cellSize), 0, span.cells))
		s.high[axis] = int32(geom.Clamp(math.Ceil((span.at+q.Radius)/cellSize), -1, span.cells-1))
	}
	s.aim(points)
	s.tighten()
	top := levels - 1
	for top > 0 && 1<<top > max(s.high[0]-s.low[0], s.high[1]-s.low[1]) {
		top--
	}
	for _, blocks := range s.cover(top) {
		for _, b := range blocks {
			s.descend(b, top)
		}
	}
	for len(s.peaks) > 1 && s.peaks[len(s.peaks)-1].Score < q.Rival*s.peaks[0].Score {
		s.peaks = s.peaks[:len(s.peaks)-1]
	}
	return s.peaks
}

// aim turns the points to each heading, in steps that move most of them by no more than the index's tolerance.
func (s *search) aim(points []Point) {
	ranges := make([]float64, len(points))
	for i, p := range points {
		ranges[i] = p.At.Len()
	}
	slices.Sort(ranges)
	step := geom.Clamp(2*tolerance/ranges[len(ranges)*9/10], 0.008, 0.06)
	steps := int(math.Ceil(min(s.Turn, math.Pi) / step))
	for k := -steps; k <= steps; k++ {
		yaw := s.Centre.Yaw + float64(k)*step
		probes, heading := make([]probe, len(points)), geom.Unit(yaw)
		for i, local := range points {
			p := local.Placed(geom.Vec{}, heading)
			probes[i] = probe{int32(math.Floor(p.At.X / cellSize)), int32(math.Floor(p.At.Y / cellSize)), facing(p.Normal)}
		}
		s.yaws, s.probes = append(s.yaws, geom.Wrap(yaw)), append(s.probes, probes)
	}
}

// cover returns the blocks of a level that could hold a peak, by their misses.
func (s *search) cover(level int) [][]block {
	byMisses := make([][]block, int(s.count)+1)
	for heading := range s.probes {
		for row := s.low[1] >> level; row <= s.high[1]>>level; row++ {
			for col := s.low[0] >> level; col <= s.high[0]>>level; col++ {
				b := s.bound(block{col: col, row: row, heading: int32(heading)}, level)
				if b.misses <= s.allowed {
					byMisses[b.misses] = append(byMisses[b.misses], b)
				}
			}
		}
	}
	return byMisses
}

// bound counts a block's misses, as far as those allowed.
func (s *search) bound(b block, level int) block {
	l := &s.layers[level]
	col, row := b.col<<level, b.row<<level
	outside := col > s.high[0] || row > s.high[1] || col+1<<level <= s.low[0] || row+1<<level <= s.low[1]
	if outside || l.open != nil && !l.open[int(b.row)*l.openWidth+int(b.col)] {
		b.misses = math.MaxInt32
		return b
	}
	misses, allowed := int32(0), s.allowed
	cells := l.cells
	width := uint32(l.width)
	height := uint32(l.height)
	shift := l.shift & 31
	for _, p := range s.probes[b.heading] {
		x, y := uint32((col+p.col)>>shift), uint32((row+p.row)>>shift)
		var found uint16
		if x < width && y < height {
			found = cells[y*width+x]
		}
		misses += int32((uint32(found&p.facing) - 1) >> 31) // one if it is zero, with no branch to mispredict
		if misses > allowed {
			break
		}
	}
	b.misses = misses
	return b
}

func (s *search) descend(b block, level int) {
	if b.misses > s.allowed {
		return
	}
	if level == 0 {
		at := geom.Vec{X: float64(b.col), Y: float64(b.row)}.Scale(cellSize).Add(s.corner)
		s.note(Peak{Pose: geom.At(at, s.yaws[b.heading]), Score: 1 - float64(b.misses)/s.count})
		return
	}
	var quarters [4]block
	for i := range int32(len(quarters)) {
		quarters[i] = s.bound(block{col: 2*b.col + i&1, row: 2*b.row + i>>1, heading: b.heading}, level-1)
	}
	slices.SortFunc(quarters[:], func(a, b block) int { return cmp.Compare(a.misses, b.misses) })
	for _, quarter := range quarters {
		s.descend(quarter, level-1)
	}
}

func (s *search) note(found Peak) {
	near := func(p Peak) bool { return SamePlace(p.Pose, found.Pose) }
	if slices.ContainsFunc(s.peaks, func(p Peak) bool { return p.Score >= found.Score && near(p) }) {
		return
	}
	s.peaks = append(slices.DeleteFunc(s.peaks, near), found)
	slices.SortStableFunc(s.peaks, func(a, b Peak) int { return cmp.Compare(b.Score, a.Score) })
	s.peaks = s.peaks[:min(len(s.peaks), s.Most)]
	s.tighten()
}

// SamePlace reports whether two poses are too near to be rivals.
func SamePlace(a, b geom.Pose) bool {
	return within(a.Position(), b.Position(), peakWidth) && math.Abs(geom.Wrap(a.Yaw-b.Yaw)) < peakTurn
}

// tighten allows only the misses of a pose that could still be returned.
func (s *search) tighten() {
	least := max(0, s.Least)
	if len(s.peaks) > 0 {
		least = max(least, s.Rival*s.peaks[0].Score)
	}
	if len(s.peaks) == s.Most {
		least = max(least, s.peaks[s.Most-1].Score+0.5/s.count)
	}
	s.allowed = int32(math.Floor((1-least)*s.count + 1e-9))
}
