package runner

import (
	"math"

	"modnav/hardware/sim"
	"modnav/pkg/geom"
)

const (
	// personalSpace is the gap to a walker within which the robot's speed towards them is watched.
	personalSpace = 0.5
	// creeping is the speed towards a walker above which a contact is the robot's fault.
	creeping = 0.1
)

// nearestWalker returns the gap from the robot to the nearest round mover, and the robot's speed towards it.
func nearestWalker(s *sim.Scenario, at Sample) (gap, closing float64) {
	gap = math.Inf(1)
	for i := range s.Obstacles {
		o := &s.Obstacles[i]
		if !o.Moves() || o.Shape.Corners() != nil || !o.Exists(at.Time) {
			continue
		}
		offset := at.Pose.Local(o.Position(at.Time))
		if between := s.Robot.Footprint.Distance(offset) - o.Shape.Reach(); between < gap {
			gap, closing = between, at.Velocity.Linear().Dot(geom.Unit(offset.Angle()))
		}
	}
	return gap, closing
}

// noteWalkers judges the latest sample's manners, and whose fault a contact is.
func (j *Judge) noteWalkers(clearance float64) {
	r := j.result
	gap, closing := nearestWalker(j.scenario, r.Trace[len(r.Trace)-1])
	if gap < personalSpace {
		r.ClosingSpeed = max(r.ClosingSpeed, closing)
	}
	r.AtFault = r.AtFault || clearance <= 0 && (gap > 0 || closing > creeping)
}
