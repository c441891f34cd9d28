package rig

import (
	"modnav/hardware/sim"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// WallThickness is that of an Enclosure.
const WallThickness = 0.1

// Enclosure returns four walls whose middles lie on a rectangle.
func Enclosure(left, bottom, right, top float64) []sim.Obstacle {
	first := geom.Vec{X: left, Y: bottom}
	return sim.Walls(WallThickness, first, geom.Vec{X: right, Y: bottom}, geom.Vec{X: right, Y: top}, geom.Vec{X: left, Y: top}, first)
}

// FloorPlan returns a map that is free where free says so, which is asked in metres from the map's origin.
func FloorPlan(width, height float64, origin geom.Pose, free func(x, y float64) bool) *grid.Map {
	const resolution = 0.05
	m := grid.New(int(width/resolution), int(height/resolution), resolution, origin)
	for i := range m.Cells {
		if at := origin.Local(m.Centre(i%m.Width, i/m.Width)); !free(at.X, at.Y) {
			m.Cells[i] = grid.Occupied
		}
	}
	return m
}

// Within reports whether x lies strictly between two bounds.
func Within(x, low, high float64) bool { return x > low && x < high }
