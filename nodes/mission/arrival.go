package mission

import (
	"math"

	"modnav/msgs"
	"modnav/pkg/geom"
)

const (
	restingSpeed    = 0.01
	restingTurnRate = 0.02
	// The rest of each tolerance is left for the error of the estimated pose.
	wellWithin = 0.5
	// A robot that has stood this long is as near as it can get, so the whole tolerance applies.
	settlingTime = 1.5
)

// An offset is how far the robot is from a goal. A goal of any heading leaves no turn to make.
type offset struct{ distance, turn float64 }

func (m *mission) offset() offset {
	pose := m.pose
	if m.goal.Way == msgs.WayExact {
		pose = m.odometry()
	}
	o := offset{distance: pose.Position().Dist(m.goal.Pose.Position())}
	if m.goal.HasYaw {
		o.turn = math.Abs(geom.Wrap(m.goal.Pose.Yaw - pose.Yaw))
	}
	return o
}

// An arrival decides when a waypoint has been reached.
type arrival struct {
	tolerance offset
	passing   bool
	announced bool // the objective has stopped driving towards the waypoint
	resting   bool
	since     float64
}

func (a *arrival) within(o offset, share float64) bool {
	return o.distance <= share*a.tolerance.distance && o.turn <= share*a.tolerance.turn
}

func (a *arrival) alreadyThere(o offset, v geom.Velocity) bool {
	return atRest(v) && a.within(o, wellWithin)
}

func (a *arrival) reached(now float64, o offset, v geom.Velocity) bool {
	if a.passing {
		return a.within(o, 1)
	}
	wasResting := a.resting
	a.resting = a.announced && atRest(v)
	if !a.resting {
		return false
	}
	if !wasResting {
		a.since = now
		return false // the velocity may only be passing through zero
	}
	return a.within(o, wellWithin) || a.within(o, 1) && now-a.since >= settlingTime
}

func atRest(v geom.Velocity) bool {
	return v.Linear().Len() <= restingSpeed && math.Abs(v.TurnRate) <= restingTurnRate
}
