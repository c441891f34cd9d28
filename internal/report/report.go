// Package report makes the page that shows at each moment what the robot knew, what it did and why: of a whole run as one
// file, or of a running robot as a stream.
//
// A Report listens like any node. Its memory and its page are bounded: the longer a run, the more sparsely it keeps
// the readings, the routes and at last the moments themselves. The page loads nothing, and all text in it is text.
package report

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/explain"
)

const period = 0.05

// Subject is the robot that a report is about.
type Subject struct {
	Settings *nodes.Settings
	// OpenLoop says that the robot does not obey the nodes, as in the replay of a bag.
	OpenLoop bool
	Truth    *Truth // nil outside the simulator
}

// Truth is what only a simulator knows.
type Truth struct {
	Pose      func() geom.Pose
	Obstacles []Obstacle
}

// Obstacle is a thing that the robot was not told of.
type Obstacle struct {
	Outline []geom.Vec
	Glass   bool
	// Offset, unless nil, says how far the outline is moved at a time, and whether it is there at all.
	Offset func(time float64) (geom.Vec, bool)
}

// Report gathers a run.
type Report struct {
	*observer
	subject Subject
	painter painter
	failure string // why the run failed, if it was judged to
	history
}

// history is a run as the page's script takes it.
type history struct {
	Moments  series[moment]       `json:"moments"`
	Readings series[reading]      `json:"readings"`
	Choices  series[choice]       `json:"choices"`
	Routes   series[points]       `json:"routes"`
	Roadmaps series[points]       `json:"roadmaps"`
	Maps     series[*picture]     `json:"maps"`
	Zones    series[zonePictures] `json:"zones"`
	Offsets  series[numbers]      `json:"offsets"`
}

// Watch gathers a run until n is shut down.
func Watch(n bus.Node, s Subject) *Report {
	r := &Report{observer: observe(n, s.Settings, s.OpenLoop), subject: s, history: history{
		Moments:  seriesOf[moment](20_000 * overhead),
		Readings: seriesOf[reading](1_500_000),
		Choices:  seriesOf[choice](700_000),
		Routes:   seriesOf[points](400_000),
		Roadmaps: seriesOf[points](400_000),
		Maps:     seriesOf[*picture](700_000),
		Zones:    seriesOf[zonePictures](200_000),
		Offsets:  seriesOf[numbers](300_000),
	}}
	bus.Subscribe(n, topics.Roadmap, r.onRoadmap)
	n.OnTimeJump(func() { r.Mark(r.now(), "the clock jumped, and the nodes forgot what they had sensed", false) })
	n.AfterWork(1e-6, r.sample) // once all that happens at the start has
	n.EverySteady(period, r.sample)
	n.OnShutdown(r.end)
	return r
}

// Mark lists an event on the page.
func (r *Report) Mark(time float64, text string, bad bool) {
	r.events.value = append(r.events.value, event{Time: time, Text: text, Bad: bad})
}

// Judge takes the place of what the robot made of a goal's end, once the node has been shut down. The heading is left to
// say how it ended, and the last sentence says why it failed, if failure is not empty. Contact is where it touched, or nil.
func (r *Report) Judge(time float64, failure string, contact *geom.Vec) {
	const sameEnding = 5.0 // seconds, in which the robot comes to rest
	r.events.value = slices.DeleteFunc(r.events.value, func(e event) bool {
		return (e.kind == explain.Reached || e.kind == explain.GaveUp) && math.Abs(e.Time-time) < sameEnding
	})
	r.failure = failure
	if failure == "" {
		return
	}
	why := explain.Explanation{Text: failure, Mood: explain.Fault}
	if contact != nil {
		r.Mark(time, "contact", true)
		why.Mark = &explain.Mark{Name: "contact", Frame: r.settings.MapFrame, Position: *contact}
	}
	r.addSentence(r.Moments.from(time), &why) // which keeps the robot's own mark, if there is no other
}

func (r *Report) onRoadmap(m *msgs.Roadmap) {
	if !r.Roadmaps.due(r.now()) {
		return
	}
	ends := pointsOf(m.Ends, 0)
	if kept := r.Roadmaps.Items; len(kept) == 0 || !slices.Equal(ends, kept[len(kept)-1]) {
		r.Roadmaps.add(r.now(), ends, len(ends))
	}
}

func (r *Report) sample() { r.take(false) }

// end takes the last of everything. What the nodes say as they shut down is no part of the run.
func (r *Report) end() {
	r.take(true)
	r.deafUntil = math.Inf(1)
}

func (r *Report) take(last bool) {
	now := r.now()
	r.Moments.offer(now, last, func() (moment, int) {
		m := r.moment()
		if truth := r.subject.Truth; truth != nil {
			m.Truth = poseOf(truth.Pose())
		}
		return m, 0
	})
	r.Readings.offer(now, last, r.reading)
	if r.decided && (last || r.Choices.due(now+4*period)) { // the explainer keeps them only once it has been asked
		c, cost := r.choice()
		r.Choices.offer(now, last, func() (choice, int) { return c, cost })
	}
	if r.route.changed {
		r.Routes.offer(now, last, func() (points, int) {
			route := r.takeRoute()
			return route, len(route)
		})
	}
	if r.floor.changed {
		r.Maps.offer(now, last, func() (*picture, int) {
			floor := r.painter.floor(*r.floor.take())
			return floor, len(floor.PNG)
		})
	}
	if r.zones.changed {
		r.Zones.offer(now, last, func() (zonePictures, int) { return r.painter.zones(r.zones.take()) })
	}
	if truth := r.subject.Truth; truth != nil {
		r.Offsets.offer(now, last, func() (numbers, int) { return truth.offsets(now) })
	}
}

func (t *Truth) offsets(now float64) (all numbers, cost int) {
	for _, o := range t.Obstacles {
		if o.Offset != nil {
			offset, present := o.Offset(now)
			if !present {
				offset = nowhere.Position()
			}
			all = append(all, offset.X, offset.Y)
		}
	}
	return all, len(all)
}
