package voronoi

import (
	"fmt"
	"math"
	"testing"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

const benchmarkRadius = 0.22

// pillars returns a square map of 0.05 m cells with a round pillar, 5 m across, somewhere in every 10 m square.
func pillars(side int) *grid.Map {
	const plot, radius = 200, 50
	random, m := seeded(1), grid.New(side, side, 0.05, geom.Pose{})
	for left := 0; left+plot <= side; left += plot {
		for bottom := 0; bottom+plot <= side; bottom += plot {
			col, row := left+60+random.IntN(80), bottom+60+random.IntN(80)
			for y := -radius; y <= radius; y++ {
				half := int(math.Sqrt(float64(radius*radius - y*y)))
				for x := -half; x <= half; x++ {
					m.Cells[(row+y)*side+col+x] = grid.Occupied
				}
			}
		}
	}
	return m
}

// onBothSizes runs a benchmark on a map 100 m square, and on one with ten times the cells.
func onBothSizes(b *testing.B, run func(*testing.B, *grid.Map)) {
	for _, side := range []int{2000, 6325} {
		b.Run(fmt.Sprintf("%dM_cells", side*side/1_000_000), func(b *testing.B) {
			b.ReportAllocs()
			run(b, pillars(side))
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	onBothSizes(b, func(b *testing.B, m *grid.Map) {
		for b.Loop() {
			mustDiagram(b, m, benchmarkRadius)
		}
	})
}

// BenchmarkQuery plans between places 30 to 100 m apart.
func BenchmarkQuery(b *testing.B) {
	onBothSizes(b, func(b *testing.B, m *grid.Map) {
		random, d := seeded(2), mustDiagram(b, m, benchmarkRadius)
		draw := func() geom.Vec { return anywhereOn(m, random) }
		var requests []Request
		for len(requests) < 100 {
			if from, to := freePlace(d, draw), freePlace(d, draw); from.Dist(to) > 30 && from.Dist(to) < 100 {
				requests = append(requests, Request{From: geom.At(from, 0), To: to})
			}
		}
		planner := NewPlanner(d, CostModel{Clearance: benchmarkRadius + 0.25})
		for i := 0; b.Loop(); i++ {
			if _, err := planner.Plan(requests[i%len(requests)]); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkRepair adds the 20 sites of a box anywhere on the map, and takes them away again.
func BenchmarkRepair(b *testing.B) {
	onBothSizes(b, func(b *testing.B, m *grid.Map) {
		random, d := seeded(3), mustDiagram(b, m, benchmarkRadius)
		var boxes [][]geom.Vec
		for range 500 {
			corner := freePlace(d, func() geom.Vec { return anywhereOn(m, random) })
			boxes = append(boxes, box(corner, corner.Add(vec(0.499, 0.499)))[1:])
		}
		for i := 0; b.Loop(); i++ {
			for _, site := range boxes[i%len(boxes)] {
				d.Add(site)
			}
			for _, site := range boxes[i%len(boxes)] {
				d.Remove(site)
			}
		}
	})
}
