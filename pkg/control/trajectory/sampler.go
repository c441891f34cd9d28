package trajectory

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/control/safety"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
	"modnav/pkg/robot"
)

const (
	// AmpleRoom is the room beyond which more makes no difference.
	AmpleRoom = 0.45

	// A shift changes by shiftStep a tick, and only a change of lane takes it past widestTrim.
	shiftStep, widestTrim = 0.015, 0.3
	// aboutFace is the turn from the way ahead that tends to end in a full one, which costs odometry its heading.
	aboutFace = 2.7
)

var (
	// The manoeuvres of a wide set: turns off the way ahead, and shares of the top speed and of the duration.
	swerves = [...]float64{0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8, 1.15, -1.15, 1.57, -1.57, 2.1, -2.1, 2.6, -2.6, math.Pi}
	speeds  = [...]float64{1, 0.5}
	holds   = [...]struct{ drive, pause float64 }{{0.2, 0}, {0.45, 0}, {1, 0}, {0.3, 0.7}, {0.55, 0.45}}
	// Lanes lie beside the route, so that the robot can pull over with its whole body.
	lanes = [...]float64{0.15, -0.15, 0.35, -0.35, 0.55, -0.55, 0.8, -0.8}
	// Stopping and reversing turn from the way that the robot faces.
	pivots = [...]float64{0, 0.7, -0.7, 1.4, -1.4}
)

// Breadth is how many manoeuvres a set has.
type Breadth uint8

// The breadths.
const (
	Narrow Breadth = iota
	Wide           // and each tick holds its manoeuvres for another time
	Widest         // for every time at once
)

// Situation is what a set is made from. All is in the odometry frame, but the path.
type Situation struct {
	Time   float64
	Start  motion.State
	Points []geom.Vec // static obstacles
	People safety.People

	Path       *Path // nil if the robot is to stay where it is, and be given the command Stay
	Progress   Progress
	Odometry   geom.Pose // its frame's pose in the path's
	Planned    bool      // the path is known to be clear
	Stay       geom.Velocity
	Arrived    bool
	SpeedLimit float64 // 0 for none but the robot's

	Last    Manoeuvre // the last winner
	Breadth Breadth
}

// Sampler makes the sets of one robot.
type Sampler struct {
	*Situation
	robot       *robot.Robot
	nose, girth float64 // of the capsule that holds its body
	set         *Set
	turn        geom.Vec // from the odometry's frame to the path's
	points      []geom.Vec
	people      [Steps]safety.People // at the start of each step
	room        float64              // at the start
	onward      float64              // the way ahead, within half a turn of the start's heading
	hold        int

	amongMovers bool
}

// NewSampler returns the sampler for a robot.
func NewSampler(r *robot.Robot) *Sampler {
	_, nose, girth := r.Footprint.Capsule()
	return &Sampler{robot: r, nose: nose, girth: girth}
}

// Sample fills in a set.
func (m *Sampler) Sample(s *Situation, set *Set) {
	m.Situation = s
	m.set = set
	m.turn = geom.Unit(s.Odometry.Yaw)
	duration := Duration(m.robot)
	m.amongMovers = tracking.AnyOffGrid(s.People.Movers)
	if m.amongMovers {
		duration += foresight
	}
	*set = Set{Start: s.Start, Step: duration / Steps, Trajectories: set.Trajectories[:0]}
	m.gatherPoints()
	m.gatherPeople()
	m.room, m.onward = m.roomAt(s.Start.Position()), m.wayAhead()
	m.add(Manoeuvre{})
	m.add(Manoeuvre{Heading: s.Start.Yaw, Until: s.Time + duration})
	set.Trajectories[1].Command = geom.Velocity{}
	if last := &s.Last; last.Until <= s.Time && last.Until+last.Pause > s.Time { // its pause has begun
		*last = Manoeuvre{Until: last.Until + last.Pause, Heading: s.Start.Yaw}
	}
	if s.Last.Until > s.Time {
		m.vary(s.Last)
	} else if s.Path != nil && (!s.Path.Exact(s.Progress) || m.changesLanes()) {
		m.trim(s.Last.Shift)
	}
	if s.Breadth == Narrow {
		return
	}
	if m.changesLanes() {
		for _, lane := range lanes {
			m.add(Manoeuvre{Shift: lane})
		}
	}
	m.hold = (m.hold + 1) % len(holds)
	for i, hold := range holds {
		if i == m.hold || s.Breadth == Widest {
			m.widen(s.Time+hold.drive*duration, hold.pause*duration)
		}
	}
}

