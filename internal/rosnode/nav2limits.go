package rosnode

import (
	"fmt"
	"math"
	"path"

	"modnav/pkg/robot"
	"modnav/pkg/ros/bus/live"
)

const (
	controller = "controller_server"
	smoother   = "velocity_smoother"
)

// A reading turns a Nav2 parameter into one of our limits. It gives +Inf where the value sets none.
type reading func(value any) (float64, error)

type limitSource struct {
	ours, node string
	read       reading
	names      []string
}

// limits are those of the velocity smoother and the stock controllers: MPPI, DWB, pure pursuit, the graceful controller
// and the rotation shim. Of several the lowest counts.
var limits = []limitSource{
	{"max_speed", smoother, size, []string{"max_velocity"}},
	{"max_speed", controller, size, []string{"*.vx_max", "*.max_vel_x", "*.v_linear_max"}},
	{"max_speed", controller, size, []string{"*.desired_linear_vel", "*.max_linear_vel"}},
	{"max_speed", controller, ifPositive, []string{"*.max_speed_xy"}},
	{"max_reverse_speed", smoother, backwards, []string{"min_velocity"}},
	{"max_reverse_speed", controller, backwards, []string{"*.vx_min", "*.min_vel_x", "*.min_linear_vel"}},
	{"max_reverse_speed", controller, ifPositive, []string{"*.max_speed_xy"}},
	{"max_reverse_speed", controller, permission, []string{"*.allow_reversing", "*.allow_backward"}},
	{"max_side_speed", smoother, sideSize, []string{"max_velocity", "min_velocity"}},
	{"max_side_speed", controller, size, []string{"*.vy_max", "*.max_vel_y", "*.min_vel_y"}},
	{"max_side_speed", controller, ifPositive, []string{"*.max_speed_xy"}},
	{"max_turn_rate", smoother, yawSize, []string{"max_velocity", "min_velocity"}},
	{"max_turn_rate", controller, size, []string{"*.wz_max", "*.max_vel_theta", "*.v_angular_max"}},
	{"max_turn_rate", controller, size, []string{"*.m??_angular_vel", "*.rotate_to_heading_angular_vel"}},
	{"max_acceleration", smoother, size, []string{"max_accel", "max_decel"}},
	{"max_acceleration", controller, size, []string{"*.ax_max", "*.ax_min", "*.acc_lim_x", "*.decel_lim_x"}},
	{"max_acceleration", controller, size, []string{"*.max_linear_accel", "*.max_linear_decel", "*.deceleration_max"}},
	{"max_turn_acceleration", smoother, yawSize, []string{"max_accel", "max_decel"}},
	{"max_turn_acceleration", controller, size, []string{"*.az_max", "*.acc_lim_theta", "*.decel_lim_theta"}},
	{"max_turn_acceleration", controller, size, []string{"*.max_angular_accel", "*.max_angular_decel"}},
}

// sideLimits count only for a base that moves sideways: for any other, files hold zero or a stock value.
var sideLimits = []limitSource{
	{"max_acceleration", smoother, sideSize, []string{"max_accel", "max_decel"}},
	{"max_acceleration", controller, size, []string{"*.ay_max", "*.ay_min", "*.acc_lim_y", "*.decel_lim_y"}},
}

// numbers reads a number or a list of at least so many.
func numbers(value any, least int) ([]float64, error) {
	var list []float64
	err := live.Convert(value, &list)
	if err == nil && len(list) < least {
		err = fmt.Errorf("%v has too few numbers", value)
	}
	if err != nil {
		return make([]float64, least), err
	}
	return list, nil
}

// size is that of a number, or of x in one of the smoother's lists.
func size(value any) (float64, error) {
	list, err := numbers(value, 1)
	return math.Abs(list[0]), err
}

// sideSize is that of y in one of the smoother's lists.
func sideSize(value any) (float64, error) {
	list, err := numbers(value, 3)
	return math.Abs(list[1]), err
}

// yawSize reads the smoother's lists, which have three axes or six, and end with the yaw.
func yawSize(value any) (float64, error) {
	list, err := numbers(value, 3)
	return math.Abs(list[len(list)-1]), err
}

// backwards reads a least speed, which allows reversing only if it is negative.
func backwards(value any) (float64, error) {
	list, err := numbers(value, 1)
	return max(0, -list[0]), err
}

func ifPositive(value any) (float64, error) {
	list, err := numbers(value, 1)
	if list[0] <= 0 {
		return math.Inf(1), err
	}
	return list[0], err
}

func permission(value any) (float64, error) {
	var allowed bool
	err := live.Convert(value, &allowed)
	if allowed {
		return math.Inf(1), err
	}
	return 0, err
}

func (in *nav2Settings) takeLimits(file nav2File, limits []limitSource) error {
	for _, l := range limits {
		for _, o := range file.node(l.node).matching(l.names...) {
			limit, err := l.read(o.Value)
			if err != nil {
				return o.Blame(fmt.Errorf("parameter %s of Nav2's %s: %w", o.Name, l.node, err))
			}
			in.atMost(l.ours, limit, path.Base(l.node)+"."+o.Name)
		}
	}
	return nil
}

func (in *nav2Settings) atMost(ours string, limit float64, source string) {
	if limit < in.limit(ours) {
		in.values[ours] = nav2Value{limit, source}
	}
}

func (in *nav2Settings) takeDeadBand(n nav2Node) error {
	for _, o := range n.matching("deadband_velocity") {
		band, err := numbers(o.Value, 3)
		if err != nil {
			return o.Blame(fmt.Errorf("parameter %s of Nav2's %s: %w", o.Name, n.name, err))
		}
		if speed, turn := band[0], band[len(band)-1]; speed != 0 || turn != 0 {
			in.values["dead_band"] = nav2Value{[]any{math.Abs(speed), math.Abs(turn)}, n.name + "." + o.Name}
		}
	}
	return nil
}

// limit is +Inf where the file sets none.
func (in *nav2Settings) limit(ours string) float64 {
	if found, ok := in.values[ours]; ok {
		return found.value.(float64)
	}
	return math.Inf(1)
}

// lower brings a robot's limits down to those that the lab set for Nav2, or gives it those if it has none.
func (in *nav2Settings) lower(r *robot.Robot, described bool) {
	for ours, limit := range map[string]*float64{
		"max_speed": &r.MaxSpeed, "max_reverse_speed": &r.MaxReverseSpeed, "max_turn_rate": &r.MaxTurnRate,
		"max_acceleration": &r.MaxAcceleration, "max_turn_acceleration": &r.MaxTurnAcceleration,
	} {
		theirs := in.limit(ours)
		if theirs < *limit || !described && !math.IsInf(theirs, 1) {
			*limit = theirs
		}
	}
}
