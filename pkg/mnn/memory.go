package mnn

import "modnav/pkg/geom"

// A Side is +1 for the robot's left and -1 for its right, which is also the sign of a turn that way.
type Side float64

// The sides.
const (
	Left  Side = 1
	Right Side = -1
)

func sideOf(bearing float64) Side {
	if bearing < 0 {
		return Right
	}
	return Left
}

// diagonal is the direction half-way between ahead and this side.
func (s Side) diagonal() Direction {
	if s == Left {
		return NorthWest
	}
	return NorthEast
}

// An angularMemory is a circular buffer of the places where a contour began, and the side the wall was kept on.
type angularMemory struct {
	entries []visit // its capacity is the buffer's size
	oldest  int
	radius  float64
}

type visit struct {
	place geom.Vec
	wall  Side
}

// recall returns how many remembered contours began near place, and the wall side of the latest.
func (m *angularMemory) recall(place geom.Vec) (visits int, latest Side) {
	for i := range m.entries {
		if v := m.entries[(m.oldest+i)%len(m.entries)]; v.place.Dist(place) <= m.radius {
			visits, latest = visits+1, v.wall
		}
	}
	return visits, latest
}

func (m *angularMemory) record(v visit) {
	switch {
	case len(m.entries) < cap(m.entries):
		m.entries = append(m.entries, v)
	case len(m.entries) > 0:
		m.entries[m.oldest] = v
		m.oldest = (m.oldest + 1) % len(m.entries)
	}
}
