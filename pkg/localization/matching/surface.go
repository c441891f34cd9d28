package matching

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	// Reach is how far a point may lie from a surface and still be drawn to it.
	Reach = 0.3
	// alike is the least cosine between the normals of points that may be the same.
	alike = 0.7

	bucketSize = 0.3
	leastSide  = 32
)

// Surface is a set of points that can be searched: what one scan, many scans or a saved map shows. Points that are
// added in one place are averaged, so its size follows the length of the walls. The zero value is empty.
type Surface struct {
	points []Point
	counts []float32 // of the points that each is the mean of
	// The buckets are a square that wraps round, so a surface has no bounds. Each is a list, of indices plus one.
	buckets, next []int32
	side          int
}

// Points returns the surface's own points, which the caller must not change.
func (s *Surface) Points() []Point { return s.points }

// Reset empties the surface, and keeps its memory.
func (s *Surface) Reset() {
	s.points = s.points[:0]
	s.counts = s.counts[:0]
	s.next = s.next[:0]
	clear(s.buckets)
}

// Count returns how many points the one at an index of Points is the mean of.
func (s *Surface) Count(i int) int { return int(math.Ceil(float64(s.counts[i]))) }

// Mean returns the point that p would be averaged with, and its Count, which is 0 if there is none.
func (s *Surface) Mean(p Point) (Point, int) {
	i := s.nearest(p, Spacing*0.75)
	if i < 0 {
		return Point{}, 0
	}
	return s.points[i], s.Count(i)
}

// Add takes in points that are given in the frame of a pose.
func (s *Surface) Add(points []Point, pose geom.Pose) {
	heading := geom.Unit(pose.Yaw)
	for _, p := range points {
		s.blend(p.Placed(pose.Position(), heading), 1)
	}
}

// Merge is Add for the points of another surface, each with the weight that it has there.
func (s *Surface) Merge(other *Surface, pose geom.Pose) {
	heading := geom.Unit(pose.Yaw)
	for i, p := range other.points {
		s.blend(p.Placed(pose.Position(), heading), other.counts[i])
	}
}

// Age moves the surface into the parent of a pose, and halves its counts, so that what is not seen again fades away.
func (s *Surface) Age(pose geom.Pose) {
	points := s.points
	counts := s.counts
	heading := geom.Unit(pose.Yaw)
	s.Reset()
	for i, p := range points {
		if counts[i] >= 1 {
			s.insert(p.Placed(pose.Position(), heading), counts[i]/2)
		}
	}
}

func (s *Surface) blend(p Point, count float32) {
	i := s.nearest(p, Spacing*0.75)
	if i < 0 {
		s.insert(p, count)
		return
	}
	s.counts[i] += count
	mean, share := &s.points[i], float64(count/s.counts[i])
	before := s.bucketAt(mean.At)
	mean.At, mean.Normal = mean.At.Lerp(p.At, share), unit(mean.Normal.Lerp(p.Normal, share))
	if s.bucketAt(mean.At) != before {
		s.unlink(i, before)
		s.link(i)
	}
}

func unit(v geom.Vec) geom.Vec { return v.Scale(1 / v.Len()) }

func (s *Surface) insert(p Point, count float32) {
	s.points = append(s.points, p)
	s.counts = append(s.counts, count)
	s.next = append(s.next, 0)
	if 2*len(s.points) <= len(s.buckets) {
		s.link(len(s.points) - 1)
		return
	}
	s.side = max(leastSide, 2*s.side)
	s.buckets = make([]int32, s.side*s.side)
	for i := range s.points {
		s.link(i)
	}
}

func bucketOf(x float64) int { return int(math.Floor(x * (1 / bucketSize))) }

func (s *Surface) bucket(col, row int) *int32 {
	return &s.buckets[row&(s.side-1)*s.side+col&(s.side-1)]
}

func (s *Surface) bucketAt(at geom.Vec) *int32 { return s.bucket(bucketOf(at.X), bucketOf(at.Y)) }

func (s *Surface) link(i int) {
	head := s.bucketAt(s.points[i].At)
	s.next[i], *head = *head, int32(i+1)
}

func (s *Surface) unlink(i int, link *int32) {
	for int(*link) != i+1 {
		link = &s.next[*link-1]
	}
	*link = s.next[i]
}

