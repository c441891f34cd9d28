// Package tracking finds people and other movers in lidar scans, and follows them as discs.
//
// Shape alone proves nothing, since static things change their outline as the robot passes. A track is confirmed by
// free space: its surface stands where a recent scan saw nothing, or has left a place where there is now nothing. Only
// once someone has been seen to walk is a pair of legs a person, moving or not. Everything is in the odometry's frame.
// Nothing is allocated once the buffers have grown.
package tracking

import (
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
)

const (
	reach      = 10.0 // farther things are not followed
	mostTracks = 128
	fewestHits = 2

	// What is slower than walking stands.
	walking = 0.15
	// How long a track lasts without evidence, if new and if confirmed, and how long out of view.
	probation, unproved, unseen = 0.5, 1.5, 3.0
	// What has not moved must look like two legs in this many views.
	likenessesNeeded = 2
	// Beyond this distance there is time to see whether a new track is confirmed before it counts as static.
	leisure = 1.8
	// Beyond this share of a lidar's range, a small thing has not been in view for long enough to tell.
	edgeOfSight = 0.7
	// People are taken to be about for this long after someone has been seen to walk.
	peopleTime = 300.0
	// This many who walk at once are a crowd, for this long.
	crowd, crowdTime = 7, 30.0
)

// Mover is a person, or anything else that moves or has moved.
type Mover struct {
	Position, Velocity geom.Vec
	Radius             float64
	Unseen             float64 // for how long it has been hidden, and its motion only assumed
	Deviation          float64 // of its position
	Legs               bool    // the lidar sees less than its body
	Standing           bool    // what is seen of it is among the static obstacles too
}

// OffGrid reports whether the static obstacles leave out some of the mover's body.
func (m *Mover) OffGrid() bool { return m.Legs || !m.Standing }

// AnyOffGrid reports whether the static obstacles leave out some of any mover's body.
func AnyOffGrid(movers []Mover) bool {
	return slices.ContainsFunc(movers, func(m Mover) bool { return m.OffGrid() })
}

// Tracker follows the movers about one robot. The zero value is ready.
type Tracker struct {
	// Crowded says that people are about, even if none has been seen.
	Crowded bool

	tracks      []track
	histories   []history // by lidar
	peopleUntil float64
	crowdUntil  float64
	approaches  []approach // by sonar

	// Of the latest scan.
	segmenter
	now     view
	past    *history
	onMover []bool
	claimed []geom.Vec // scratch
}

// Add takes in a scan, and returns which of its rays hit something that moves, or nil if none does. The next call
// overwrites the result. Lidar is a small number that tells the robot's lidars apart.
func (t *Tracker) Add(lidar int, s *scan.Scan) []bool {
	for len(t.histories) <= lidar {
		t.histories = append(t.histories, history{})
	}
	t.past = &t.histories[lidar]
	due := t.past.due(s.Time)
	t.now.aim = t.past.aim(s.Base.Yaw) + s.Fan.Error
	if !due && len(t.tracks) == 0 && edgeOfSight*s.MaxRange > reach {
		return nil
	}
	t.now.set(s)
	if due {
		t.past.align(&t.now)
	}
	t.divide(s, t.past)
	for i := range t.tracks {
		t.tracks[i].advance(s.Time)
	}
	t.associate()
	for i := range t.tracks {
		t.follow(&t.tracks[i], due)
	}
	mask := t.mask()
	if due {
		t.notePeople()
		t.discover()
		t.past.corners = t.appendCorners(t.past.corners[:0], &t.now)
		t.past.add(&t.now)
	}
	t.prune()
	return mask
}

// Movers yields the confirmed movers, carried on to a time.
func (t *Tracker) Movers(time float64, yield func(Mover)) {
	for i := range t.tracks {
		if k := &t.tracks[i]; k.confirmed && time-k.seen <= unseen {
			yield(k.mover(time))
		}
	}
	for i := range t.approaches {
		if m, coming := t.approaches[i].mover(time); coming {
			yield(m)
		}
	}
}

// PeopleAbout reports whether someone may step into the robot's way.
func (t *Tracker) PeopleAbout() bool {
	return t.Crowded || t.now.time < t.peopleUntil
}

