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
	// The numbers in them change once in the first of these times, and their variant once in the second.
	numbersPeriod, nuancePeriod = 0.2, 1.0
	// A robot is said to steer above this turn rate, and is still rolling above this speed.
	steering, rolling = 0.15, 0.1
	// remembered decisions fill the window at the fastest tick.
	remembered = 32
	// samePlace is how far a thing may be from where it is expected, and be the same thing.
	samePlace = 0.5
)

// A choice is a decision in brief.
type choice struct {
	gist
	time  float64
	place geom.Vec // the robot's
	thing behavior.Thing
}

func (c *choice) sameCause(other *choice) bool { return c.cause == other.cause }

func (c *choice) same(other *choice) bool {
	return c.gist == other.gist && c.thingAt(other.time).Dist(other.thing.Position) < samePlace
}

func (c *choice) thingAt(time float64) geom.Vec {
	return c.thing.Position.Add(c.thing.Velocity.Scale(time - c.time))
}

// A variant picks among the words for one gist.
type variant struct {
	turn        act // spinsLeft or spinsRight while the robot is told to turn, and else stands
	rolling     bool
	crossing    uint8
	amongOthers bool
}

// choices steadies the decisions, which may change at every tick.
type choices struct {
	recent [remembered]choice
	count  int

	shown choice // the latest of the kind that the sentence tells
	since float64
	told  msgs.Decision // of that kind, whose numbers the sentence has
	// Where its thing is from the robot, and since when.
	offset   geom.Vec
	side     int
	placedAt float64

	variant  variant
	nuanceAt float64
}

func (c *choices) forget() { c.count = 0 }

func (c *choices) any() bool { return c.count > 0 }

func (c *choices) latest() *choice { return &c.recent[(c.count-1)%remembered] }

func (c *choices) add(g gist, d *msgs.Decision) {
	next := choice{gist: g, time: d.Header.Stamp.Seconds(), place: d.Pose.Position()}
	if g.thing != "" { // or it made too little difference to be named
		next.thing = d.Reason.Thing
	}
	if c.any() && math.Abs(next.time-c.latest().time) > window+dwell {
		c.forget()
	}
	n := variant{turn: turnOf(d.Velocity.TurnRate, steering), crossing: d.Reason.Crossing, amongOthers: d.Reason.AmongOthers}
	if c.any() {
		n.rolling = next.place.Dist(c.latest().place) > rolling*(next.time-c.latest().time)
	}
	c.recent[c.count%remembered] = next
	c.count++
	switch {
	case c.count == 1: // it has not prevailed, so it need not stay
		c.show(&next, n, d)
		c.since = math.Inf(-1)
	case c.shown.same(&next):
		c.shown = next
		if next.time-c.told.Header.Stamp.Seconds() >= numbersPeriod {
			bus.Copy(&c.told, d)
		}
		if next.time-c.nuanceAt >= nuancePeriod {
			c.variant, c.nuanceAt = n, next.time
		}
	case next.time-c.since >= dwell && c.prevails():
		c.show(&next, n, d)
	}
	if next.time-c.placedAt >= numbersPeriod {
		c.offset, c.placedAt = d.Pose.Local(c.shown.thingAt(next.time)), next.time
		c.side = sideOf(c.offset.Angle(), c.side)
	}
}

func (c *choices) show(next *choice, n variant, d *msgs.Decision) {
	c.shown = *next
	c.since = next.time
	c.side = noSide
	c.placedAt = math.Inf(-1)
	c.variant, c.nuanceAt = n, next.time
	bus.Copy(&c.told, d)
}

// prevails reports whether the latest choice outvotes the one shown. It compares causes before acts, so that a cause which the robot answers in several ways is not outvoted.
func (c *choices) prevails() bool {
	next, alike := c.latest(), (*choice).sameCause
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
	"ahead", "ahead on the left", "to the left", "behind on the left", "behind", "behind on the right", "to the right", "ahead on the right",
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
