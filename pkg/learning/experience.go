// Package learning turns driving into patterns for the network that prices trajectories: the robot's own outcomes, its
// mistakes, and a person's example. It also holds the driving trial that every change must pass.
package learning

import (
	"math"
	"slices"

	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/mnn"
)

const (
	entryPeriod = 0.25
	maxEntries  = 2400 // ten minutes; of a longer drive the latest are kept
	// nearMiss is the clearance under which time counts as lost, in full at none. Contacts are too rare to learn from alone.
	nearMiss = 0.35
	// Only a share of a delay counts, since most come of a new route, whichever trajectory was taken. Being held back by
	// the guard or the footprint check counts besides.
	delayShare, checkedShare = 0.3, 0.5
)

// A Moment is how the drive stands at one tick.
type Moment struct {
	Time      float64
	Clearance float64
	// Checked says that the guard or the footprint check has held the robot back, and Bumped that it has hit something.
	Checked, Bumped bool
}

// Checked reports whether it was the footprint check that set the speed.
func Checked(l trajectory.Limit) bool { return l == trajectory.Braking || l == trajectory.Boxed }

// Experience holds what the network was shown along each way that the robot took, and what followed.
type Experience struct {
	entries []entry
	viewer  behavior.Viewer
}

// An entry stands for a quarter of a second.
type entry struct {
	Moment
	TimeToGo float64
	Stage    float64 // seconds
	Here     mnn.View
	Foreseen [trajectory.Steps / behavior.Stage]mnn.View
}

// Note takes a tick, and the trajectory that won it.
func (d *Experience) Note(s *behavior.Scene, winner int, m Moment) {
	if n := len(d.entries); n > 0 && m.Time < d.entries[n-1].Time+entryPeriod {
		d.entries[n-1].Clearance = min(d.entries[n-1].Clearance, m.Clearance)
		d.Blame(m.Checked, false)
		return
	}
	if len(d.entries) == maxEntries {
		d.entries = slices.Delete(d.entries, 0, maxEntries/2)
	}
	e := entry{Moment: m, TimeToGo: s.Set.Trajectories[0].TimeToGo, Stage: behavior.Stage * s.Set.Step}
	d.viewer.Load(s.Robot, s.Points, s.RangeOnly)
	e.Here, _ = d.viewer.From(s.Set.Start.Position(), geom.Unit(s.Set.Start.Yaw))
	for i := range e.Foreseen {
		e.Foreseen[i], _ = d.viewer.Along(s.Set, winner, (i+1)*behavior.Stage-1)
	}
	d.entries = append(d.entries, e)
}

// Blame adds what has happened since the last entry to it.
func (d *Experience) Blame(checked, bumped bool) {
	if n := len(d.entries); n > 0 {
		last := &d.entries[n-1]
		last.Checked, last.Bumped = last.Checked || checked, last.Bumped || bumped
	}
}

// Empty reports whether nothing has been noted.
func (d *Experience) Empty() bool { return len(d.entries) == 0 }

// Clear begins a new drive.
func (d *Experience) Clear() { d.entries = d.entries[:0] }

// A Case is one view that the network was shown, with what came of it.
type Case struct {
	mnn.Outcome
	// Late is by how much more was found in each quadrant, when the robot got there, than was in the view.
	Late [mnn.Quadrants]float64
	// Checked and Bumped are as in Moment.
	Checked, Bumped bool
}

// Cases returns one for each view whose stage the robot went on to drive.
func (d *Experience) Cases() (cases []Case) {
	for i := range d.entries {
		e := &d.entries[i]
		for stage, view := range &e.Foreseen {
			if span := d.between(i, e.Time+(float64(stage)+0.5)*e.Stage, e.Time+(float64(stage)+1.5)*e.Stage); len(span) > 1 {
				cases = append(cases, caseOf(view, span))
			}
		}
	}
	return cases
}

// between returns the entries from one time to another, and the next.
func (d *Experience) between(first int, from, until float64) []entry {
	for first < len(d.entries) && d.entries[first].Time < from {
		first++
	}
	end := first
	for end < len(d.entries) && d.entries[end].Time < until {
		end++
	}
	return d.entries[first:min(end+1, len(d.entries))]
}

// caseOf charges each entry's loss to the quadrant of the nearest obstacle.
func caseOf(view mnn.View, span []entry) Case {
	first, last := &span[0], &span[len(span)-1]
	c := Case{Outcome: mnn.Outcome{View: view}}
	for _, q := range sides {
		c.Late[q] = max(0, nearestOn(&span[len(span)/2].Here, q)-nearestOn(&view, q))
	}
	delay := geom.Clamp(1-(first.TimeToGo-last.TimeToGo)/(last.Time-first.Time), 0, 1)
	for i := range span {
		e := &span[i]
		near := max(0, 1-e.Clearance/nearMiss)
		lost := delayShare*delay + near*near
		if e.Checked {
			lost += checkedShare
		}
		if e.Bumped {
			lost = float64(len(span))
		}
		c.Lost[nearestQuadrant(&e.Here)] += lost / float64(len(span))
		c.Checked, c.Bumped = c.Checked || e.Checked, c.Bumped || e.Bumped
	}
	return c
}

// nearestQuadrant is Ahead if there is nothing in view.
func nearestQuadrant(v *mnn.View) mnn.Quadrant {
	var pull geom.Vec
	for sector, closeness := range &v.Closeness {
		pull = pull.Add(geom.Unit(2 * math.Pi * float64(sector) / mnn.Sectors).Scale(math.Pow(closeness, 16)))
	}
	return mnn.Quadrant(int(math.Round(pull.Angle()/(math.Pi/2))) & 3)
}

// nearestOn is the closeness of the nearest obstacle to one side of straight ahead.
func nearestOn(v *mnn.View, side mnn.Quadrant) float64 {
	if side == mnn.Starboard {
		return slices.Max(v.Closeness[mnn.Sectors-5 : mnn.Sectors-1])
	}
	return slices.Max(v.Closeness[2:6])
}
