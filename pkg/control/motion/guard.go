package motion

import "modnav/pkg/geom"

// pointError is how far a surface may lie in front of the points that stand for it: they are noisy, and a corner can
// jut out between two of them.
const pointError = 0.025

var guardMargin = Margin{Still: pointError, PerSpeed: 0.02}

// Guard returns the command if the robot can follow it until the next check and then brake. Otherwise it
// returns the least change that is safe: slower along the same arc, only the turn, or a stop.
func Guard(s *CollisionChecker, command geom.Velocity) geom.Velocity {
	if command == (geom.Velocity{}) {
		return command
	}
	hold := 2 * TickPeriod(s.robot)
	for _, share := range [...]geom.Velocity{
		{Speed: 1, TurnRate: 1}, {Speed: 0.8, TurnRate: 0.8}, {Speed: 0.5, TurnRate: 0.5}, {Speed: 0.25, TurnRate: 0.25},
		{TurnRate: 1}, {TurnRate: 0.3},
	} {
		slower := geom.Velocity{Speed: share.Speed * command.Speed, TurnRate: share.TurnRate * command.TurnRate}
		if s.Allows(slower, hold, guardMargin) {
			return s.robot.OutsideDeadBand(slower)
		}
	}
	return geom.Velocity{}
}
