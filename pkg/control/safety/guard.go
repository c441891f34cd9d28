package safety

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/geom"
)

// The controller keeps a wider margin than the guard, so that the guard seldom has to act.
var (
	guardMargin   = Margin{Still: pointError, PerSpeed: 0.02}
	controlMargin = Margin{Still: StillMargin, PerSpeed: 0.035}
)

// Guard returns the command if the robot can follow it until the next check and then brake. Otherwise it
// returns the least change that is safe: slower along the same arc, only the turn, or a stop.
func (c *Checker) Guard(command geom.Velocity) geom.Velocity {
	hold := 2 * motion.TickPeriod(c.robot)
	// Only what is well over the limit among people is cut, since the controller's own is of a moment ago.
	if polite := c.people.Slow(c.robot, geom.Pose{}, command); motion.Travel(polite)+speedMargin/2 < motion.Travel(command) {
		command = command.Scale(motion.Travel(polite) / motion.Travel(command))
	}
	safe := c.alongArc(command, hold, guardMargin)
	if safe == (geom.Velocity{}) && c.robot.Spins() {
		safe = c.alongArc(geom.Velocity{TurnRate: command.TurnRate}, hold, guardMargin)
	}
	return c.robot.OutsideDeadBand(safe)
}

// Brakeable returns the fastest form of a command that leaves the controller room to brake, which may be a stop. An
// exact command keeps its arc. Any other keeps its turn, which leads away from what is ahead.
func (c *Checker) Brakeable(command geom.Velocity, exact bool) geom.Velocity {
	hold := 2.5 * motion.TickPeriod(c.robot)
	if exact || !c.robot.Spins() {
		return c.alongArc(command, hold, controlMargin)
	}
	if c.Allows(command, hold, controlMargin) {
		return command
	}
	// Any speed lower than the base can reach within the hold gives the same motion.
	slowest := geom.Velocity{Speed: c.robot.Approach(c.start, geom.Velocity{}, hold).Speed, TurnRate: command.TurnRate}
	if slowest.Speed*command.Speed > 0 && math.Abs(slowest.Speed) < math.Abs(command.Speed) && c.Allows(slowest, hold, controlMargin) {
		return c.between(slowest, command, hold, controlMargin)
	}
	turn := geom.Velocity{TurnRate: command.TurnRate}
	if c.Allows(turn, hold, controlMargin) {
		if safe := c.between(turn, command, hold, controlMargin); safe != turn {
			return safe
		}
	}
	if safe := c.alongArc(command, hold, controlMargin); safe != (geom.Velocity{}) {
		return safe
	}
	return c.alongArc(turn, hold, controlMargin)
}

// alongArc slows a command until it is safe. It returns a stop if even a creep is not.
func (c *Checker) alongArc(command geom.Velocity, hold float64, margin Margin) geom.Velocity {
	if command == (geom.Velocity{}) || c.Allows(command, hold, margin) {
		return command
	}
	share := motion.Creep / motion.Sweep(&c.robot.Footprint, command)
	if creep := command.Scale(share); share < 1 && c.Allows(creep, hold, margin) {
		return c.between(creep, command, hold, margin)
	}
	return geom.Velocity{}
}

// between returns the safe command that is nearest to an unsafe one, on the way from one that is safe.
func (c *Checker) between(safe, unsafe geom.Velocity, hold float64, margin Margin) geom.Velocity {
	for range 4 {
		if middle := safe.Mean(unsafe); c.Allows(middle, hold, margin) {
			safe = middle
		} else {
			unsafe = middle
		}
	}
	return safe
}
