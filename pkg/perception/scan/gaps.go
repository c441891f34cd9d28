package scan

import "math"

// inferGaps says how open the rays are that had no usable echo.
func (c *Conditioner) inferGaps() {
	for first := 0; first < len(c.Rays); first++ {
		if c.Rays[first].Solid() {
			continue
		}
		end := first + 1
		for end < len(c.Rays) && !c.Rays[end].Solid() {
			end++
		}
		c.inferHole(first, end)
		c.inferShadows(first, end)
		first = end
	}
}

// beside returns the ranges on both sides of a run of rays, and the distance at which the run is as wide as the robot.
func (c *Conditioner) beside(first, end int) (nearer, farther, passable float64) {
	if first == 0 && end == len(c.Rays) {
		return 0, math.Inf(1), 0
	}
	before, after := first-1, end
	if first == 0 {
		before = after
	} else if end == len(c.Rays) {
		after = before
	}
	a, b := c.Rays[before].Range, c.Rays[after].Range
	return min(a, b), max(a, b), 2 * c.body.HalfWidth() / (float64(end-first+1) * math.Abs(c.Step))
}

// inferHole closes a run of silence that is narrower than the robot between the echoes beside it. It is a dark or
// shiny patch of their surface, or else a gap that is of no use.
func (c *Conditioner) inferHole(first, end int) {
	nearer, farther, passable := c.beside(first, end)
	for i := first; i < end; i++ {
		switch ray := &c.Rays[i]; {
		case farther < passable && (ray.Evidence == Silence || ray.Evidence == lost):
			ray.Range, ray.Evidence = min(ray.Range, nearer), Inferred
		case ray.Evidence == lost:
			ray.Evidence = Inferred
		}
	}
}

// inferShadows opens what the robot's own parts hide as far as the rays beside it, while it is narrower than the robot.
func (c *Conditioner) inferShadows(first, end int) {
	hidden := func(i int) bool { return i < end && (c.Rays[i].Evidence == own || c.Rays[i].Evidence == lone) }
	for ; first < end; first++ {
		past := first
		for hidden(past) {
			past++
		}
		if past == first {
			continue
		}
		nearer, _, passable := c.beside(first, past)
		for ; first < past; first++ {
			ray := &c.Rays[first]
			open := min(nearer, passable)
			if ray.Evidence == lone {
				open = min(open, ray.Range)
			}
			ray.Range, ray.Evidence = open, Inferred
		}
	}
}
