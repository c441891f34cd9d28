package msgs

import (
	"math"
	"slices"

	"modnav/pkg/control/behavior"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/perception/tracking"
)

// The messages that steer the robot can say whether their numbers are sound. No subscriber is handed one that is not
// (see bus.Subscribe), since a single NaN would stay in every filter and automaton that it passed through.

func finitePose(p geom.Pose) bool { return geom.Finite(p.X, p.Y, p.Yaw) }

func finitePoints(points ...geom.Vec) bool {
	sum := 0.0
	for _, p := range points {
		sum += p.X + p.Y
	}
	return geom.Finite(sum)
}

// noNaN is for distances, which are infinite when there is nothing to measure to.
func noNaN(values ...float64) bool { return !slices.ContainsFunc(values, math.IsNaN) }

// Usable reports whether the numbers are sound.
func (s *Surroundings) Usable() bool {
	return finitePose(s.Pose) && s.Velocity.Finite() && noNaN(s.Sectors[:]...) && geom.Finite(s.Validity[:]...) &&
		geom.Finite(s.TimeMargin) &&
		finitePoints(s.Points...) && finitePoints(s.Unseen...) && finitePoints(s.Corners...) && finitePoints(s.Newcomers...) &&
		!slices.ContainsFunc(s.Movers, func(m tracking.Mover) bool {
			return !finitePoints(m.Position, m.Velocity) || !geom.Finite(m.Radius, m.Unseen, m.Deviation)
		})
}

// Usable reports whether the numbers are sound.
func (s *SensedCells) Usable() bool {
	return !slices.ContainsFunc(s.Occupied, func(c SensedCell) bool { return !finitePoints(c.Point) })
}

// Usable reports whether the numbers are sound.
func (g *Goal) Usable() bool {
	return finitePose(g.Pose) && geom.Finite(g.Tolerance) && g.Teleop.Finite() && finitePose(g.Berth.Pose)
}

// Usable reports whether the numbers are sound.
func (r *Route) Usable() bool {
	return finitePoints(r.Place) && finitePoints(r.Points...) && finitePoints(r.Subgoals...) && noNaN(r.Clearance...) &&
		geom.Finite(r.Headings...)
}

// Usable reports whether the numbers are sound.
func (d *Directions) Usable() bool {
	return geom.Finite(d.Follow.Heading, d.Follow.Distance, d.Target.Heading, d.Target.Distance, d.Goal.Heading, d.Goal.Distance, d.Remaining, d.Pace) &&
		geom.Finite(d.Zones.SpeedLimit) && finitePoints(d.Zones.Fence...) &&
		finitePose(d.Set.Start.Pose) && d.Set.Start.Finite() && usableOpinion(&d.Opinion) &&
		!slices.ContainsFunc(d.Set.Trajectories, func(t trajectory.Trajectory) bool { return !t.Command.Finite() })
}

// Usable reports whether the numbers are sound.
func (a *Avoidance) Usable() bool { return geom.Finite(a.Heading) && usableOpinion(&a.Opinion) }

func usableOpinion(o *behavior.Opinion) bool {
	return noNaN(o.Prices...) && geom.Finite(o.Urgency, o.Observability)
}

// Usable reports whether the numbers are sound.
func (c *Command) Usable() bool { return c.Velocity.Finite() }

// Usable reports whether every shift is finite.
func (m *MapShifts) Usable() bool {
	return !slices.ContainsFunc(m.Shifts, func(s MapShift) bool { return !finitePose(s.By) })
}