// changesLanes reports whether the robot may keep well to one side of its route, as it must to let someone by.
func (m *Sampler) changesLanes() bool {
	return m.amongMovers && m.Path != nil && m.Path.forwards(m.Progress)
}

// trim adds the route shifted to one side as it last was, and a little more and less.
func (m *Sampler) trim(shift float64) {
	for _, change := range [...]float64{0, shiftStep, -shiftStep} {
		if next := shift + change; math.Abs(next) > shiftStep/2 && math.Abs(next) < max(widestTrim, math.Abs(shift)+shiftStep/2) {
			m.add(Manoeuvre{Shift: next})
		}
	}
}

// vary adds a manoeuvre and small changes to it, so that it follows the scene smoothly.
func (m *Sampler) vary(last Manoeuvre) {
	m.add(last)
	for _, sign := range [...]float64{1, -1} {
		turned, longer, faster := last, last, last
		turned.Heading += sign * 0.08
		longer.Until += sign * m.set.Step
		faster.Speed = geom.Clamp(last.Speed+sign*m.robot.MaxSpeed/8, 0, m.robot.MaxSpeed)
		m.add(turned)
		m.add(longer)
		if paused := last; last.Pause+sign*2*m.set.Step >= 0 {
			paused.Pause += sign * 2 * m.set.Step
			m.add(paused)
		}
		if last.Speed >= 0 {
			m.add(faster)
		}
	}
}

func (m *Sampler) widen(until, pause float64) {
	r := m.robot
	for _, swerve := range swerves {
		for _, speed := range speeds {
			m.add(Manoeuvre{Until: until, Pause: pause, Heading: m.onward + swerve, Speed: speed * r.MaxSpeed})
		}
	}
	m.add(Manoeuvre{Until: until, Heading: m.onward})
	for _, pivot := range pivots {
		m.add(Manoeuvre{Until: until, Heading: m.Start.Yaw + pivot})
		if r.MaxReverseSpeed > 0 && !m.People.Behind {
			m.add(Manoeuvre{Until: until, Pause: pause, Heading: m.Start.Yaw + pivot, Speed: -r.MaxReverseSpeed})
		}
	}
}

// wayAhead is the bearing of the farthest point of the route that is in clear sight.
func (m *Sampler) wayAhead() float64 {
	p := m.Path
	if p == nil || p.Finished(m.Progress) || p.Exact(m.Progress) {
		return m.Start.Yaw
	}
	segment, _ := p.ahead(m.Progress.segment, m.Progress.along+p.sightFrom(m.Progress.segment))
	here := m.inPathFrame(&m.Start)
	return m.Start.Yaw + geom.Wrap(p.points[segment+1].Position().Sub(here.Position()).Angle()-here.Yaw)
}

// gatherPoints keeps the obstacles in reach. A wide set has many more samples, and needs only enough to bar the body.
func (m *Sampler) gatherPoints() {
	m.points = m.points[:0]
	if m.Breadth == Narrow {
		m.points = append(m.points, m.Points...)
		return
	}
	spacing := m.robot.Footprint.HalfWidth() / 2
next:
	for _, point := range m.Points {
		nearby := point.Dist(m.Start.Position()) < 4*spacing
		for i := len(m.points) - 1; i >= 0 && !nearby; i-- {
			if offset := point.Sub(m.points[i]); offset.Dot(offset) < spacing*spacing {
				continue next
			}
		}
		m.points = append(m.points, point)
	}
}

func (m *Sampler) gatherPeople() {
	r := m.robot
	for i := range m.people {
		elapsed := float64(i) * m.set.Step
		m.people[i].Set(r, m.People, m.Start.Position(), r.MaxSpeed*elapsed, r.CommandDelay+elapsed)
	}
}

func (m *Sampler) roomAt(place geom.Vec) float64 {
	_, distance := place.Nearest(m.points)
	return distance - m.robot.Footprint.HalfWidth()
}

// noseRoom is the room at the front of a long body, given that beside its centre.
func (m *Sampler) noseRoom(s *motion.State, room float64) float64 {
	body := &m.robot.Footprint
	if m.nose < body.HalfWidth() || room > body.Reach() {
		return room
	}
	return min(room, m.roomAt(s.Apply(geom.Vec{X: m.nose}))+body.HalfWidth()-m.girth)
}

func (m *Sampler) inPathFrame(s *motion.State) motion.State {
	place := s.Position().Rotate(m.turn).Add(m.Odometry.Position())
	return motion.State{Pose: geom.At(place, s.Yaw+m.Odometry.Yaw), Velocity: s.Velocity}
}
