// Package tracking finds moving obstacles in lidar scans and follows them as discs.
//
// Shape proves nothing, since static things change their outline as the robot passes. A track is started and
// kept only by free space: its surface stands where a recent scan saw nothing, or has left a place where there
// is now nothing. A surface that has stood in its place is never a mover, so one that stops is a static obstacle
// again. Everything is in the odometry's frame. A tracker allocates only when it first meets a lidar.
package tracking

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	reach      = 10.0 // farther things are not followed
	mostTracks = 64
	fewestHits = 3

	// A track is confirmed by this many proofs of motion, and by having gone this far at this speed.
	proofsNeeded, travelNeeded, speedNeeded = 2, 0.08, 0.15
	// How long a track lasts without proof while in view, and out of view.
	probation, unproved, unseen = 0.5, 1.0, 3.0

	// skin is how far outside its disc a point still belongs to a mover.
	skin = 0.08
	// What lies more than this behind a mover's front is not the mover, but something that it hides.
	deepest = 0.45
	// Beyond this distance there is time to see whether a new track is confirmed before it counts as static.
	leisure = 1.8
)

// Mover is a moving disc.
type Mover struct {
	Position, Velocity geom.Vec
	Radius             float64
	Unseen             float64 // for how long it has been hidden, and its motion only assumed
}

// Tracker follows the movers about one robot. The zero value is ready.
type Tracker struct {
	storage   [mostTracks]track
	tracks    []track
	histories []history // by lidar

	// Of the latest scan.
	now     view
	beams   []beam
	onMover []bool
	points  []geom.Vec // scratch
}

type beam struct {
	point  geom.Vec
	hit    bool
	thin   bool    // on something as thin as a leg
	owner  int     // the track that explains it best, or nobody
	misfit float64 // by how much
}

const nobody = -1

// Add takes in a scan, and returns which of its rays hit a mover, or nil if there is none. The next call
// overwrites the result. Lidar is a small number that tells the robot's lidars apart.
func (t *Tracker) Add(lidar int, s *scan.Scan) []bool {
	if len(s.Rays) < fewestHits {
		return nil
	}
	for len(t.histories) <= lidar {
		t.histories, t.tracks = append(t.histories, history{}), t.storage[:len(t.tracks)]
	}
	past := &t.histories[lidar]
	due := past.due(s.Time)
	t.now.aim = past.aim(s.Base.Yaw) + s.Fan.Error
	if !due && len(t.tracks) == 0 {
		return nil
	}
	t.load(s)
	if due {
		past.align(&t.now)
	}
	for i := range t.tracks {
		t.tracks[i].predict(s.Time)
		t.claim(i, past)
	}
	for i := range t.tracks {
		t.follow(i, past, due)
	}
	if due {
		t.discover(past)
		past.add(&t.now)
	}
	t.prune()
	return t.mask()
}

// Movers yields the confirmed movers, carried on to a time.
func (t *Tracker) Movers(time float64, yield func(Mover)) {
	for i := range t.tracks {
		if k := &t.tracks[i]; k.moving && time-k.seen <= unseen {
			yield(Mover{
				Position: k.centre.Add(k.velocity.Scale(time - k.time)), Velocity: k.velocity,
				Radius: k.radius, Unseen: max(0, k.time-k.seen),
			})
		}
	}
}

func (t *Tracker) load(s *scan.Scan) {
	t.now.set(s)
	count := len(s.Rays)
	t.beams, t.onMover = slices.Grow(t.beams[:0], count)[:count], slices.Grow(t.onMover[:0], count)[:count]
	t.points = slices.Grow(t.points[:0], count)
	for i := range s.Rays {
		t.beams[i] = beam{owner: nobody}
		if ray := &s.Rays[i]; ray.Evidence == scan.Echo && ray.Range < reach {
			t.beams[i].point, t.beams[i].hit = ray.End(), true
		}
	}
	t.markThin()
}

// markThin finds the narrow runs of beams that stand in front of what is on both sides of them.
func (t *Tracker) markThin() {
	const standsOut = 0.1
	free, start := t.now.free, nobody
	deeper := func(beyond, i int) bool {
		return t.beams[i].hit && (free[beyond] > free[i]+standsOut || free[beyond] == 0)
	}
	for i := 1; i < len(free)-1; i++ {
		if deeper(i-1, i) {
			start = i
		}
		if start != nobody && deeper(i+1, i) {
			if t.beams[start].point.Dist(t.beams[i].point) < widestLeg {
				for ; start <= i; start++ {
					t.beams[start].thin = true
				}
			}
			start = nobody
		}
	}
}

// across calls visit for each beam that hit something in the direction of a disc, in order round the disc.
func (t *Tracker) across(centre geom.Vec, radius float64, visit func(index int, b *beam)) {
	middle, distance := t.now.Locate(centre)
	spread, lap := t.now.beamsAcross(radius, distance), 2*math.Pi/math.Abs(t.now.Step)
	for _, middle := range [...]float64{middle + lap, middle, middle - lap} {
		for i := max(0, int(math.Ceil(middle-spread))); i < len(t.beams) && float64(i) < middle+spread; i++ {
			if t.beams[i].hit {
				visit(i, &t.beams[i])
			}
		}
	}
}

