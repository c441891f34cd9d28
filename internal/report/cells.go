package report

import (
	"cmp"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/pkg/geom"
)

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

func (c *cells) present() []geom.Vec {
	all := make([]geom.Vec, 0, len(c.alive))
	for _, kept := range c.all {
		if math.IsInf(kept.until, 1) {
			all = append(all, kept.point)
		}
	}
	return all
}

// flat lists x, y, from and until for each cell.
func (c *cells) flat() numbers {
	all := make(numbers, 0, 4*len(c.all))
	for _, kept := range c.all {
		all = append(all, hundredths(kept.point.X), hundredths(kept.point.Y), kept.from, kept.until)
	}
	return all
}
