package sim

import "slices"

// Stage takes away all that moves, comes or goes, and puts there what a scenario has, with its times counted from now.
// Its outages and carries are staged likewise. The floor and the plain obstacles stay those of the first scenario.
func (b *Body) Stage(s *Scenario) {
	b.World.changing = nil
	b.carries = slices.Clone(s.Carried)
	b.outages = slices.Clone(s.Outages)
	for _, o := range s.Obstacles {
		if o.Plain() {
			continue
		}
		o.From = b.now + o.From
		o.Until = b.endAfter(o.Until)
		o.Times = slices.Clone(o.Times)
		for i := range o.Times {
			o.Times[i] += b.now
		}
		b.World.changing = append(b.World.changing, o)
	}
	for i := range b.carries {
		b.carries[i].At += b.now
	}
	for i, o := range b.outages {
		b.outages[i].At, b.outages[i].Until = b.now+o.At, b.endAfter(o.Until)
	}
}

// endAfter keeps 0 for what never ends.
func (b *Body) endAfter(seconds float64) float64 {
	if seconds == 0 {
		return 0
	}
	return b.now + seconds
}
