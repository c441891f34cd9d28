package rosnode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"modnav/pkg/robot"
	"modnav/pkg/ros/bus/ros2"
)

// What MPPI assumes where its file does not say.
const mppiSideSpeed, mppiTurnRadius = 0.5, 0.2

// takeDrive learns the kind of base from the controllers, which alone say how Nav2 moved it. It follows takeLimits.
func (in *nav2Settings) takeDrive(file nav2File) error {
	n := file.node(controller)
	in.sidles = slices.ContainsFunc(n.matching("*.max_vel_y"), func(o ros2.Override) bool { // DWB's
		speed, _ := size(o.Value) // takeLimits reports a bad one
		return speed > 0
	})
	radii := file.node("planner_server").matching("*.minimum_turning_radius")
	if len(radii) > 0 {
		in.plannedRadius = "planner_server." + radii[0].Name
	}
	for _, o := range n.matching("*.motion_model") {
		if err := in.takeModel(n, o.Name, radii); err != nil {
			return err
		}
	}
	if !in.sidles || in.limit("max_side_speed") == 0 {
		return nil
	}
	return in.takeLimits(file, sideLimits)
}

// takeModel reads MPPI's motion model, which is a word, or from Lyrical on the name of a plugin.
func (in *nav2Settings) takeModel(n nav2Node, parameter string, planned ros2.Overrides) error {
	prefix := strings.TrimSuffix(parameter, "motion_model")
	word := n.text(parameter)
	model := strings.ToLower(cmp.Or(n.text(prefix+word+".plugin"), word))
	source := n.name + "." + parameter
	switch {
	case strings.Contains(model, "omni"):
		in.sidles = true
		if n.text(prefix+"vy_max") == "" {
			in.atMost("max_side_speed", mppiSideSpeed, source)
		}
	case strings.Contains(model, "ackermann"):
		in.atMost("max_side_speed", 0, source)
		radii := n.matching(prefix+"AckermannConstraints.min_turning_r", prefix+word+".min_turning_r")
		if len(radii) == 0 {
			radii = planned
		}
		if len(radii) == 0 {
			in.widenTurn(mppiTurnRadius, source)
		}
		for _, o := range radii {
			radius, err := size(o.Value)
			if err != nil {
				return o.Blame(fmt.Errorf("parameter %s of Nav2: %w", o.Name, err))
			}
			in.widenTurn(radius, o.Name)
		}
	case strings.Contains(model, "diff"):
		in.atMost("max_side_speed", 0, source)
	default:
		return n.refuse(parameter, "the motion model "+word, "choose a differential, omnidirectional or Ackermann one")
	}
	return nil
}

func (in *nav2Settings) turnRadius() float64 {
	radius, _ := in.values["min_turn_radius"].value.(float64)
	return radius
}

// widenTurn keeps the widest radius, as the lowest of any other limit is kept.
func (in *nav2Settings) widenTurn(radius float64, source string) {
	if radius > in.turnRadius() {
		in.values["min_turn_radius"] = nav2Value{radius, source}
	}
}

// amendDrive never lets a robot that a file describes do more than that file says.
func (in *nav2Settings) amendDrive(r *robot.Robot, described bool) {
	r.MinTurnRadius = max(r.MinTurnRadius, in.turnRadius())
	if side := in.limit("max_side_speed"); side < r.MaxSideSpeed || !described && in.sidles {
		r.MaxSideSpeed = side
	}
}
