package slam

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

func TestSmallThingsAreSteeredByAmongFurnitureButNotInACrowd(t *testing.T) {
	const standing, fresh = 8, 12
	ring := func(outline []matching.Point, count int, radius float64) []matching.Point {
		for i := range count {
			way := geom.Unit(0.5 * float64(i))
			outline = append(outline, matching.Point{At: way.Scale(radius), Normal: way.Scale(-1)})
		}
		return outline
	}
	// Each scan has more things that are new than that stand. They are beyond what was seen to be empty, or within it.
	for emptyTo, want := range map[uint8]int{20: standing, 100: 0} {
		earlier := &view{heading: geom.Unit(0)}
		for i := range earlier.empty {
			earlier.empty[i] = emptyTo
		}
		var small landmarkFilter
		var kept []matching.Point
		for i := range 12 {
			outline := ring(ring(nil, fresh, 3+0.5*float64(i)), standing, 12)
			kept = small.keepStill(outline, geom.Pose{}, float64(i+1), []*view{earlier})
		}
		assert.Len(t, kept, want)
	}
}

func TestPassersByAreNotMatchedInACrowd(t *testing.T) {
	var outline []matching.Point
	for i := range 20 {
		outline = append(outline, matching.Point{At: geom.Vec{X: 3, Y: matching.Spacing * float64(i)}, Normal: geom.Vec{X: -1}})
	}
	wall := outline
	outline = append(outline, matching.Point{At: geom.Vec{X: -2}, Normal: geom.Vec{X: 1}})

	crowd, furniture := landmarkFilter{moved: 9, stayed: 2}, landmarkFilter{moved: 2, stayed: 9}
	assert.Equal(t, wall, crowd.steerable(nil, outline))
	assert.Equal(t, outline, furniture.steerable(nil, outline))
}
