package mnn_test

import (
	"fmt"
	"math"

	"modnav/pkg/geom"
	"modnav/pkg/mnn"
)

// The navigator needs only a ring of ranges and the goal. Here the robot is near a post, a little to its left.
func ExampleNavigator() {
	const radius = 0.23
	post, goal := geom.Vec{X: 0.65, Y: 0.15}, geom.Vec{X: 5}
	constants := mnn.DefaultConstants()
	navigator := mnn.NewNavigator(mnn.Embedded(), constants)

	var pose geom.Pose
	least, avoided := math.Inf(1), false
	for pose.Position().Dist(goal) > 0.2 {
		var ranges [mnn.Sectors]float64
		for i := range ranges {
			ranges[i] = math.Inf(1)
		}
		seen := pose.Local(post)
		ranges[int(math.Round(seen.Angle()/(2*math.Pi)*mnn.Sectors)+mnn.Sectors)%mnn.Sectors] = seen.Len() - radius
		least = min(least, seen.Len()-radius)

		m := navigator.Decide(mnn.Capped(ranges), pose, goal, false)
		if m.Turn == 0 {
			pose = pose.Compose(geom.Pose{X: constants.Stride})
			continue
		}
		if pose.Yaw += m.Turn; m.Avoiding && !avoided {
			avoided = true
			fmt.Printf("at x = %.1f it begins to avoid, by turning %.0f°\n", pose.X, m.Turn*180/math.Pi)
		}
	}
	fmt.Printf("it arrives, and passed the post by %.1f m\n", least)
	// Output:
	// at x = 0.2 it begins to avoid, by turning -45°
	// it arrives, and passed the post by 0.2 m
}
