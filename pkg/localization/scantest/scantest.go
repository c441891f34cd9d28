// Package scantest makes floors, and the scans of a lidar on them, for the tests of localisation.
package scantest

import (
	"math"
	"math/rand/v2"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const (
	resolution = 0.05
	beams      = 360
)

// Floor is a map with a lidar that sees all round.
type Floor struct {
	*grid.Map
	Range, Noise float64
	random       *rand.Rand
}

// Solid returns a floor that is all wall.
func Solid(width, height float64) *Floor {
	m := grid.New(int(width/resolution), int(height/resolution), resolution, geom.Pose{})
	f := &Floor{Map: m, Range: 12, Noise: 0.01, random: rand.New(rand.NewPCG(1, 1))}
	f.Fill(0, 0, width, height, grid.Occupied)
	return f
}

// Fill sets the cells of a rectangle.
func (f *Floor) Fill(x, y, width, height float64, value grid.Occupancy) {
	cells := func(length float64) int { return int(math.Round(length / resolution)) }
	for row := max(0, cells(y)); row < min(f.Height, cells(y+height)); row++ {
		for col := max(0, cells(x)); col < min(f.Width, cells(x+width)); col++ {
			f.Cells[row*f.Width+col] = value
		}
	}
}

// Corridor returns a bare rectangle whose corner is at (0.5, 0.5).
func Corridor(length, width float64) *Floor {
	f := Solid(length+1, width+1)
	f.Fill(0.5, 0.5, length, width, grid.Free)
	return f
}

// Offices returns a lattice of rooms of 5 m, each with furniture of its own. Their doors leave the lines through their
// centres clear.
func Offices(width, height float64, seed uint64) *Floor {
	f, random := Solid(width, height), rand.New(rand.NewPCG(seed, 0))
	for x := 0.0; x < width; x += 5 {
		for y := 0.0; y < height; y += 5 {
			f.Fill(x+0.1, y+0.1, 4.8, 4.8, grid.Free)
			for _, corner := range [...]geom.Vec{{}, {X: 3}, {Y: 3}, {X: 3, Y: 3}} {
				at := corner.Add(geom.Vec{X: x + random.Float64(), Y: y + random.Float64()})
				f.Fill(at.X, at.Y, 0.3+0.7*random.Float64(), 0.3+0.7*random.Float64(), grid.Occupied)
			}
			if x > 0 {
				f.Fill(x-0.1, y+2, 0.2, 1, grid.Free)
			}
			if y > 0 {
				f.Fill(x+2, y-0.1, 1, 0.2, grid.Free)
			}
		}
	}
	return f
}

// Ranges returns a scan from a pose, anticlockwise from straight behind. No echo is +Inf.
func (f *Floor) Ranges(pose geom.Pose) []float64 {
	ranges := make([]float64, beams)
	for i := range ranges {
		ranges[i] = f.cast(pose.Position(), geom.Unit(pose.Yaw+bearing(i))) + f.Noise*f.random.NormFloat64()
	}
	return ranges
}

func bearing(beam int) float64 { return 2*math.Pi*float64(beam)/beams - math.Pi }

// Echoes returns the ends of a scan's beams in the robot's frame.
func (f *Floor) Echoes(pose geom.Pose) (echoes []geom.Vec) {
	for i, r := range f.Ranges(pose) {
		if geom.Finite(r) {
			echoes = append(echoes, geom.Unit(bearing(i)).Scale(r))
		}
	}
	return echoes
}

// cast steps from one cell's edge to the next (Amanatides and Woo 1987).
func (f *Floor) cast(from, direction geom.Vec) float64 {
	var cell, step [2]int
	var next, stride [2]float64 // along the ray: to the next edge, and between edges
	for i, axis := range [...]struct{ at, rate float64 }{{from.X / resolution, direction.X}, {from.Y / resolution, direction.Y}} {
		cell[i], step[i], stride[i] = int(axis.at), int(math.Copysign(1, axis.rate)), resolution/max(1e-12, math.Abs(axis.rate))
		next[i] = stride[i] * math.Abs(float64(cell[i]+max(0, step[i]))-axis.at)
	}
	for along := 0.0; along < f.Range; {
		if f.At(cell[0], cell[1]) != grid.Free {
			return along
		}
		i := 0
		if next[1] < next[0] {
			i = 1
		}
		along, cell[i], next[i] = next[i], cell[i]+step[i], next[i]+stride[i]
	}
	return math.Inf(1)
}
