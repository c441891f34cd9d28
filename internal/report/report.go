// Package report makes one self-contained HTML page of a run, which shows at each moment what the robot knew, what it
// did and why.
//
// A Report listens like any node. Its memory and its page are bounded: the longer a run, the more sparsely it keeps
// the readings, the routes and at last the moments themselves. The page loads nothing, and all text in it is text.
package report

import (
	"math"
	"slices"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
	"modnav/pkg/ros/sensors"
	"modnav/pkg/ros/tf"
)

const (
	period        = 0.05
	farthestHit   = 15.0 // that is drawn
	hitSpacing    = 0.04
	maxBehaviours = 16
	maxEvents     = 500
)

// Subject is the robot that a report is about.
type Subject struct {
	Robot    *robot.Robot
	Sources  sensors.Sources
	MapFrame string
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
	node    bus.Node
	subject Subject
	suite   *sensors.Set
	began   float64

	situation
	behaviours         []string
	saved              msgs.OccupancyGrid
	cells              cells
	events             []event
	faultMarked, ended bool
	scratch            []geom.Vec

	moments  series[moment]
	readings series[reading]
	routes   series[route]
	roadmaps series[points]
	offsets  series[numbers]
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
	Mood     mood    `json:"mood"`
	Why      string  `json:"why"`
}

type reading struct {
	Hits   points  `json:"hits,omitempty"`
	Cones  numbers `json:"cones,omitempty"`  // x, y, axis, full angle, and range or NaN
	Movers numbers `json:"movers,omitempty"` // x, y, radius, and velocity
}

type route struct {
	Points   points `json:"points"`
	Subgoals points `json:"subgoals"`
}

type event struct {
	Time float64 `json:"time"`
	Text string  `json:"text"`
	Bad  bool    `json:"bad"`
}

// Watch gathers a run until n is shut down.
func Watch(n bus.Node, s Subject) *Report {
	r := &Report{
		node: n, subject: s, began: n.Steady(), suite: sensors.Listen(n, s.Sources, s.Robot, func(*sensors.Sensor) {}),
		moments:  series[moment]{interval: period, budget: 40_000 * overhead},
		readings: series[reading]{interval: period, budget: 1_500_000},
		routes:   series[route]{interval: period, budget: 400_000},
		roadmaps: series[points]{interval: period, budget: 600_000},
		offsets:  series[numbers]{interval: period, budget: 300_000},
	}
	r.robot = s.Robot
	bus.Subscribe(n, topics.Surroundings, func(m *msgs.Surroundings) { bus.Copy(&r.picture, m) })
	bus.Subscribe(n, topics.Map, func(m *msgs.OccupancyGrid) { bus.Copy(&r.saved, m) })
	bus.Subscribe(n, topics.SensedCells, func(m *msgs.SensedCells) { r.cells.change(r.Now(), m) })
	bus.Subscribe(n, topics.Sent, func(m *msgs.Twist) { r.sent = m.Planar() })
	bus.Subscribe(n, topics.Decision, r.onDecision)
	bus.Subscribe(n, topics.Goal, r.onGoal)
	bus.Subscribe(n, topics.Route, r.onRoute)
	bus.Subscribe(n, topics.Roadmap, r.onRoadmap)
	bus.Subscribe(n, topics.Lesson, func(m *msgs.String) { r.Mark(r.Now(), m.Data, false) })
	bus.Subscribe(n, topics.DriverStatus, r.onDriverStatus)
	bus.Subscribe(n, topics.MissionStatus, r.onMissionStatus)
	n.OnTimeJump(func() { r.Mark(r.Now(), "the clock jumped, and the nodes forgot what they had sensed", false) })
	n.AfterWork(1e-6, r.sample) // once all that happens at the start has
	n.EverySteady(period, r.sample)
	n.OnShutdown(r.end)
	return r
}

// Now is the time on the page's axis: seconds since Watch, by the steady clock.
func (r *Report) Now() float64 { return r.node.Steady() - r.began }

// end takes the last moment. What the nodes say as they shut down is no part of the run.
func (r *Report) end() {
	if times := r.moments.Times; len(times) == 0 || r.Now() > times[len(times)-1] {
		r.moments.keep(r.Now(), r.moment(r.locate()), 0)
	}
	r.ended = true
}

// Mark lists an event on the page.
func (r *Report) Mark(time float64, text string, bad bool) {
	if len(r.events) == maxEvents { // the first and the latest tell most
		r.events = slices.Delete(r.events, maxEvents/2, maxEvents/2+1)
	}
	r.events = append(r.events, event{time, shorten(text), bad})
}

func (r *Report) onDecision(m *msgs.Decision) {
	bus.Copy(&r.decision, m)
	r.decided = true
	for _, b := range m.Behaviours {
		if len(r.behaviours) < maxBehaviours && !slices.Contains(r.behaviours, b.Name) {
			r.behaviours = append(r.behaviours, b.Name)
		}
	}
}

func (r *Report) onGoal(m *msgs.Goal) {
	if m.Active && (!r.goal.Active || m.ID != r.goal.ID) {
		r.Mark(r.Now(), describeGoal(m), false)
	}
	if m.ID != r.goal.ID {
		r.noRoute = ""
	}
	r.goal, r.decided = *m, r.decided && m.Active
}

func (r *Report) onRoute(m *msgs.Route) {
	if m.Reason != "" && m.Reason != r.noRoute {
		r.Mark(r.Now(), "no route: "+m.Reason, true)
	}
	if r.noRoute = m.Reason; r.routes.due(r.Now()) {
		line := route{pointsOf(m.Points, 0.1), pointsOf(m.Subgoals, 0)}
		r.routes.add(r.Now(), line, len(line.Points)+len(line.Subgoals))
	}
}

