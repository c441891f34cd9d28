package grid

import (
	"math"
	"math/rand/v2"
	"testing"

	"modnav/pkg/geom"
)

// speckled returns a rotated map in which about the given share of the cells is solid.
func speckled(random *rand.Rand, width, height int, share float64) *Map {
	m := New(width, height, 0.05, geom.Pose{X: -1, Y: 2, Yaw: 0.7})
	for i := range m.Cells {
		if random.Float64() < share {
			m.Cells[i] = []Occupancy{Occupied, Unknown}[random.IntN(2)]
		}
	}
	return m
}

func TestDistancesMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	occupied := func(o Occupancy) bool { return o == Occupied }
	for trial := range 120 {
		m := speckled(random, 1+random.IntN(30), 1+random.IntN(30), []float64{0, 0.01, 0.1, 0.9}[trial%4])
		for i, got := range m.Distances(occupied) {
			want := math.Inf(1)
			for j, cell := range m.Cells {
				if occupied(cell) {
					want = min(want, m.Resolution*math.Hypot(float64(i%m.Width-j%m.Width), float64(i/m.Width-j/m.Width)))
				}
			}
			if float64(got) != want && !(math.Abs(float64(got)-want) < 1e-6) {
				t.Fatalf("trial %d, cell %d: got %v, want %v", trial, i, got, want)
			}
		}
	}
}

func TestClearanceMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	m := speckled(random, 30, 20, 0.02)
	for range 500 {
		local := geom.Vec{X: random.Float64()*1.6 - 0.05, Y: random.Float64()*1.1 - 0.05}
		limit := random.Float64() / 2
		want := limit
		for row := -1; row <= m.Height; row++ {
			for col := -1; col <= m.Width; col++ {
				if x, y := float64(col)*m.Resolution, float64(row)*m.Resolution; m.At(col, row).Solid() {
					want = min(want, local.Dist(geom.Vec{X: geom.Clamp(local.X, x, x+m.Resolution), Y: geom.Clamp(local.Y, y, y+m.Resolution)}))
				}
			}
		}
		if got := m.Clearance(m.Origin.Apply(local), limit); math.Abs(got-want) > 1e-9 {
			t.Fatalf("at %v within %v: got %v, want %v", local, limit, got, want)
		}
	}
}

func BenchmarkDistances(b *testing.B) {
	m := speckled(rand.New(rand.NewPCG(3, 3)), 1000, 1000, 0.01)
	for b.Loop() {
		m.Distances(Occupancy.Solid)
	}
}
