package report

import (
	"fmt"
	"math"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/planning/grid"
	"modnav/pkg/planning/zone"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/explain"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

const (
	maxBehaviours = 16
	maxEvents     = 500
)

// An observer keeps the latest word of each node, and puts the present moment in the page's terms. It knows only what
// the stack does.
type observer struct {
	node      bus.Node
	settings  *nodes.Settings
	suite     *sensors.Set
	explainer *explain.Explainer
	began     float64

	goal       msgs.Goal
	mission    uint8 // its state
	decision   msgs.Decision
	decided    bool // since the goal became active
	sent       geom.Velocity
	behaviours []string
	perceived  perceived

	floor  latest[*grid.Map]
	zones  latest[zone.Zones]
	route  latest[msgs.Route]
	events latest[[]event]
	cells  latest[cells]

	deafUntil float64 // before which no event is listed
}

// latest is something that changes now and then.
type latest[T any] struct {
	value   T
	changed bool // since it was last taken
}

func (l *latest[T]) change() *T {
	l.changed = true
	return &l.value
}

func (l *latest[T]) take() *T {
	l.changed = false
	return &l.value
}

// A moment is one position of the page's slider. Places are in the map's frame, and what is not known is NaN.
type moment struct {
	Pose     numbers `json:"pose"`
	Odom     numbers `json:"odom"`            // the pose of the odometry's frame
	Truth    numbers `json:"truth,omitempty"` // the simulator's pose
	Goal     numbers `json:"goal,omitempty"`  // x, y, tolerance, and yaw if it has one
	Values   numbers `json:"values"`          // in the order of VALUES in page/data.js
	Weights  numbers `json:"weights,omitempty"`
	Headings numbers `json:"headings,omitempty"` // of each behaviour, then of their blend

	Mood  explain.Mood `json:"mood"`
	Why   string       `json:"why"`
	Mark  numbers      `json:"mark,omitempty"` // x, y and radius of what Why names
	Label string       `json:"label,omitempty"`
	// The prices are those that Why is about: each behaviour's of the chosen way and of the route, in seconds.
	Chosen    numbers `json:"chosen,omitempty"`
	Route     numbers `json:"route,omitempty"`
	Decisive  string  `json:"decisive,omitempty"`
	Otherwise string  `json:"otherwise,omitempty"`
}

// A choice is the trajectories of one tick.
type choice struct {
	Paths  []points `json:"paths,omitempty"`
	Prices numbers  `json:"prices,omitempty"`
	Winner int      `json:"winner"` // or -1
}

type event struct {
	Time float64 `json:"time"`
	Text string  `json:"text"`
	Bad  bool    `json:"bad"`
	kind explain.Kind
}

// setup is what the page needs of the robot.
type setup struct {
	Body     numbers `json:"body"`
	MaxSpeed float64 `json:"maxSpeed"`
	Priced   bool    `json:"priced"` // it chooses among trajectories, and does not blend headings
}

func observe(n bus.Node, s *nodes.Settings, openLoop bool) *observer {
	o := &observer{
		node: n, settings: s, began: n.Steady(), behaviours: []string{},
		suite: sensors.Listen(n, s.Sources, &s.Robot, func(*sensors.Sensor) {}),
	}
	o.explainer = explain.Watch(n, explain.Subject{
		Robot: &s.Robot, MapFrame: s.MapFrame, OdomFrame: s.OdomFrame, Frames: o.suite.Frames, OpenLoop: openLoop,
		OnEvent: func(e explain.Event) { o.list(event{o.now(), e.Text, e.Bad, e.Kind}) },
	})
	bus.Subscribe(n, topics.Surroundings, o.perceived.note)
	bus.Subscribe(n, topics.SensedCells, func(m *msgs.SensedCells) { o.cells.change().change(o.now(), m) })
	bus.Subscribe(n, topics.Sent, func(m *msgs.Twist) { o.sent = m.Planar() })
	bus.Subscribe(n, topics.Decision, o.onDecision)
	bus.Subscribe(n, topics.Goal, func(m *msgs.Goal) { o.goal, o.decided = *m, o.decided && m.Active })
	bus.Subscribe(n, topics.MissionStatus, func(m *msgs.MissionStatus) { o.mission = m.State })
	bus.Subscribe(n, topics.Route, o.onRoute)
	bus.Subscribe(n, topics.Course, o.onRoute)
	bus.Subscribe(n, topics.Lesson, func(m *msgs.String) { o.list(event{Time: o.now(), Text: m.Data}) })
	bus.Subscribe(n, topics.Zones, func(m *msgs.Zones) { *o.zones.change(), _ = m.Zones() }) // the sentence says what they lack
	bus.Subscribe(n, topics.Map, func(m *msgs.OccupancyGrid) {
		if floor, err := m.Map(); err == nil { // the planner says what is wrong with one that it cannot use
			*o.floor.change() = floor
		}
	})
	return o
}

// now is the time on the page's axis, by the steady clock.
func (o *observer) now() float64 { return o.node.Steady() - o.began }

func (o *observer) setup() setup {
	r := &o.settings.Robot
	return setup{Body: flat(r.Footprint.Outline()), MaxSpeed: r.MaxSpeed, Priced: o.settings.Method == nodes.Full}
}

func (o *observer) list(e event) {
	if o.now() < o.deafUntil {
		return
	}
	all := o.events.change()
	if len(*all) == maxEvents { // the first and the latest tell most
		*all = slices.Delete(*all, maxEvents/2, maxEvents/2+1)
	}
	e.Text = fmt.Sprintf("%.400s", e.Text)
	*all = append(*all, e)
}

func (o *observer) onDecision(m *msgs.Decision) {
	bus.Copy(&o.decision, m)
	o.decided = o.goal.Active
	for _, b := range m.Behaviours {
		if len(o.behaviours) < maxBehaviours && !slices.Contains(o.behaviours, b.Name) {
			o.behaviours = append(o.behaviours, b.Name)
		}
	}
}

func (o *observer) onRoute(m *msgs.Route) {
	if last := &o.route.value; m.GoalID != last.GoalID || !slices.Equal(m.Points, last.Points) {
		bus.Copy(o.route.change(), m)
	}
}

var nowhere = geom.Pose{X: math.NaN(), Y: math.NaN(), Yaw: math.NaN()}

// place returns the pose of one of the stack's two frames in the map's.
func (o *observer) place(frame string) geom.Pose {
	if frame != o.settings.OdomFrame {
		return geom.Pose{}
	}
	if odom, located := o.suite.Frames.Pose(o.settings.MapFrame, frame, tf.Latest); located {
		return odom
	}
	return nowhere
}

func (o *observer) moment() moment {
	odom := o.place(o.settings.OdomFrame)
	pose, placed := o.suite.At(o.node.Now())
	if !placed {
		pose = nowhere
	}
	m := moment{Pose: poseOf(odom.Compose(pose)), Odom: poseOf(odom)}
	if g := &o.goal; g.Tolerance > 0 && o.mission != msgs.MissionCancelled && g.Way != msgs.WayTeleop {
		goal := o.place(g.Header.FrameID).Compose(g.Pose)
		m.Goal = (numbers{goal.X, goal.Y, g.Tolerance})
		if g.HasYaw {
			m.Goal = append(m.Goal, goal.Yaw)
		}
	}
	unknown := math.NaN()
	m.Values = numbers{o.suite.Velocity.Speed, o.clearance(pose), unknown, unknown, unknown, unknown}
	if d := &o.decision; o.decided {
		copy(m.Values[2:], numbers{d.Velocity.Speed, o.sent.Speed, d.Observability, d.Controllability})
		o.addWeights(&m, odom.Yaw)
	}
	why := o.explainer.Now()
	o.addSentence(&m, &why)
	o.addPrices(&m, &why)
	return m
}

func (o *observer) addWeights(m *moment, turn float64) {
	count := len(o.behaviours)
	m.Weights = make(numbers, count)
	m.Headings = slices.Repeat(numbers{math.NaN()}, count+1)
	for _, b := range o.decision.Behaviours {
		if i := slices.Index(o.behaviours, b.Name); i >= 0 && b.Present {
			m.Weights[i], m.Headings[i] = b.Weight, b.Heading+turn
		}
	}
	m.Headings[count] = o.decision.Heading + turn
	if o.settings.Method == nodes.Full { // whose trajectories are shown instead
		m.Headings = nil
	}
}

func (o *observer) addSentence(m *moment, why *explain.Explanation) {
	m.Mood = why.Mood
	m.Why = why.Text
	m.Otherwise = why.Otherwise
	if mark := why.Mark; mark != nil {
		at := o.place(mark.Frame).Apply(mark.Position)
		m.Mark, m.Label = numbers{at.X, at.Y, mark.Radius}, mark.Name
	}
}

func (o *observer) addPrices(m *moment, why *explain.Explanation) {
	if len(why.Prices) == 0 {
		return
	}
	m.Chosen = make(numbers, len(o.behaviours))
	m.Route = make(numbers, len(o.behaviours))
	for _, p := range why.Prices {
		if i := slices.Index(o.behaviours, p.Behaviour); i >= 0 {
			m.Chosen[i], m.Route[i] = hundredths(p.Chosen), hundredths(p.Route) // as Otherwise has them
		}
		if p.Decisive {
			m.Decisive = p.Behaviour
		}
	}
}

func (o *observer) choice() (c choice, cost int) {
	const spacing = 0.12
	odom := o.place(o.settings.OdomFrame)
	c.Winner = -1
	if !o.decided || math.IsNaN(odom.X) {
		return c, 0
	}
	for i, candidate := range o.explainer.Candidates() {
		path := pointsOf(moved(candidate.Points, odom), spacing)
		c.Paths = append(c.Paths, path)
		c.Prices = append(c.Prices, candidate.Price)
		cost = cost + len(path) + 2
		if candidate.Chosen {
			c.Winner = i
		}
	}
	return c, cost
}

func (o *observer) takeRoute() points {
	const spacing = 0.1
	route := o.route.take()
	frame := o.place(route.Header.FrameID)
	if math.IsNaN(frame.X) {
		return points{}
	}
	return pointsOf(moved(slices.Clone(route.Points), frame), spacing)
}

// moved changes points from a frame to its parent.
func moved(all []geom.Vec, frame geom.Pose) []geom.Vec {
	heading := geom.Unit(frame.Yaw)
	for i, p := range all {
		all[i] = p.Rotate(heading).Add(frame.Position())
	}
	return all
}