func (r *Report) onRoadmap(m *msgs.Roadmap) {
	if !r.roadmaps.due(r.Now()) {
		return
	}
	ends := pointsOf(m.Ends, 0)
	if kept := r.roadmaps.Items; len(kept) == 0 || !slices.Equal(ends, kept[len(kept)-1]) {
		r.roadmaps.add(r.Now(), ends, len(ends))
	}
}

func (r *Report) onDriverStatus(m *msgs.DriverStatus) {
	const startUp = 1.0 // in which data is still expected to be missing
	if m.Fault != "" && (r.driver.Fault == "" || !r.faultMarked) && r.Now() >= startUp {
		r.Mark(r.Now(), m.Fault, true)
		r.faultMarked = true
	}
	if m.Warning != "" && r.driver.Warning == "" {
		r.Mark(r.Now(), m.Warning, true)
	}
	r.driver = *m
}

func (r *Report) onMissionStatus(m *msgs.MissionStatus) {
	if m.Warning != "" && r.mission.Warning == "" {
		r.Mark(r.Now(), m.Warning, true)
	}
	news := m.State != r.mission.State || m.GoalID != r.mission.GoalID
	if r.mission = *m; news && m.State > msgs.MissionActive && !r.ended {
		r.Mark(r.Now(), r.ending(), m.State == msgs.MissionGaveUp)
	}
}

func (r *Report) sample() {
	now := r.Now()
	odom := r.locate()
	if r.moments.due(now) {
		r.moments.add(now, r.moment(odom), 0)
	}
	if r.readings.due(now) {
		seen := r.reading(odom)
		r.readings.add(now, seen, len(seen.Hits)+2*len(seen.Cones)+2*len(seen.Movers))
	}
	if truth := r.subject.Truth; truth != nil && r.offsets.due(now) {
		offsets := truth.offsets(now)
		r.offsets.add(now, offsets, len(offsets))
	}
}

var nowhere = geom.Pose{X: math.NaN(), Y: math.NaN(), Yaw: math.NaN()}

// locate returns the pose of the odometry's frame in the map's.
func (r *Report) locate() geom.Pose {
	if odom, located := r.suite.Frames.Pose(r.subject.MapFrame, r.subject.Sources.OdomFrame, tf.Latest); located {
		return odom
	}
	return nowhere
}

func (r *Report) moment(odom geom.Pose) moment {
	pose, placed := r.suite.At(r.node.Now())
	if !placed {
		pose = nowhere
	}
	m := moment{Pose: poseOf(odom.Compose(pose)), Odom: poseOf(odom)}
	if r.subject.Truth != nil {
		m.Truth = poseOf(r.subject.Truth.Pose())
	}
	if g := &r.goal; g.Tolerance > 0 {
		if m.Goal = (numbers{g.Pose.X, g.Pose.Y, g.Tolerance}); g.HasYaw {
			m.Goal = append(m.Goal, g.Pose.Yaw)
		}
	}
	unknown, clearance := math.NaN(), math.NaN()
	if r.picture.Tick > 0 {
		clearance = slices.Min(r.picture.Sectors[:])
	}
	m.Values = numbers{r.suite.Velocity.Speed, clearance, unknown, unknown, unknown, unknown}
	if d := &r.decision; r.decided {
		copy(m.Values[2:], numbers{d.Velocity.Speed, r.sent.Speed, d.Observability, d.Controllability})
		m.Weights, m.Headings = make(numbers, len(r.behaviours)), slices.Repeat(numbers{unknown}, len(r.behaviours)+1)
		for _, b := range d.Behaviours {
			if i := slices.Index(r.behaviours, b.Name); i >= 0 && b.Present {
				m.Weights[i], m.Headings[i] = b.Weight, b.Heading+odom.Yaw
			}
		}
		m.Headings[len(r.behaviours)] = d.Heading + odom.Yaw
	}
	m.Mood, m.Why = r.why(r.suite.Sensors)
	return m
}

func (r *Report) reading(odom geom.Pose) (seen reading) {
	if math.IsNaN(odom.X) {
		return seen
	}
	r.scratch = r.scratch[:0]
	for _, s := range r.suite.Sensors {
		switch {
		case !s.Alive(r.node.Now()):
		case s.Kind == scan.Depth:
			r.scratch = s.Relief.Surface(r.scratch, farthestHit)
		case s.Kind == scan.Lidar:
			r.scratch = s.Surface(r.scratch, farthestHit, nil)
		default:
			at, echo := odom.Apply(s.Rays[0].Origin), math.Inf(1)
			if s.Rays[0].Solid() {
				echo = s.Rays[0].Range
			}
			seen.Cones = append(seen.Cones, at.X, at.Y, odom.Yaw+s.Base.Yaw+s.Bearing, s.Cone, echo)
		}
	}
	heading := geom.Unit(odom.Yaw)
	for i, hit := range r.scratch {
		r.scratch[i] = hit.Rotate(heading).Add(odom.Position())
	}
	seen.Hits = pointsOf(r.scratch, hitSpacing)
	for _, mover := range r.picture.Movers {
		at, velocity := odom.Apply(mover.Position), mover.Velocity.Rotate(heading)
		seen.Movers = append(seen.Movers, at.X, at.Y, mover.Radius, velocity.X, velocity.Y)
	}
	return seen
}

func (t *Truth) offsets(now float64) (all numbers) {
	for _, o := range t.Obstacles {
		if o.Offset != nil {
			offset, present := o.Offset(now)
			if !present {
				offset = nowhere.Position()
			}
			all = append(all, offset.X, offset.Y)
		}
	}
	return all
}
