package report

import (
	"math"
	"slices"
	"strconv"

	"modnav/pkg/geom"
)

// overhead is what an item of a series costs besides the numbers in it.
const overhead = 32

// A series keeps items at least an interval apart. When their cost outgrows its budget, it doubles the interval
// and thins out those that it has.
type series[T any] struct {
	Times numbers `json:"times"`
	Items []T     `json:"items"`

	costs        []int
	cost, budget int
	interval     float64
}

func seriesOf[T any](budget int) series[T] { return series[T]{interval: period, budget: budget} }

// offer adds an item if one is due. The last of a run always is, and nothing is thinned out for it.
func (s *series[T]) offer(time float64, last bool, build func() (item T, cost int)) {
	switch count := len(s.Times); {
	case last && count > 0 && s.Times[count-1] == time:
		s.Items[count-1], _ = build()
	case last:
		item, _ := build()
		s.keep(time, item, 0)
	case s.due(time):
		item, cost := build()
		s.add(time, item, cost)
	}
}

// from returns the first item that is not before a time, or else the last.
func (s *series[T]) from(time float64) *T {
	i, _ := slices.BinarySearch(s.Times, time-0.001)
	return &s.Items[min(i, len(s.Items)-1)]
}

func (s *series[T]) due(time float64) bool {
	const slack = 0.99
	return len(s.Times) == 0 || time-s.Times[len(s.Times)-1] >= slack*s.interval
}

func (s *series[T]) add(time float64, item T, cost int) {
	s.keep(time, item, cost+overhead)
	for s.cost > s.budget && len(s.Items) > 1 {
		all := *s
		*s = series[T]{budget: all.budget, interval: 2 * all.interval}
		for i, time := range all.Times {
			if s.due(time) {
				s.keep(time, all.Items[i], all.costs[i])
			}
		}
	}
}

func (s *series[T]) keep(time float64, item T, cost int) {
	s.Times, s.Items, s.costs, s.cost = append(s.Times, time), append(s.Items, item), append(s.costs, cost), s.cost+cost
}

// numbers are written to three decimals, and as null where they are not finite.
type numbers []float64

func (n numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range n {
		if i > 0 {
			text = append(text, ',')
		}
		x = math.Round(x*1000) / 1000
		if geom.Finite(x) {
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

func poseOf(p geom.Pose) numbers { return numbers{p.X, p.Y, p.Yaw} }

func flat(corners []geom.Vec) (all numbers) {
	for _, corner := range corners {
		all = append(all, corner.X, corner.Y)
	}
	return all
}

// points are x and y in centimetres, each from the point before, which packs several times smaller.
type points []int32

// pointsOf leaves out a point that is within spacing of the last one kept, unless it ends the line.
func pointsOf(line []geom.Vec, spacing float64) points {
	var last geom.Vec
	var x, y int32
	steps := make(points, 0, 2048) // on the stack, since a live page makes hundreds a second
	for i, p := range line {
		if i == 0 || i == len(line)-1 || !(p.Dist(last) < spacing) {
			nextX, nextY := centimetres(p.X), centimetres(p.Y)
			steps = append(steps, nextX-x, nextY-y)
			last = p
			x = nextX
			y = nextY
		}
	}
	return append(points{}, steps...)
}

func centimetres(metres float64) int32 {
	const limit = 1 << 30
	return int32(geom.Clamp(math.Round(100*metres), -limit, limit-1))
}
