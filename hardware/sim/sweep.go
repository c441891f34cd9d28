package sim

import (
	"math"
	"slices"
	"sort"

	"modnav/hardware/robots"
	"modnav/pkg/geom"
)

// sweepTime is how long a lidar takes from its first beam to its last.
func sweepTime(l *robots.Lidar) float64 {
	if l.Sweep == "" {
		return 0
	}
	return l.FOV / (2 * math.Pi) / l.Rate
}

// A trail is where the body has lately been, for the lidars that sweep.
type trail struct {
	span  float64 // how far back it must reach
	times []float64
	poses []geom.Pose
}

func (t *trail) add(now float64, pose geom.Pose) {
	if t.span == 0 {
		return
	}
	if len(t.times) > 0 && t.times[0] < now-2*t.span {
		old := max(0, sort.SearchFloat64s(t.times, now-t.span)-1)
		t.times = slices.Delete(t.times, 0, old)
		t.poses = slices.Delete(t.poses, 0, old)
	}
	t.times, t.poses = append(t.times, now), append(t.poses, pose)
}

func (t *trail) at(when float64) geom.Pose {
	i := sort.SearchFloat64s(t.times, when)
	if i == 0 || i == len(t.times) {
		return t.poses[max(0, i-1)]
	}
	a, b := t.poses[i-1], t.poses[i]
	share := (when - t.times[i-1]) / (t.times[i] - t.times[i-1])
	return geom.At(a.Position().Lerp(b.Position(), share), a.Yaw+share*geom.Wrap(b.Yaw-a.Yaw))
}

// sweep fills in the true ranges of a sweep that ends now. Each beam points where it did at its own moment. Those of
// one step of the physics share an origin, which at 2 m/s is at most 5 mm out.
func (s *scanner) sweep(b *Body) {
	last := s.Beams - 1
	interval := sweepTime(s.Lidar) / float64(last)
	when := func(beam int) float64 { return b.now - float64(last-beam)*interval }
	mount := func(t float64) geom.Pose { return b.trail.at(t).Compose(s.Pose) }
	together := 1 + int(longestStep/interval)
	for from := 0; from <= last; from += together {
		to := min(from+together-1, last)
		first, middle := mount(when(from)), (when(from)+when(to))/2
		span := s.bearing(to) - s.bearing(from) + geom.Wrap(mount(when(to)).Yaw-first.Yaw)
		axis := geom.At(mount(middle).Position(), first.Yaw+s.bearing(from)+span/2)
		s.fan.spread(math.Abs(span), to-from+1)
		ranges := s.truth[from : to+1]
		copy(ranges, s.fan.cast(b.World, axis, max(0, middle), beyond(s.MaxRange), sense{light, s.Z}))
		if span < 0 {
			slices.Reverse(ranges)
		}
	}
}
