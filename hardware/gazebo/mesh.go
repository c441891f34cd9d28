package gazebo

import (
	"encoding/binary"
	"math"
	"slices"

	"modnav/pkg/geom"
)

const (
	// A disc becomes a polygon that holds it, and stands out by no more than this.
	roundness = 0.002
	maxSides  = 1024
)

// A triangle is laid out as in a binary STL file. Its corners run anticlockwise, seen from outside.
type triangle struct {
	Normal  [3]float32
	Corners [3][3]float32
	_       uint16
}

type mesh []triangle

// outline returns a shape's corners, anticlockwise, with its origin at a point.
func outline(shape geom.Footprint, at geom.Vec) []geom.Vec {
	var corners []geom.Vec
	for _, corner := range shape.Corners() {
		corners = append(corners, corner.Add(at))
	}
	if corners != nil {
		return corners
	}
	radius := shape.Reach()
	sides := min(maxSides, math.Ceil(math.Pi/math.Acos(radius/(radius+roundness))))
	for i := range int(sides) {
		corners = append(corners, geom.Unit(2*math.Pi*float64(i)/sides).Scale(radius/math.Cos(math.Pi/sides)).Add(at))
	}
	return corners
}

func vertex(p geom.Vec, z float64) [3]float32 {
	return [3]float32{float32(p.X), float32(p.Y), float32(z)}
}

// prism has no bottom, since only a slab is seen from below.
func prism(corners []geom.Vec, bottom, top float64) mesh {
	return append(sides(corners, bottom, top), lid(corners, top)...)
}

func sides(corners []geom.Vec, bottom, top float64) (m mesh) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		out := vertex(geom.Unit(b.Sub(a).Angle()-math.Pi/2), 0)
		m = append(m,
			triangle{Normal: out, Corners: [3][3]float32{vertex(a, bottom), vertex(b, bottom), vertex(b, top)}},
			triangle{Normal: out, Corners: [3][3]float32{vertex(a, bottom), vertex(b, top), vertex(a, top)}})
	}
	return m
}

func lid(corners []geom.Vec, z float64) (m mesh) {
	for i := 2; i < len(corners); i++ {
		m = append(m, triangle{Normal: [3]float32{0, 0, 1}, Corners: [3][3]float32{vertex(corners[0], z), vertex(corners[i-1], z), vertex(corners[i], z)}})
	}
	return m
}

func underside(corners []geom.Vec, z float64) mesh {
	m := lid(corners, z)
	for i := range m {
		m[i].Normal[2] = -1
		slices.Reverse(m[i].Corners[:])
	}
	return m
}

func (m mesh) stl() []byte {
	const headerSize = 80
	data := binary.LittleEndian.AppendUint32(make([]byte, headerSize), uint32(len(m)))
	data, _ = binary.Append(data, binary.LittleEndian, m) // a triangle has a fixed size
	return data
}
