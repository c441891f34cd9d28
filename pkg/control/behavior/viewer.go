package behavior

import (
	"math"

	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
	"modnav/pkg/robot"
)

// A Viewer shows the network the obstacles about any place. A view changes smoothly as the place does, or
// trajectories a centimetre apart could not be told apart by it.
type Viewer struct {
	points []geom.Vec
	open   mnn.View
	// In each sector: from the centre to the rim, and from there to the end of the view.
	rim, depth [mnn.Sectors]float64
	radius     float64
}

// Load takes the obstacles of one moment, and keeps them without a copy.
func (v *Viewer) Load(r *robot.Robot, points []geom.Vec, rangeOnly bool) {
	const leastDepth, mostDepth = 0.6, 1.0 // the paper's robot looks 1 m from its rim
	v.points = points
	stopping := r.StoppingDistance(r.MaxSpeed)
	beside := min(leastDepth+r.Footprint.HalfWidth(), mostDepth)
	v.open, v.radius = mnn.View{Momentum: stopping / (stopping + beside)}, 0
	if rangeOnly {
		v.open.RangeOnly = 1
	}
	for i, direction := range &sectorDirections {
		v.rim[i] = r.Footprint.Rim(direction)
		v.depth[i] = beside + min(stopping, mostDepth)/2*max(0, direction.X)
		v.radius = max(v.radius, v.rim[i]+v.depth[i])
	}
}

var sectorDirections = func() (directions [mnn.Sectors]geom.Vec) {
	for i := range directions {
		directions[i] = geom.Unit(2 * math.Pi * float64(i) / mnn.Sectors)
	}
	return directions
}()

// Open is the view of open floor.
func (v *Viewer) Open() mnn.View { return v.open }

// Along returns the view from a sample of a trajectory, and reports whether there is anything in it.
func (v *Viewer) Along(set *trajectory.Set, i, sample int) (view mnn.View, near bool) {
	const standing = 0.005
	t := &set.Trajectories[i]
	place := t.Samples[sample].Offset()
	step := place.Sub(t.Samples[sample-1].Offset())
	length := math.Sqrt(step.Dot(step))
	if length < standing {
		return v.From(set.Start.Position().Add(place), geom.Unit(set.Start.Yaw))
	}
	return v.From(set.Start.Position().Add(place), step.Scale(1/length))
}

// From returns the view from a place along a unit vector, and reports whether there is anything in it.
func (v *Viewer) From(place, heading geom.Vec) (view mnn.View, near bool) {
	view = v.open
	for _, point := range v.points {
		offset := point.Sub(place)
		square := offset.Dot(offset)
		if !(square < v.radius*v.radius && square > 0) {
			continue
		}
		position := sectorPosition(offset.Unrotate(heading))
		before, share := int(position)%mnn.Sectors, position-math.Floor(position)
		after := (before + 1) % mnn.Sectors
		gap := math.Sqrt(square) - (v.rim[before] + share*(v.rim[after]-v.rim[before]))
		closeness := 1 - gap/(v.depth[before]+share*(v.depth[after]-v.depth[before]))
		if closeness > 0 {
			// A point counts in full in its own sector, and fades out across the next.
			near = true
			raise(&view.Closeness[before], closeness, 2-2*share)
			raise(&view.Closeness[after], closeness, 2*share)
		}
	}
	return view, near
}

func raise(input *float64, closeness, weight float64) {
	if value := min(1, closeness) * min(1, weight); value > *input {
		*input = value
	}
}

// sectorPosition is a bearing in sectors, to within 4°, at a fraction of an arc tangent's cost.
func sectorPosition(local geom.Vec) float64 {
	const quarter = mnn.Sectors / 4
	position := quarter * (1 - local.X/(math.Abs(local.X)+math.Abs(local.Y)))
	if local.Y < 0 {
		return mnn.Sectors - position
	}
	return position
}