// around visits the points within a radius of a place, and gives each one's squared distance.
func (s *Surface) around(at geom.Vec, radius float64, visit func(i int, distance2 float64)) {
	if len(s.points) == 0 {
		return
	}
	firstCol := bucketOf(at.X - radius)
	lastCol := bucketOf(at.X + radius)
	lastRow := bucketOf(at.Y + radius)
	for row := bucketOf(at.Y - radius); row <= lastRow; row++ {
		for col := firstCol; col <= lastCol; col++ {
			for link := *s.bucket(col, row); link != 0; link = s.next[link-1] {
				offset := s.points[link-1].At.Sub(at)
				if distance2 := offset.Dot(offset); distance2 < radius*radius {
					visit(int(link-1), distance2)
				}
			}
		}
	}
}

// nearest returns the index of the nearest point within a radius that faces the same way, or -1.
func (s *Surface) nearest(p Point, radius float64) int {
	best, least := -1, math.Inf(1)
	s.around(p.At, radius, func(i int, distance2 float64) {
		if distance2 < least && s.points[i].Normal.Dot(p.Normal) > alike {
			best, least = i, distance2
		}
	})
	return best
}

// Nearest returns the surface's nearest point that faces the same way as p, if one is within a radius.
func (s *Surface) Nearest(p Point, radius float64) (Point, bool) {
	i := s.nearest(p, radius)
	if i < 0 {
		return Point{}, false
	}
	return s.points[i], true
}

// SurfaceOf returns the faces that a map's walls show to its free space. Where free space only ends in the unknown,
// there is no face.
func SurfaceOf(m *grid.Map) *Surface { return facesOf(m, false) }

// BordersOf is SurfaceOf with faces there too. Many maps have walls that were too faint to be saved as occupied.
func BordersOf(m *grid.Map) *Surface { return facesOf(m, true) }

func facesOf(m *grid.Map, unknown bool) *Surface {
	var faces Surface
	for row := range m.Height {
		for col, cell := range m.Cells[row*m.Width:][:m.Width] {
			if cell > grid.Free || unknown && cell == grid.Unknown && besideFree(m, col, row) {
				faces.addFaces(m, col, row)
			}
		}
	}
	// The faces of a slanted wall are a staircase, whose mean is the wall.
	smooth := slices.Clone(faces.points)
	for i, face := range faces.points {
		var sum Point
		count := 0.0
		faces.around(face.At, max(patchRadius, 2.5*m.Resolution), func(j int, _ float64) {
			if other := faces.points[j]; other.Normal.Dot(face.Normal) > -0.5 {
				sum = Point{At: sum.At.Add(other.At), Normal: sum.Normal.Add(other.Normal)}
				count++
			}
		})
		normal := unit(sum.Normal)
		across := geom.Clamp(sum.At.Scale(1/count).Sub(face.At).Dot(normal), -m.Resolution/4, m.Resolution/4)
		smooth[i] = Point{At: face.At.Add(normal.Scale(across)), Normal: normal}
	}
	s := &Surface{}
	s.Add(smooth, m.Origin)
	return s
}

func besideFree(m *grid.Map, col, row int) bool {
	return m.At(col-1, row) == grid.Free || m.At(col+1, row) == grid.Free ||
		m.At(col, row-1) == grid.Free || m.At(col, row+1) == grid.Free
}

// broadBorder reports whether unknown space is as thick as a wall behind a face, and free space as wide before it.
// Stray beams leave streaks of both that are neither.
func broadBorder(m *grid.Map, col, row int, step [2]int) bool {
	for i := 1; i <= int(math.Ceil(0.25/m.Resolution)); i++ {
		behind := m.At(col-i/2*step[0], row-i/2*step[1])
		if m.At(col+i*step[0], row+i*step[1]) != grid.Free || behind == grid.Free {
			return false
		}
	}
	return m.At(col-step[0], row-step[1]) == grid.Unknown
}

// addFaces adds the open sides of a solid cell, in the grid's own frame.
func (s *Surface) addFaces(m *grid.Map, col, row int) {
	centre := geom.Vec{X: float64(col) + 0.5, Y: float64(row) + 0.5}
	pieces := math.Ceil(m.Resolution / Spacing)
	for _, step := range [...][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		next := m.At(col+step[0], row+step[1])
		// Mappers leave a seam of doubt before a wall. The face is the wall's, and not the seam's.
		occupied := m.At(col, row) > grid.Free
		if occupied && next == grid.Unknown {
			next = m.At(col+2*step[0], row+2*step[1])
		}
		if next != grid.Free || !occupied && !broadBorder(m, col, row, step) {
			continue
		}
		normal := geom.Vec{X: float64(step[0]), Y: float64(step[1])}
		for piece := 0.5; piece < pieces; piece++ {
			offset := geom.Vec{X: 0.5, Y: piece/pieces - 0.5}.Rotate(normal)
			s.insert(Point{At: centre.Add(offset).Scale(m.Resolution), Normal: normal}, 1)
		}
	}
}
