package objective

import (
	"math"

	"modnav/msgs"
	"modnav/msgs/topics"
	"modnav/pkg/control/behavior"
	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus"
)

// leastSpin is the slowest turn on the spot that is commanded, unless the tolerance calls for less. Many bases ignore less.
const leastSpin = 0.2

// full tracks the route, and offers the trajectories about it.
type full struct {
	*objective
	robot     *robot.Robot
	delay     motion.DelayCompensator
	sampler   *trajectory.Sampler
	situation trajectory.Situation
	fenced    []geom.Vec

	path      *trajectory.Path
	waypoints []robot.Waypoint
	serial    uint32
	settled   bool // facing the goal's heading
	poseError float64

	nearest, nearestAt float64 // what remained of the route when the robot last got on, and when
}

func newFull(o *objective) *full {
	r := &o.settings.Robot
	f := &full{objective: o, robot: r, sampler: trajectory.NewSampler(r), path: trajectory.NewPath(r)}
	bus.Subscribe(o.node, topics.Decision, func(d *msgs.Decision) {
		if d.Velocity.Finite() && geom.Finite(d.Manoeuvre.Until, d.Manoeuvre.Heading, d.Manoeuvre.Speed, d.Manoeuvre.Pause, d.Manoeuvre.Shift) {
			f.delay.Sent(r, d.Header.Stamp.Seconds(), d.Velocity)
			f.situation.Last, f.situation.Breadth = d.Manoeuvre, d.Breadth
		}
	})
	bus.Subscribe(o.node, topics.MissionStatus, func(m *msgs.MissionStatus) {
		if geom.Finite(m.PoseError) {
			f.poseError = max(0, m.PoseError)
		}
	})
	return f
}

func (f *full) reset() {
	f.situation, f.settled = trajectory.Situation{}, false
	f.nearest, f.waypoints = math.Inf(1), f.waypoints[:0]
	f.delay.Reset()
}

func (f *full) direct(s *msgs.Surroundings, odom geom.Pose, d *msgs.Directions) {
	now, t := s.Header.Stamp.Seconds(), &f.situation
	t.Time, t.Points, t.Odometry, t.SpeedLimit = now, d.Zones.Fenced(s.Points, &f.fenced), odom, lowest(f.goal.SpeedLimit, d.Zones.SpeedLimit)
	t.People = s.People()
	t.Start = f.delay.After(f.robot, now, motion.State{Pose: s.Pose, Velocity: s.Velocity})
	here := motion.State{Pose: odom.Compose(t.Start.Pose), Velocity: t.Start.Velocity}
	t.Path = nil
	t.Stay = geom.Velocity{}
	d.Remaining = d.Goal.Distance
	if f.setPath(here.Pose) {
		t.Path, t.Progress = f.path, f.path.Advance(t.Progress, &here)
		d.Routed = t.Planned
		d.Remaining = max(f.path.Remaining(t.Progress), 0)
		d.Pace = f.robot.MaxSpeed
	}
	t.Arrived = f.hasArrived(&here)
	if t.Arrived {
		t.Path, t.Stay = nil, f.face(&here)
		d.Arrived, d.Remaining, d.Pace = true, 0, 0
	} else {
		f.settled = false
	}
	if f.goal.Way == msgs.WayExact || f.goal.Way == msgs.WayTeleop {
		f.sampleOnly(&d.Set)
	} else {
		f.sampler.Sample(t, &d.Set)
	}
	scene := d.Scene(f.robot, s)
	scene.Held, scene.PoseError = f.held(now, d.Remaining), f.poseError
	behavior.Progress{}.Price(&scene, &d.Opinion)
}

// held returns for how long the robot has come no nearer to the end of its route.
func (f *full) held(now, remaining float64) float64 {
	const headway, newWay = 0.5, 3.0
	if f.situation.Path == nil || remaining < f.nearest-headway || remaining > f.nearest+newWay {
		f.nearest, f.nearestAt = remaining, now
	}
	return now - f.nearestAt
}

// setPath keeps the path up with the route, and reports whether there is one. With no planner it is the straight line.
func (f *full) setPath(here geom.Pose) bool {
	t := &f.situation
	switch {
	case f.goal.Way != msgs.WayPlanned:
		return f.setCourse()
	case f.routed() && t.Planned && f.route.Serial == f.serial:
		return true
	case f.routed():
		f.waypoints, f.serial = f.route.Waypoints(f.waypoints[:0]), f.route.Serial
	case f.planning(): // it is thinking, or knows that there is no way
		f.waypoints = f.waypoints[:0]
	default:
		f.waypoints = append(f.waypoints[:0], robot.Waypoint{Pose: here, Clearance: math.Inf(1)}, robot.Waypoint{Pose: f.goal.Pose, Clearance: math.Inf(1)})
	}
	t.Planned = f.routed() && len(f.waypoints) > 0
	t.Progress = trajectory.Progress{}
	f.takeWaypoints()
	return len(f.waypoints) > 0
}

func (f *full) takeWaypoints() {
	if len(f.waypoints) == 0 {
		return
	}
	f.path.Passing, f.path.Crawl, f.path.TopSpeed = f.goal.Passing, min(1.5*motion.Creep, f.goal.Tolerance), math.Inf(1)
	if f.goal.Way == msgs.WayExact && f.goal.SpeedLimit > 0 {
		f.path.TopSpeed = f.goal.SpeedLimit
	}
	f.path.Set(f.waypoints)
}

// hasArrived reports whether all that is left is to face the goal's heading, where there is room to.
func (f *full) hasArrived(here *motion.State) bool {
	if f.goal.Way != msgs.WayPlanned {
		return f.endsCourse(here)
	}
	t := &f.situation
	rest := here.Advance(here.Velocity, f.robot.MotorLag)
	toGoal := rest.Position().Dist(f.goal.Pose.Position())
	if t.Path == nil {
		return f.robot.Spins() && f.arrives(t.Arrived, toGoal, toGoal)
	}
	end := f.waypoints[len(f.waypoints)-1]
	if end.Gear == robot.Free && f.robot.Spins() || !f.route.Whole() && t.Planned {
		return f.arrives(t.Arrived, rest.Position().Dist(end.Position()), toGoal)
	}
	facing := !f.goal.HasYaw || math.Abs(geom.Wrap(f.goal.Pose.Yaw-rest.Yaw)) < 0.85*f.settings.YawTolerance
	f.settled = true
	return (t.Arrived || f.path.Finished(t.Progress)) && toGoal < 0.85*f.goal.Tolerance && facing
}

// face returns the turn to the goal's heading. Once the robot faces it, it stays put unless it ends up well off, so
// that it settles once.
func (f *full) face(here *motion.State) geom.Velocity {
	r, tolerance := f.robot, f.settings.YawTolerance
	if !f.goal.HasYaw || !r.Spins() {
		return geom.Velocity{}
	}
	coast := here.TurnRate * (r.MotorLag + math.Abs(here.TurnRate)/(2*r.MaxTurnAcceleration))
	off := math.Abs(geom.Wrap(f.goal.Pose.Yaw - here.Yaw - coast))
	f.settled = off < tolerance/6 || f.settled && off < tolerance/2
	if f.settled {
		return geom.Velocity{}
	}
	offset := geom.Wrap(f.goal.Pose.Yaw - here.Yaw - here.TurnRate*r.MotorLag)
	rate := max(math.Abs(motion.TurnRate(r, offset)), min(leastSpin, 2*tolerance))
	return r.Limit(geom.Velocity{TurnRate: math.Copysign(rate, offset)})
}