// claim gives a track the points near its outline that no other explains better. Those of a wall
// beside it would swell it.
func (t *Tracker) claim(index int, past *history) {
	k := &t.tracks[index]
	gate := k.gate()
	t.across(k.centre, k.radius+gate, func(_ int, b *beam) {
		outside := b.point.Dist(k.centre) - k.radius
		// A track that has been hidden, or is new, must not take the points of one that is sure of them.
		misfit := math.Abs(outside) + gate/4
		if !k.moving {
			misfit += skin / 4
		}
		if outside < gate && (b.owner == nobody || misfit < b.misfit) && (outside < skin/2 || !past.heldTwice(&t.now, b.point)) {
			b.owner, b.misfit = index, misfit
		}
	})
}

// follow updates a track from its points, and lets go of those that turn out not to be on it.
func (t *Tracker) follow(index int, past *history, prove bool) {
	k, points := &t.tracks[index], t.points[:0]
	centre, window := k.centre, k.radius+k.gate()
	t.across(centre, window, func(_ int, b *beam) {
		if b.owner == index {
			points = append(points, b.point)
		}
	})
	points = t.now.front(points, min(k.radius+skin, deepest))
	if hidden := k.time-k.seen > 2*viewPeriod+0.02; len(points) >= fewestHits && (prove || hidden) {
		switch {
		case !past.stood(&t.now, points):
			k.stirred = k.time
		case hidden:
			return // it still is, and these points are of a wall
		case !k.moving || k.time-max(k.stirred, k.proved) > 2*settledView:
			k.finished = true
			return
		}
	}
	updated := *k
	if len(points) >= fewestHits {
		updated.update(points)
	}
	points, thin := points[:0], 0.0
	t.across(centre, window, func(_ int, b *beam) {
		switch {
		case b.owner != index:
		case updated.holds(t.now.Origin, b.point):
			if points = append(points, b.point); b.thin {
				thin++
			}
		default:
			b.owner = nobody
		}
	})
	if len(points) < fewestHits {
		k.finished = t.now.showsFree(k.centre, 0) != noProof
		return
	}
	updated.thinShare += min(1, k.time-k.seen) * (thin/float64(len(points)) - k.thinShare)
	*k = updated
	if prove {
		k.weigh(past.moved(&t.now, points), &t.now)
	}
	k.finished = k.time-k.proved > unproved && k.velocity.Len() < speedNeeded || k.time-k.proved > unproved+unseen
}

// discover starts a track on each small segment that has moved and has none.
func (t *Tracker) discover(past *history) {
	points, step := t.points[:0], math.Abs(t.now.Step)
	for i := 0; i <= len(t.beams); i++ {
		open := i < len(t.beams) && t.beams[i].hit && t.beams[i].owner == nobody
		if len(points) > 0 && (!open || t.beams[i].point.Dist(points[len(points)-1]) > 0.1+3*step*t.now.free[i]) {
			t.consider(past, points, t.beams[i-1].thin)
			points = points[:0]
		}
		if open {
			points = append(points, t.beams[i].point)
		}
	}
}

func (t *Tracker) consider(past *history, points []geom.Vec, thin bool) {
	if len(points) < fewestHits || len(t.tracks) == mostTracks {
		return
	}
	first, middle, last := points[0], points[len(points)/2], points[len(points)-1]
	if first.Dist(middle)+middle.Dist(last) > 3*largest || past.moved(&t.now, points) == noProof || past.stood(&t.now, points) {
		return
	}
	born := newTrack(t.now.time, t.now.Origin, points, thin)
	for i := range t.tracks {
		if k := &t.tracks[i]; k.seen == k.time && k.centre.Dist(born.centre) < k.radius {
			return // another part of the same thing, such as its other leg
		}
	}
	t.tracks = append(t.tracks, born)
}

// prune drops the tracks that have run out of time, and the younger of two that follow one thing.
func (t *Tracker) prune() {
	for i := range t.tracks {
		k := &t.tracks[i]
		k.finished = k.finished || k.time-k.seen > unseen || !k.moving && k.time-k.proved > probation
		for j := range i {
			older := &t.tracks[j]
			if !older.finished && older.twins(k) {
				k.finished, older.moving = true, older.moving || k.moving
			}
		}
	}
	t.tracks = slices.DeleteFunc(t.tracks, func(k track) bool { return k.finished })
}

func (t *Tracker) mask() []bool {
	if len(t.tracks) == 0 {
		return nil
	}
	clear(t.onMover)
	for i := range t.tracks {
		if k := &t.tracks[i]; k.seen == k.time && (k.moving || k.centre.Dist(t.now.Origin)-k.radius-skin > leisure) || k.moving && k.time-k.seen < probation {
			t.across(k.centre, k.radius+skin, func(i int, b *beam) {
				t.onMover[i] = t.onMover[i] || b.point.Dist(k.centre) < k.radius+skin
			})
		}
	}
	return t.onMover
}
