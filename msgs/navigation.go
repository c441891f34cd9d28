package msgs

import (
	"slices"

	"modnav/pkg/control/behavior"
	"modnav/pkg/control/safety"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
)

// Goal is where the mission wants the robot now, in the map frame or, with no map, the odometry frame.
type Goal struct {
	Header     Header
	ID         uint32 // new with each goal and each waypoint
	Active     bool
	Pose       geom.Pose
	HasYaw     bool
	Passing    bool // a waypoint that needs no stop
	Tolerance  float64
	SpeedLimit float64 // 0 for none but the robot's

	Way    uint8
	Teleop geom.Velocity // on WayTeleop
	Berth  safety.Berth  // in the odometry frame
}

// The values of Goal.Way, which says who chooses how the robot gets there.
const (
	WayPlanned uint8 = iota
	WayPath          // the mission's course, which may be left to pass an obstacle
	WayExact         // the mission's course, and nothing else. It is in the odometry frame
	WayTeleop        // a person
)

// Route is the planner's answer to a goal, in the goal's frame. It is repeated as a sign of life.
type Route struct {
	Header    Header
	GoalID    uint32
	Found     bool
	Cause     uint8      // why none reaches the goal. One that is found despite a cause leads to where the robot waits
	Place     geom.Vec   // of the cause
	Reason    string     // the cause and the place, in a sentence
	Points    []geom.Vec // from the robot to the goal, or to the nearest place within its tolerance
	Clearance []float64  // from each point to the nearest obstacle
	Subgoals  []geom.Vec // Voronoi vertices along the way, then the goal

	// Where the body's heading matters at any point, these give it and the gear for each.
	Headings []float64
	Gears    []robot.Gear
	Serial   uint32 // new with each route that is not the last one again
}

// SetWaypoints makes this another route.
func (r *Route) SetWaypoints(route []robot.Waypoint) {
	r.Serial++
	r.Points = r.Points[:0]
	r.Clearance = r.Clearance[:0]
	r.Headings = r.Headings[:0]
	r.Gears = r.Gears[:0]
	exact := slices.ContainsFunc(route, func(w robot.Waypoint) bool { return w.Gear != robot.Free })
	for _, w := range route {
		r.Points = append(r.Points, w.Position())
		r.Clearance = append(r.Clearance, w.Clearance)
		if exact {
			r.Headings, r.Gears = append(r.Headings, w.Yaw), append(r.Gears, w.Gear)
		}
	}
}

// Waypoints appends the route's poses. It appends none if the lists do not agree.
func (r *Route) Waypoints(list []robot.Waypoint) []robot.Waypoint {
	if len(r.Clearance) != len(r.Points) || len(r.Gears) != len(r.Headings) || len(r.Gears) > 0 && len(r.Gears) != len(r.Points) {
		return list
	}
	for i, point := range r.Points {
		w := robot.Waypoint{Pose: geom.At(point, 0), Clearance: r.Clearance[i]}
		if len(r.Gears) > 0 {
			w.Yaw, w.Gear = r.Headings[i], r.Gears[i]
		}
		list = append(list, w)
	}
	return list
}

// Roadmap is the passable part of the Voronoi diagram, published only while someone listens.
type Roadmap struct {
	Header Header
	Ends   []geom.Vec // two for each edge
}

// Directions is where the goal and the route lie at one tick. Headings are in the odometry frame.
type Directions struct {
	Header    Header
	Tick      uint32
	GoalID    uint32
	Active    bool // there is a goal to move for
	Routed    bool // false: Follow and Target are both the goal itself
	Arrived   bool // at the goal's position: Follow and Target are its final heading
	Follow    Aim  // route-follow
	Target    Aim  // go-to-target
	Goal      Aim
	Remaining float64 // along the route
	Pace      float64 // the speed that the route's bends and its end allow

	// Under the method full: the trajectories to choose among, and their prices for progress.
	Set     trajectory.Set
	Opinion behavior.Opinion

	Zones    zone.Constraints
	Berth    safety.Berth // the goal's
	Odometry geom.Pose    // of that frame, in the map's
}

// Scene returns what a behaviour is shown at this tick.
func (d *Directions) Scene(r *robot.Robot, s *Surroundings) behavior.Scene {
	return behavior.Scene{
		Robot: r, Set: &d.Set, Points: s.Points, Movers: s.Movers, Arrived: d.Arrived, Zones: d.Zones, Odometry: d.Odometry, RangeOnly: s.RangeOnly(),
		Validity: (s.Validity[SectorCount-1] + s.Validity[0] + s.Validity[1]) / 3,
	}
}

// Winner returns the trajectory that a decision chose, if it was of this tick and on the way along a route.
func (d *Directions) Winner(decision *Decision) (index int, found bool) {
	index = d.Set.Index(decision.Manoeuvre)
	return index, index >= 0 && decision.Tick == d.Tick && d.Routed && !d.Arrived
}

// Aim is a place as seen from the robot.
type Aim struct{ Heading, Distance float64 }

// Avoidance is the obstacle node's advice at one tick.
type Avoidance struct {
	Header     Header
	Tick       uint32
	Active     bool    // false: nothing is near enough to matter
	Heading    float64 // in the odometry frame
	Pace       float64 // under the method mnn: the speed of an advance, and 0 for a turn on the spot
	Contouring bool    // the supervisor has given avoidance precedence

	Opinion behavior.Opinion // under the method full, in place of all that
}

