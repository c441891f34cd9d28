// Package course makes routes that no planner chose: a turn on the spot, a straight run, or someone else's path.
package course

import (
	"math"
	"slices"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
)

const (
	spacing  = 0.1  // the longest step of a path
	turnStep = 0.5  // and of a turn
	samePose = 1e-3 // in metres or radians
	// agreement is the cosine of the widest angle between a step and a heading that is along it.
	agreement = 0.87
	// leeway is the room that a course is taken to have beside the body. It keeps short cuts to a few centimetres,
	// and the speed to 0.8 m/s where the heading matters.
	leeway = 0.15
)

func waypoint(r *robot.Robot, pose geom.Pose, gear robot.Gear) robot.Waypoint {
	return robot.Waypoint{Pose: pose, Gear: gear, Clearance: r.Footprint.HalfWidth() + leeway}
}

// Turn returns a turn on the spot by an angle, which may be more than a whole one.
func Turn(r *robot.Robot, from geom.Pose, angle float64) []robot.Waypoint {
	steps := max(1, math.Ceil(math.Abs(angle)/turnStep))
	route := make([]robot.Waypoint, int(steps)+1)
	for i := range route {
		route[i] = waypoint(r, from.Compose(geom.Pose{Yaw: angle * float64(i) / steps}), robot.Spin)
	}
	return route
}

// Straight returns a run along a pose's heading, which is tail first if the distance is negative.
func Straight(r *robot.Robot, from geom.Pose, distance float64) []robot.Waypoint {
	gear := robot.Forward
	if distance < 0 {
		gear = robot.Reverse
	}
	return []robot.Waypoint{waypoint(r, from, gear), waypoint(r, from.Compose(geom.Pose{X: distance}), gear)}
}

// Along returns the route through the poses of a path, of which there is at least one. Their headings count where
// they agree with the way that the path goes, since that is how a path says to reverse.
func Along(r *robot.Robot, poses []geom.Pose) []robot.Waypoint {
	route := []robot.Waypoint{waypoint(r, poses[0], robot.Free)}
	headed := hasHeadings(poses)
	for _, to := range poses[1:] {
		from, gear := route[len(route)-1].Pose, robot.Free
		if headed {
			gear = drivable(r, gearBetween(from, to))
		}
		length, turn := from.Position().Dist(to.Position()), geom.Wrap(to.Yaw-from.Yaw)
		if length < samePose && gear != robot.Spin {
			continue
		}
		steps := max(1, math.Ceil(length/spacing-samePose))
		for i := 1.0; i <= steps; i++ {
			pose := geom.At(from.Position().Lerp(to.Position(), i/steps), geom.Wrap(from.Yaw+turn*i/steps))
			route = append(route, waypoint(r, pose, gear))
		}
	}
	return route
}

// hasHeadings is false for the paths of a planner for discs, which leaves all headings but the goal's at zero.
func hasHeadings(poses []geom.Pose) bool {
	return slices.ContainsFunc(poses[:len(poses)-1], func(p geom.Pose) bool { return p.Yaw != 0 })
}

// gearBetween returns the gear that the headings at both ends of a step agree on, and otherwise Free.
func gearBetween(from, to geom.Pose) robot.Gear {
	step := to.Position().Sub(from.Position())
	if step.Len() < samePose {
		if math.Abs(geom.Wrap(to.Yaw-from.Yaw)) < samePose {
			return robot.Free
		}
		return robot.Spin
	}
	least := agreement * step.Len()
	first := step.Unrotate(geom.Unit(from.Yaw))
	last := step.Unrotate(geom.Unit(to.Yaw))
	switch {
	case min(first.X, last.X) > least:
		return robot.Forward
	case max(first.X, last.X) < -least:
		return robot.Reverse
	case min(first.Y, last.Y) > least || max(first.Y, last.Y) < -least:
		return robot.Sideways
	default:
		return robot.Free
	}
}

// drivable gives up a gear that the base lacks, or that a disc has no need of.
func drivable(r *robot.Robot, gear robot.Gear) robot.Gear {
	switch {
	case gear == robot.Forward && r.Spins() && r.Footprint.Corners() == nil,
		gear == robot.Reverse && r.MaxReverseSpeed == 0,
		gear == robot.Sideways && r.MaxSideSpeed == 0,
		gear == robot.Spin && !r.Spins():
		return robot.Free
	default:
		return gear
	}
}

// Length is how long a route is.
func Length(r *robot.Robot, route []robot.Waypoint) (length float64) {
	for i := 1; i < len(route); i++ {
		length += r.Stride(route[i-1].Pose, route[i])
	}
	return length
}

// Nearest returns the index of the waypoint at which a robot joins a route, and how far away that is. Where the route
// comes by more than once it is on the first pass, so that a closed one is driven whole.
func Nearest(route []robot.Waypoint, place geom.Vec) (index int, distance float64) {
	const samePass = 0.3
	away := func(i int) float64 { return route[i].Position().Dist(place) }
	least := math.Inf(1)
	for i := range route {
		least = min(least, away(i))
	}
	for away(index) > least+samePass {
		index++
	}
	for index+1 < len(route) && away(index+1) < away(index) {
		index++
	}
	return index, away(index)
}