// Corners appends the edges, in each lidar's latest view, from behind which someone could step out.
func (t *Tracker) Corners(corners []geom.Vec) []geom.Vec {
	for i := range t.histories {
		corners = append(corners, t.histories[i].corners...)
	}
	return corners
}

// Newcomers appends the places at which something has just appeared that is not yet known to move. It takes several
// scans to confirm a walker, and a cone seldom can.
func (t *Tracker) Newcomers(places []geom.Vec, time float64) []geom.Vec {
	for i := range t.tracks {
		if k := &t.tracks[i]; k.fresh && k.legged() && !k.confirmed {
			places = append(places, k.position)
		}
	}
	for i := range t.approaches {
		if a := &t.approaches[i]; time < a.newcomerUntil {
			places = append(places, a.newcomer)
		}
	}
	return places
}

// InCrowd reports whether many have lately been seen to walk at once.
func (t *Tracker) InCrowd() bool { return t.now.time < t.crowdUntil }

// follow updates a track from its pieces. Prove says that the past is to be asked whether it has moved.
func (t *Tracker) follow(k *track, prove bool) {
	c := t.gather(k)
	if len(c.points) < fewestHits {
		k.finished = len(c.points) == 0 && t.now.showsEmpty(k.position, k.radius())
		return
	}
	k.steady = k.steady && c.alone && c.widest.whole && t.now.aim*k.position.Dist(t.now.Origin) < thinnestLeg
	k.gauge(c.widest)
	k.follow(c.points, &t.now)
	if !prove {
		return
	}
	k.fresh = !t.past.stood(&t.now, c.points)
	if k.velocity.Len() > walking && k.fresh {
		k.stirred = k.time
	}
	switch {
	case k.walked && c.free:
		k.proved = k.time
	case t.PeopleAbout() && t.looksHuman(k, &c):
		k.proved, k.likenesses = k.time, k.likenesses+1
		k.confirmed = k.confirmed || k.likenesses >= likenessesNeeded
		fallthrough
	default:
		k.weigh(t.past.moved(&t.now, c.points), &t.now)
	}
}

func (t *Tracker) notePeople() {
	walkers := 0
	for i := range t.tracks {
		if k := &t.tracks[i]; k.walked && !k.standing() && !k.hidden() {
			walkers++
		}
	}
	if walkers > 0 {
		t.peopleUntil = t.now.time + peopleTime
	}
	if walkers >= crowd {
		t.crowdUntil = t.now.time + crowdTime
	}
}

// prune drops the tracks that have run out of time, and the younger of two that follow one thing.
func (t *Tracker) prune() {
	for i := range t.tracks {
		k := &t.tracks[i]
		k.finished = k.finished || k.time-k.seen > unseen || k.seen-k.proved > unproved || !k.confirmed && k.time-k.proved > probation
		for j := range i {
			if older := &t.tracks[j]; !older.finished && older.twins(k) {
				k.finished = true
				older.confirmed = older.confirmed || k.confirmed
				older.walked = older.walked || k.walked
			}
		}
	}
	t.tracks = slices.DeleteFunc(t.tracks, func(k track) bool { return k.finished })
}

// mayMove reports whether a piece is to be kept from the static obstacles.
func (t *Tracker) mayMove(p *piece) bool {
	switch k := p.owner; {
	case k != nil && k.confirmed && !k.standing():
		return true
	case within(p.middle, t.now.Origin, leisure):
		return false
	case k != nil && !k.confirmed && !t.past.stood(&t.now, p.own()):
		return true
	default:
		return p.whole && p.width > thinnestLeg && p.length() < 3*PersonRadius && !within(p.middle, t.now.Origin, edgeOfSight*t.now.maxRange)
	}
}

func (t *Tracker) mask() []bool {
	t.onMover = t.onMover[:0]
	for i := range t.pieces {
		p := &t.pieces[i]
		if !t.mayMove(p) {
			continue
		}
		if len(t.onMover) == 0 {
			t.onMover = append(t.onMover, make([]bool, len(t.now.free))...)
		}
		for _, beam := range p.beams[p.from:p.to] {
			t.onMover[beam] = true
		}
	}
	if len(t.onMover) == 0 {
		return nil
	}
	return t.onMover
}
