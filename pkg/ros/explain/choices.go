package explain

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/control/behavior"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
)

const (
	// The words are those of most decisions within the last window, and stay for at least dwell, in seconds.
	window, dwell = 0.5, 0.7
	// The numbers in them change once in this time.
	numbersPeriod = 0.25
	// remembered decisions fill the window at the fastest tick.
	remembered = 32
	// samePlace is how far a thing may be from where it is expected, and be the same thing.
	samePlace = 0.5
)

// A choice is a decision in brief.
type choice struct {
	gist
	time  float64
	thing behavior.Thing
}

func (c *choice) sameCause(other *choice) bool { return c.cause == other.cause }

func (c *choice) same(other *choice) bool {
	return c.gist == other.gist && c.thingAt(other.time).Dist(other.thing.Position) < samePlace
}

func (c *choice) thingAt(time float64) geom.Vec {
	return c.thing.Position.Add(c.thing.Velocity.Scale(time - c.time))
}

// choices steadies the decisions, which may change at every tick.
type choices struct {
	recent [remembered]choice
	count  int

	shown choice // the latest of the kind that the sentence tells
	since float64
	told  msgs.Decision // of that kind, whose numbers the sentence has
	side  int           // on which its thing is
}

func (c *choices) forget() { c.count = 0 }

func (c *choices) any() bool { return c.count > 0 }

func (c *choices) latest() *choice { return &c.recent[(c.count-1)%remembered] }

func (c *choices) add(g gist, d *msgs.Decision) {
	next := choice{gist: g, time: d.Header.Stamp.Seconds(), thing: d.Reason.Thing}
	if c.any() && math.Abs(next.time-c.latest().time) > window+dwell {
		c.forget()
	}
	c.recent[c.count%remembered] = next
	c.count++
	switch {
	case c.count > 1 && c.shown.same(&next):
		if c.shown = next; next.time-c.told.Header.Stamp.Seconds() >= numbersPeriod {
			c.tell(d)
		}
	case c.count == 1 || next.time-c.since >= dwell && c.prevails(&next):
		c.shown, c.since, c.side = next, next.time, noSide
		c.tell(d)
	}
}

func (c *choices) tell(d *msgs.Decision) {
	bus.Copy(&c.told, d)
	c.side = sideOf(d.Pose.Local(d.Reason.Thing.Position).Angle(), c.side)
}

// prevails compares causes before acts, so that a cause which the robot answers in several ways is not outvoted.
func (c *choices) prevails(next *choice) bool {
	alike := (*choice).sameCause
	if next.sameCause(&c.shown) {
		alike = (*choice).same
	}
	lead := 0
	for i := range min(c.count, remembered) {
		switch past := &c.recent[i]; {
		case next.time-past.time > window:
		case alike(next, past):
			lead++
		case alike(&c.shown, past):
			lead--
		}
	}
	return lead > 0
}

var sides = [...]string{
	"ahead", "ahead on the left", "on the left", "behind on the left", "behind", "behind on the right", "on the right", "ahead on the right",
}

const noSide = -1

// sideOf keeps the last side for a bearing that is just over its border.
func sideOf(bearing float64, last int) int {
	const width, slack = 2 * math.Pi / float64(len(sides)), 0.1
	if last != noSide && math.Abs(geom.Wrap(bearing-float64(last)*width)) < width/2+slack {
		return last
	}
	return int(math.Round(bearing/width)) & (len(sides) - 1)
}
