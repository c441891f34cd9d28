package voronoi

import (
	"math"
	"math/bits"
)

// A point is a position in whole millimetres from the diagram's origin. Whole
// numbers make the two predicates exact, which matters because points taken
// from a grid are collinear and cocircular all the time.
type point struct{ x, y int32 }

// orient is positive when a, b, c turn anticlockwise and zero when they are collinear.
func orient(a, b, c point) int64 {
	return int64(b.x-a.x)*int64(c.y-a.y) - int64(b.y-a.y)*int64(c.x-a.x)
}

func squaredSpan(a, b point) int64 {
	dx, dy := int64(a.x-b.x), int64(a.y-b.y)
	return dx*dx + dy*dy
}

// inCircle reports whether p lies strictly inside the circle through the
// anticlockwise triangle a, b, c.
func inCircle(a, b, c, p point) bool {
	lifts := [3]int64{squaredSpan(a, p), squaredSpan(b, p), squaredSpan(c, p)}
	areas := [3]int64{orient(p, b, c), orient(p, c, a), orient(p, a, b)}

	// Floating point settles all but the near ties.
	x := float64(lifts[0]) * float64(areas[0])
	y := float64(lifts[1]) * float64(areas[1])
	z := float64(lifts[2]) * float64(areas[2])
	if sum := x + y + z; math.Abs(sum) > 1e-14*(math.Abs(x)+math.Abs(y)+math.Abs(z)) {
		return sum > 0
	}

	var high, low uint64 // a 128-bit two's complement sum
	for i, lift := range lifts {
		h, l := bits.Mul64(uint64(lift), uint64(areas[i]))
		if areas[i] < 0 {
			h -= uint64(lift)
		}
		var carry uint64
		low, carry = bits.Add64(low, l, 0)
		high += h + carry
	}
	return int64(high) > 0 || high == 0 && low > 0
}