// Command is the velocity that the coordinator asks for. The guard may still slow or refuse it.
type Command struct {
	Header   Header
	Tick     uint32
	Velocity geom.Velocity
}

// Stall says that the coordinator could not decide on a picture, and whose answer it lacked.
type Stall struct {
	Header  Header
	Node    string
	Lacking string // the topic
}

// Decision is why the coordinator gave the Command of the same tick.
type Decision struct {
	Header          Header
	Tick            uint32
	Pose            geom.Pose
	Behaviours      []Behaviour
	Winner          string
	Heading         float64
	Velocity        geom.Velocity
	Observability   float64
	Controllability float64
	Clearance       float64
	Period          float64 // until it wants the next picture, under the method fdes; or all manoeuvres tried again, under full
	Limit           string  // what set the speed, in a few words, for display
	LimitCode       trajectory.Limit
	Reason          Reason

	// Under the method full:
	Manoeuvre trajectory.Manoeuvre // the winner
	Breadth   trajectory.Breadth   // that the next set should have
	Prices    []float64            // weighed, of each trajectory of the tick's Directions; +Inf if it was struck out
}

// Behaviour is one behaviour's part in a Decision.
type Behaviour struct {
	Name     string
	Present  bool // false: it had no direction to offer
	Heading  float64
	Activity float64 // predicted, before the arbiter, in [0, 1]
	Weight   float64

	// Under the method full: its weighed prices, in seconds, of the winner and of the trajectory that keeps to the route.
	Chosen, Route float64
}

// DriverStatus is the state of the base and its guard, published on change and twice a second.
type DriverStatus struct {
	Header   Header
	Fault    string // why the robot cannot move, in a sentence; empty if it can
	Fatal    bool   // the fault ends the goal
	Warning  string // what it drives on despite
	Blocked  bool   // the guard is refusing the commands
	Commands uint32 // received so far
	Guarded  uint32 // of those, how many the guard changed

	LocatedFor float64 // seconds since the driver first knew where the robot is, or 0

	Late         string        // the stream for which the robot is slowing, if any
	ClockOffsets []ClockOffset // the odometry's, then those of the sensors whose clocks differ from it

	Mismatch string // how the motion shows the robot to differ from its file or from tf, and what to do about it
	Limits   Limits // that the nodes keep to, in place of the file's; all zero while those hold
}

// Limits are those of a robot's that the driver may find to be worse than its file says.
type Limits struct {
	MaxSpeed, MaxAcceleration, MaxTurnAcceleration, CommandDelay, MotorLag float64
}

// LimitsOf returns a robot's.
func LimitsOf(r *robot.Robot) Limits {
	return Limits{r.MaxSpeed, r.MaxAcceleration, r.MaxTurnAcceleration, r.CommandDelay, r.MotorLag}
}

// Lowered returns a robot with these limits, or as it is if they are not ones that a base can have.
func (l Limits) Lowered(r robot.Robot) robot.Robot {
	const longest = 10 // seconds
	if min(l.MaxSpeed, l.MaxAcceleration, l.MaxTurnAcceleration) > 0 && min(l.CommandDelay, l.MotorLag) >= 0 && l.CommandDelay+l.MotorLag < longest {
		r.MaxSpeed = min(r.MaxSpeed, l.MaxSpeed)
		r.MaxAcceleration = min(r.MaxAcceleration, l.MaxAcceleration)
		r.MaxTurnAcceleration = min(r.MaxTurnAcceleration, l.MaxTurnAcceleration)
		r.CommandDelay = l.CommandDelay
		r.MotorLag = l.MotorLag
	}
	return r
}

// ClockOffset is how far the stamps of a stream are ahead of the driver's clock.
type ClockOffset struct {
	Source string
	Offset float64
}

// BaseStatus is what a base knows of itself.
type BaseStatus struct {
	Fault string // why it cannot be driven; empty if it can
	Fatal bool   // the stop button, a bumper, a stall or a reconnection
}

// The values of MissionStatus.State.
const (
	MissionIdle uint8 = iota
	MissionActive
	MissionReached
	MissionGaveUp
	MissionCancelled
)

// MissionStatus is the state of the latest goal, published on change and five times a second.
type MissionStatus struct {
	Header    Header
	GoalID    uint32
	State     uint8
	Reason    string
	Remaining float64
	Warning   string   // what an active goal is pursued despite or waits for, or why an arrival cannot be vouched for
	Waiting   bool     // for a way that is shut by something sensed
	Waited    float64  // for how many seconds it has stood with that way shut
	Doing     string   // in a few words, unless it is a drive to a goal: "looking for the dock", and then "docked"
	Cause     uint8    // of the wait, or of giving up for want of a route or of progress
	Place     geom.Vec // of the cause
	PoseError float64  // how far out the position may be, at two deviations; negative if nobody says
}

// LocalizerStatus says whether the pose on the map can be trusted. It is published when that changes.
type LocalizerStatus struct {
	Header Header
	Lost   bool
	Reason string // why it is lost, in a sentence; or, if it is not, why no arrival can be vouched for
	// Searching says that a lost robot has a pose to move by, and would see more from the lookout.
	Searching bool
	Lookout   geom.Vec
	// Relocations counts the times that the pose has been exchanged for another place altogether.
	Relocations uint32
}

// MapShifts says how a loop closure has moved the places where the robot has been, in the map frame.
type MapShifts struct {
	Header Header
	Shifts []MapShift // in order of time
}

// MapShift is the motion of what was sensed from a time on, until that of the next.
type MapShift struct {
	Since float64
	By    geom.Pose
}
