package slam

import (
	"iter"
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/localization/matching"
)

const (
	// What stands by itself and is no wider than this may be a person.
	widestMover = 0.9
	// Points are of one thing if they are this near, or this nearly on each other's line and in one direction.
	touching, flush, adjacent = 0.18, 0.05, 0.04
	// A small thing is a landmark once it has been found this often, this long apart, and has moved no more than this.
	sightings, sightingPeriod, fidget = 2, 0.4, 0.02
	// In a crowd some always seem to stay put. So small things count only while this many do, and more than have moved.
	fewestLandmarks = 5
	// A small thing that comes or goes says less than a wall does: it may be a person, and a ray can slip past a thin one.
	smallWorth = 0.33
)

// landmarkFilter remembers what may be moving, in the latest submap's frame. A robot that saw little but a walker, and
// steered by them, would take itself to move with them.
type landmarkFilter struct {
	seen    matching.Surface
	notedAt float64
	// Running means of how many in a scan have stayed put, and of how many stand where there was nothing. One that has
	// only just come into view is neither, as most are among furniture.
	stayed, moved float64
}

// keepStill leaves in an outline, which it overwrites, anything large and the small things that have stayed put.
// The views are the earlier ones of the submap.
func (t *landmarkFilter) keepStill(outline []matching.Point, robot geom.Pose, time float64, views []*view) []matching.Point {
	noting := math.Abs(time-t.notedAt) >= sightingPeriod
	if noting {
		t.notedAt = time
	}
	kept, stayed, moved := outline[:0], 0.0, 0.0
	settled := t.stayed > max(fewestLandmarks, t.moved)
	for thing, large := range things(outline) {
		if large {
			kept = append(kept, thing...)
			continue
		}
		still := t.stayedPut(thing, robot)
		middle := robot.Apply(thing[len(thing)/2].At)
		if slices.ContainsFunc(views, func(v *view) bool { return v.seesThrough(middle) }) {
			moved++
		} else if still {
			stayed++
		}
		if noting {
			t.seen.Add(thing, robot)
		}
		if still && settled {
			kept = append(kept, thing...)
		}
	}
	t.stayed, t.moved = t.stayed+0.2*(stayed-t.stayed), t.moved+0.2*(moved-t.moved)
	return kept
}

// worth is how much a thing that has come or gone counts against a pose. In a crowd a small one counts for nothing.
func (t *landmarkFilter) worth(large bool) float64 {
	switch {
	case large:
		return 1
	case t.stayed > t.moved:
		return smallWorth
	}
	return 0
}

// steerable appends the points of an outline that may be matched. Where small things mostly move none of them may, or
// each passer-by would be taken for whatever had once been where they are.
func (t *landmarkFilter) steerable(points, outline []matching.Point) []matching.Point {
	if t.moved <= t.stayed {
		return append(points, outline...)
	}
	for thing, large := range things(outline) {
		if large {
			points = append(points, thing...)
		}
	}
	return points
}

// things yields each thing in an outline, and whether it is too large to be a person.
func things(outline []matching.Point) iter.Seq2[[]matching.Point, bool] {
	return func(yield func([]matching.Point, bool) bool) {
		for first := 0; first < len(outline); {
			width, end := 0.0, first+1
			for ; end < len(outline) && joined(outline[end-1], outline[end]); end++ {
				width = max(width, outline[end].At.Dist(outline[first].At))
			}
			if !yield(outline[first:end], width > widestMover) {
				return
			}
			first = end
		}
	}
}

func (t *landmarkFilter) stayedPut(thing []matching.Point, robot geom.Pose) bool {
	heading := geom.Unit(robot.Yaw)
	known, moved := 0, 0.0
	for _, local := range thing {
		p := local.Placed(robot.Position(), heading)
		if before, count := t.seen.Mean(p); count >= sightings {
			known++
			moved += p.At.Sub(before.At).Dot(before.Normal)
		}
	}
	return 2*known >= len(thing) && math.Abs(moved) <= fidget*float64(known)
}

func joined(a, b matching.Point) bool {
	gap := b.At.Sub(a.At)
	inLine := math.Abs(gap.Dot(a.Normal))+math.Abs(gap.Dot(b.Normal)) < flush+0.1*gap.Len()
	return gap.Len() < touching || inLine && math.Abs(a.At.Cross(b.At)) < adjacent*a.At.Dot(b.At)
}
