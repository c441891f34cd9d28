package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"modnav/msgs"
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
		if x = math.Round(x*1000) / 1000; geom.Finite(x) {
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

func poseOf(p geom.Pose) numbers { return numbers{p.X, p.Y, p.Yaw} }

// points are x and y in centimetres, each from the point before, which packs several times smaller.
type points []int32

// pointsOf leaves out a point that is within spacing of the last one kept, unless it ends the line.
func pointsOf(line []geom.Vec, spacing float64) points {
	var last geom.Vec
	var x, y int32
	steps := points{}
	for i, p := range line {
		if i == 0 || i == len(line)-1 || !(p.Dist(last) < spacing) {
			nextX, nextY := centimetres(p.X), centimetres(p.Y)
			steps, last, x, y = append(steps, nextX-x, nextY-y), p, nextX, nextY
		}
	}
	return slices.Clone(steps) // without the room that append left
}

func centimetres(metres float64) int32 {
	const limit = 1 << 30
	return int32(geom.Clamp(math.Round(100*metres), -limit, limit-1))
}

const maxCells = 150_000

// cells is the history of fusion's grid: when each cell was occupied.
type cells struct {
	all   []cell
	alive map[uint32]int // from an ID to its place in all
}

type cell struct {
	id          uint32
	point       geom.Vec
	from, until float64
}

func (c *cells) change(now float64, m *msgs.SensedCells) {
	if m.Whole || c.alive == nil {
		for _, i := range c.alive {
			c.all[i].until = now
		}
		c.alive = map[uint32]int{}
	}
	for _, id := range m.Cleared {
		if i, ok := c.alive[id]; ok {
			c.all[i].until = now
			delete(c.alive, id)
		}
	}
	for _, occupied := range m.Occupied {
		if i, ok := c.alive[occupied.ID]; ok {
			c.all[i].point = occupied.Point
		} else {
			c.alive[occupied.ID] = len(c.all)
			c.all = append(c.all, cell{id: occupied.ID, point: occupied.Point, from: now, until: math.Inf(1)})
		}
	}
	if len(c.all) > maxCells {
		c.dropBriefest(now)
	}
}

func (c *cells) dropBriefest(now float64) {
	slices.SortStableFunc(c.all, func(a, b cell) int { return cmp.Compare(min(b.until, now)-b.from, min(a.until, now)-a.from) })
	c.all = c.all[:maxCells*3/4]
	clear(c.alive)
	for i, kept := range c.all {
		if math.IsInf(kept.until, 1) {
			c.alive[kept.id] = i
		}
	}
}

// flat lists x, y, from and until for each cell.
func (c *cells) flat() numbers {
	all := make(numbers, 0, 4*len(c.all))
	for _, kept := range c.all {
		all = append(all, math.Round(kept.point.X*100)/100, math.Round(kept.point.Y*100)/100, kept.from, kept.until)
	}
	return all
}
