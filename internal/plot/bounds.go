package plot

import (
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
)

// A box is an upright rectangle of the world.
type box struct{ low, high geom.Vec }

func (b *box) hold(points ...geom.Vec) {
	for _, p := range points {
		b.low = geom.Vec{X: min(b.low.X, p.X), Y: min(b.low.Y, p.Y)}
		b.high = geom.Vec{X: max(b.high.X, p.X), Y: max(b.high.Y, p.Y)}
	}
}

func (b *box) grow(margin float64) {
	b.low, b.high = b.low.Sub(geom.Vec{X: margin, Y: margin}), b.high.Add(geom.Vec{X: margin, Y: margin})
}

func (s *Scene) bounds() box {
	b := box{s.Start, s.Start}
	b.hold(s.Goal)
	for _, step := range s.Driven {
		b.hold(step.Pose.Position())
	}
	b.hold(s.FirstRoute...)
	b.hold(s.Route...)
	b.grow(max(s.Tolerance, s.Robot.Reach()))
	switch {
	case s.Map == nil:
		b.hold(slices.Concat(slices.Concat(s.Obstacles, s.Glass, s.Slabs, s.Drops)...)...)
		for _, m := range s.Movers {
			b.hold(m.Outline...)
			b.hold(m.Path...)
		}
	case len(s.Driven) == 0 && len(s.Standing) == 0:
		b.holdKnown(s.Map)
	default:
		b.grow(2)
	}
	b.grow(0.5)
	return b
}

// holdKnown leaves out the unknown border, which is most of many saved maps.
func (b *box) holdKnown(m *grid.Map) {
	for row := range m.Height {
		first, last := 0, m.Width-1
		for first <= last && m.At(first, row) == grid.Unknown {
			first++
		}
		for last > first && m.At(last, row) == grid.Unknown {
			last--
		}
		if first <= last {
			b.hold(m.Centre(first, row), m.Centre(last, row))
		}
	}
}
