package voronoi_test

import (
	"fmt"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/voronoi"
)

// A robot of radius 0.2 m crosses an empty 10 x 4 m room, and then senses a post in its way.
func Example() {
	diagram, err := voronoi.OfMap(grid.New(200, 80, 0.05, geom.Pose{}), 0.2)
	if err != nil {
		fmt.Println(err)
		return
	}
	planner := voronoi.NewPlanner(diagram, voronoi.CostModel{Clearance: 0.8})
	cross := func() {
		route, err := planner.Plan(voronoi.Request{From: geom.Pose{X: 1, Y: 2}, To: geom.Vec{X: 9, Y: 2}})
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Printf("%.1f m long, %.1f m from the nearest obstacle\n", geom.PathLength(route.Points), slices.Min(route.Clearance))
	}

	cross()
	diagram.Add(geom.Vec{X: 5, Y: 2})
	cross()
	// Output:
	// 8.0 m long, 1.0 m from the nearest obstacle
	// 8.2 m long, 0.8 m from the nearest obstacle
}
