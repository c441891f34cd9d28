package sim

import (
	"math"

	"modnav/pkg/geom"
)

const (
	// WallHeight is that of every obstacle but a slab.
	WallHeight = 2.0
	// DropDepth is how far the floor of a drop lies below the rest.
	DropDepth = 0.18
)

// Obstacle is a solid thing that the robot is not told of.
type Obstacle struct {
	Shape geom.Footprint
	// Path is where the origin of Shape goes, back and forth from its first point. With none it is the world's.
	Path  []geom.Vec
	Speed float64
	Once  bool // stays at the end of Path
	// Times, in place of Speed, are when it is at each point of Path. It is absent before the first and after the last.
	Times []float64
	Legs  bool // sensors see two shins in its place
	Glass bool // only sonar sees it
	// It appears, and starts to move, at From. It is gone from Until on, unless that is 0.
	From, Until float64
	// A slab is a still polygon that reaches only from Low to High above the floor. High is 0 for all else.
	Low, High float64
	Drop      bool // a still polygon where the floor is lower
}

// Circle returns a round obstacle.
func Circle(centre geom.Vec, radius float64) Obstacle {
	return Obstacle{Shape: geom.Disc(radius), Path: []geom.Vec{centre}}
}

// Box returns a rectangle whose length lies along its centre's heading. It panics if that has no area.
func Box(centre geom.Pose, length, width float64) Obstacle {
	x, y := length/2, width/2
	shape, err := geom.Polygon([]geom.Vec{
		centre.Apply(geom.Vec{X: x, Y: y}), centre.Apply(geom.Vec{X: -x, Y: y}),
		centre.Apply(geom.Vec{X: -x, Y: -y}), centre.Apply(geom.Vec{X: x, Y: -y}),
	})
	if err != nil {
		panic("sim: a box " + err.Error())
	}
	return Obstacle{Shape: shape}
}

// Walls returns a wall from each point to the next. Each overruns its ends by half its thickness, to fill corners.
func Walls(thickness float64, points ...geom.Vec) []Obstacle {
	var walls []Obstacle
	for i := 1; i < len(points); i++ {
		a, b := points[i-1], points[i]
		walls = append(walls, Box(geom.At(a.Lerp(b, 0.5), b.Sub(a).Angle()), a.Dist(b)+thickness, thickness))
	}
	return walls
}

// Moves reports whether the obstacle ever changes its place.
func (o *Obstacle) Moves() bool { return (o.Speed > 0 || o.Times != nil) && len(o.Path) > 1 }

// Exists reports whether the obstacle is in the world at a time.
func (o *Obstacle) Exists(t float64) bool {
	if o.Times != nil && (t < o.Times[0] || t > o.Times[len(o.Times)-1]) {
		return false
	}
	return t >= o.From && (o.Until == 0 || t < o.Until)
}

// Plain reports whether the obstacle is always there, always still and seen by every sensor.
func (o *Obstacle) Plain() bool {
	return !o.Moves() && !o.Glass && !o.Legs && o.From == 0 && o.Until == 0 && !o.Slab() && !o.Drop
}

// Slab reports whether the obstacle lies between two heights of its own.
func (o *Obstacle) Slab() bool { return o.High > 0 }

// Stops reports whether the obstacle is in the way of a body of some height.
func (o *Obstacle) Stops(height float64) bool { return o.Low < height }

// Position returns where the origin of Shape is at a time.
func (o *Obstacle) Position(t float64) geom.Vec {
	if len(o.Path) == 0 {
		return geom.Vec{}
	}
	if o.Times != nil {
		return o.onTrack(t)
	}
	length, run := geom.PathLength(o.Path), o.Speed*max(0, t-o.From)
	if !o.Once && length > 0 {
		run = length - math.Abs(math.Mod(run, 2*length)-length)
	}
	for i := 1; i < len(o.Path); i++ {
		leg := o.Path[i].Dist(o.Path[i-1])
		if run < leg {
			return o.Path[i-1].Lerp(o.Path[i], run/leg)
		}
		run -= leg
	}
	return o.Path[len(o.Path)-1]
}

// Outline returns corners for drawing the obstacle where it is at a time.
func (o *Obstacle) Outline(t float64) []geom.Vec {
	corners, at := o.Shape.Outline(), o.Position(t)
	for i := range corners {
		corners[i] = corners[i].Add(at)
	}
	return corners
}

func (o *Obstacle) holds(point geom.Vec, t float64) bool {
	return o.Shape.Distance(point.Sub(o.Position(t))) <= 0
}

func (o *Obstacle) appendSurfaces(to []surface, t float64) []surface {
	return appendShape(to, o.Shape, geom.At(o.Position(t), 0))
}

func appendShape(to []surface, shape geom.Footprint, pose geom.Pose) []surface {
	at, corners := pose.Position(), shape.Corners()
	if corners == nil {
		return append(to, surface{a: at, b: at, radius: shape.Reach()})
	}
	for i, corner := range corners {
		to = append(to, surface{a: pose.Apply(corner), b: pose.Apply(corners[(i+1)%len(corners)])})
	}
	return to
}
