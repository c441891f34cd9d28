package lattice

import (
	"math"

	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	// ampleGap is the room beyond which more makes no difference.
	ampleGap = 0.3
	tileSide = 0.4
	// edgeError is how much farther than a surface's points those on the edge of the unseen may lie from what they hide.
	edgeError = 0.015
)

// A body measures the room about the footprint.
type body struct {
	shape            geom.Footprint
	low, high        geom.Vec // the corners of the box round it
	obstacles        Obstacles
	margin           float64
	rangeOnly        bool
	clearanceHistory safety.ClearanceHistory

	tiles  map[[2]int32][2]int32 // the span of points that can matter with the centre in each
	points []geom.Vec

	start  geom.Vec
	unseen []geom.Vec
	// hemmedIn says that a turn on the spot at the start would swing the tail into unseen space.
	hemmedIn bool
}

func newBody(shape geom.Footprint, obstacles Obstacles) body {
	return body{
		shape: shape, obstacles: obstacles, tiles: map[[2]int32][2]int32{},
		low:  geom.Vec{X: -shape.Extent(geom.Vec{X: -1}), Y: -shape.Extent(geom.Vec{Y: -1})},
		high: geom.Vec{X: shape.Extent(geom.Vec{X: 1}), Y: shape.Extent(geom.Vec{Y: 1})},
	}
}

func (b *body) begin(from geom.Pose, unseen []geom.Vec) {
	clear(b.tiles)
	b.points = b.points[:0]
	b.start = from.Position()
	b.unseen = unseen
	b.hemmedIn = false
	gap := b.gap(from)
	b.clearanceHistory.Note(from, gap)
	share := b.clearanceHistory.MarginShare(b.shape, b.rangeOnly)
	// Rangers widen the controller's margin, and not what a route keeps beyond that.
	b.margin = min(Margin*share, Margin+(share-1)*safety.StillMargin, safety.Floor(gap))
	for _, point := range unseen {
		b.hemmedIn = b.hemmedIn || b.shape.Corners() != nil && point.Dist(b.start) < b.shape.Reach()-safety.UnseenOverlap
	}
}

func (b *body) near(place geom.Vec) []geom.Vec {
	col, row := math.Floor(place.X/tileSide), math.Floor(place.Y/tileSide)
	key := [2]int32{int32(int64(col)), int32(int64(row))}
	span, known := b.tiles[key]
	if !known {
		centre := geom.Vec{X: col + 0.5, Y: row + 0.5}.Scale(tileSide)
		span[0] = int32(len(b.points))
		b.points = b.obstacles.Within(b.points, centre, b.shape.Reach()+ampleGap+tileSide/math.Sqrt2)
		span[1] = int32(len(b.points))
		b.tiles[key] = span
	}
	return b.points[span[0]:span[1]]
}

// gap is the distance from the footprint at a pose to the nearest obstacle, up to ampleGap.
func (b *body) gap(pose geom.Pose) float64 {
	at := pose.Position()
	heading := geom.Unit(pose.Yaw)
	least := ampleGap
	for _, point := range b.near(at) {
		local := point.Sub(at).Unrotate(heading)
		if local.Y < b.high.Y+least && local.Y > b.low.Y-least && local.X < b.high.X+least && local.X > b.low.X-least {
			least = min(least, b.shape.Distance(local))
		}
	}
	return least
}

// gapIn is the gap at a pose that is reached in a gear. To a blind rear the edge of the unseen may be a wall's, so it
// counts as one, except in setting off: later the robot can go and look.
func (b *body) gapIn(pose geom.Pose, gear robot.Gear) float64 {
	least := b.gap(pose)
	if gear != robot.Reverse || b.settingOff(pose) {
		return least
	}
	at, heading := pose.Position(), geom.Unit(pose.Yaw)
	for _, point := range b.unseen {
		if offset, bound := point.Sub(at), b.shape.Reach()+least+edgeError; offset.Dot(offset) < bound*bound {
			least = min(least, b.shape.Distance(offset.Unrotate(heading))-edgeError)
		}
	}
	return least
}

func (b *body) settingOff(pose geom.Pose) bool {
	return pose.Position().Dist(b.clearanceHistory.PutDown.Position()) < 2*b.shape.Reach()
}

// intoUnseen returns how much deeper a step takes a blind part of the body into unseen space, and whether the guard
// would refuse it. Going forwards that matters only near the start: the robot will have seen the rest by then.
func (b *body) intoUnseen(from, to geom.Pose, gear robot.Gear) (deeper float64, barred bool) {
	at, reach := to.Position(), b.shape.Reach()
	if len(b.unseen) == 0 || gear != robot.Reverse && (!b.hemmedIn || at.Dist(b.start) > 2*reach) {
		return 0, false
	}
	deepest := safety.CreepOverlap(b.shape) - 0.02
	heading, was := geom.Unit(to.Yaw), geom.Unit(from.Yaw)
	for _, point := range b.unseen {
		offset := point.Sub(at)
		if offset.Dot(offset) > reach*reach {
			continue
		}
		local := offset.Unrotate(heading)
		if gear != robot.Reverse && (local.X > 0 || point.Dist(b.start) > reach+ampleGap) {
			continue
		}
		depth := -b.shape.Distance(local)
		if depth > safety.UnseenOverlap {
			gain := depth - max(safety.UnseenOverlap, -b.shape.Distance(point.Sub(from.Position()).Unrotate(was)))
			deeper = max(deeper, gain)
			barred = barred || gain > 0.005 && gear == robot.Reverse && depth > deepest
		}
	}
	return deeper, barred
}
