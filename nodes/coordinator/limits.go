package coordinator

import (
	"math"

	"modnav/pkg/control/motion"
	"modnav/pkg/control/trajectory"
	"modnav/pkg/geom"
	"modnav/pkg/planning/zone"
	"modnav/pkg/robot"
)

// speedLimits are those that hold for every trajectory of a tick. The route's own are in its trajectories.
type speedLimits struct {
	robot            *robot.Robot
	doubt, zone      float64
	slowest, fastest float64 // that the base can be asked for
}

func (f *full) speedLimits(in *inputs) speedLimits {
	r := &f.settings.Robot
	l := speedLimits{robot: r, doubt: doubtLimit(r, min(f.modulator.blend.Confidence(), f.scene.Validity)), zone: zoneLimit(&in.directions.Zones)}
	elapsed := in.surroundings.Header.Stamp.Seconds() - f.sentAt
	l.slowest, l.fastest = accelerationLimit(r, f.sent.Speed, in.directions.Set.Start.Speed, elapsed)
	return l
}

// doubtLimit lowers the speed as the sensors' validity or the coordinator's confidence falls.
func doubtLimit(r *robot.Robot, trust float64) float64 {
	const ordinary, leastShare = 0.8, 0.25
	return r.MaxSpeed * geom.Clamp(trust/ordinary, leastShare, 1)
}

// zoneLimit is the speed that the zones, speed_limit and a lowered max_speed leave, whichever way the robot moves.
func zoneLimit(c *zone.Constraints) float64 {
	switch {
	case c.Unknown:
		return 0
	case c.SpeedLimit == 0:
		return math.Inf(1)
	default:
		return c.SpeedLimit
	}
}

// accelerationLimit bounds a speed by what the robot can have gained since the last command. Not every base limits its
// own acceleration, and the forecast counts on the limit.
func accelerationLimit(r *robot.Robot, sent, actual, elapsed float64) (slowest, fastest float64) {
	tick := motion.TickPeriod(r)
	gain := max(r.MaxAcceleration*geom.Clamp(elapsed, tick, 2*tick), motion.Creep)
	return min(sent, actual, 0) - gain, max(sent, actual, 0) + gain
}

// apply returns a trajectory's command within the limits, and the one that set its speed.
func (l *speedLimits) apply(command geom.Velocity, limit trajectory.Limit) (geom.Velocity, trajectory.Limit) {
	if math.Abs(command.Speed) > l.doubt && limit != trajectory.Avoiding {
		command.Speed, limit = math.Copysign(l.doubt, command.Speed), trajectory.Doubt
	}
	if l.zone == 0 {
		return geom.Velocity{}, trajectory.Restricted
	}
	if travel := motion.Travel(command); travel >= l.zone {
		command, limit = command.Scale(l.zone/travel), trajectory.Restricted
	}
	if reachable := geom.Clamp(command.Speed, l.slowest, l.fastest); reachable != command.Speed {
		command.Speed, limit = reachable, trajectory.Accelerating
	}
	return l.robot.Limit(command), limit
}
