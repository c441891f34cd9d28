package endure

import (
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	widestDoorway = 1.6
	// beyondDoorway is how far on each side of a doorway the way must have opened out, and by how much.
	beyondDoorway = 0.5
)

// A doorway is a gap between two walls, along its middle's heading.
type doorway struct {
	middle geom.Pose
	width  float64
}

// doorways finds the narrow gaps of the floor that open out on both sides.
func (f *floor) doorways() (found []doorway) {
	const headings = 8
	for _, cell := range f.narrows {
		at := f.Centre(int(cell)%f.Width, int(cell)/f.Width)
		if slices.ContainsFunc(found, func(d doorway) bool { return d.middle.Position().Dist(at) < widestDoorway/2 }) {
			continue
		}
		gap := doorway{width: math.Inf(1)}
		for i := range headings {
			if next := f.gap(geom.At(at, math.Pi*float64(i)/headings)); next.width < gap.width {
				gap = next
			}
		}
		opensOut := func(side float64) bool {
			return f.gap(gap.middle.Compose(geom.Pose{Y: side * beyondDoorway})).width > gap.width+beyondDoorway
		}
		if gap.width <= widestDoorway && opensOut(1) && opensOut(-1) {
			found = append(found, gap)
		}
	}
	return found
}

// gap measures the free floor through a pose, both ways along its heading.
func (f *floor) gap(through geom.Pose) doorway {
	free := func(way geom.Vec) (length float64) {
		for length < widestDoorway && f.roomAt(through.Position().Add(way.Scale(length))) > 0 {
			length += f.Resolution / 2
		}
		return length
	}
	along := geom.Unit(through.Yaw)
	ahead, behind := free(along), free(along.Scale(-1))
	return doorway{middle: through.Compose(geom.Pose{X: (ahead - behind) / 2}), width: ahead + behind}
}
