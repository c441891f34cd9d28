package rosnode

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"reflect"
	"slices"
	"strings"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

// nav2Nodes are those whose presence marks a parameter file as Nav2's.
var nav2Nodes = []string{
	"amcl", "bt_navigator", "controller_server", "planner_server", "velocity_smoother", "map_server",
	"waypoint_follower", "local_costmap/local_costmap", "global_costmap/global_costmap",
}

// A source is a Nav2 parameter that means the same as one of ours. Its name may hold * for a plugin's.
type source struct {
	ours, node, name string
	item             int // from 1, where it is one number of a list
}

// Of several sources for a setting the first counts, and of several for a limit the lowest.
var sources = []source{
	{"footprint", "local_costmap/local_costmap", "footprint", 0},
	{"footprint", "global_costmap/global_costmap", "footprint", 0},
	{"radius", "local_costmap/local_costmap", "robot_radius", 0},
	{"radius", "global_costmap/global_costmap", "robot_radius", 0},
	{"max_speed", "velocity_smoother", "max_velocity", 1},
	{"max_speed", "controller_server", "*.vx_max", 0},
	{"max_speed", "controller_server", "*.max_vel_x", 0},
	{"max_speed", "controller_server", "*.desired_linear_vel", 0},
	{"max_reverse_speed", "velocity_smoother", "min_velocity", 1},
	{"max_reverse_speed", "controller_server", "*.vx_min", 0},
	{"max_turn_rate", "velocity_smoother", "max_velocity", 3},
	{"max_turn_rate", "controller_server", "*.wz_max", 0},
	{"max_turn_rate", "controller_server", "*.max_vel_theta", 0},
	{"max_acceleration", "velocity_smoother", "max_accel", 1},
	{"max_acceleration", "velocity_smoother", "max_decel", 1},
	{"max_acceleration", "controller_server", "*.acc_lim_x", 0},
	{"max_turn_acceleration", "velocity_smoother", "max_accel", 3},
	{"max_turn_acceleration", "velocity_smoother", "max_decel", 3},
	{"max_turn_acceleration", "controller_server", "*.acc_lim_theta", 0},
	{"goal_tolerance", "controller_server", "*goal_checker.xy_goal_tolerance", 0},
	{"yaw_tolerance", "controller_server", "*goal_checker.yaw_goal_tolerance", 0},
	{"map_frame", "bt_navigator", "global_frame", 0},
	{"base_frame", "bt_navigator", "robot_base_frame", 0},
	{"odom_frame", "amcl", "odom_frame_id", 0},
	{"odom_topic", "bt_navigator", "odom_topic", 0},
	{"scan_topics", "amcl", "scan_topic", 0},
	{"map", "map_server", "yaml_filename", 0},
}

// inheritance is what a Nav2 parameter file says, by our names. The zero value says nothing.
type inheritance struct {
	values  map[string]inherited
	present bool // there are parameters for Nav2's nodes, whether or not any is of use
}

type inherited struct {
	value  any
	source string
}

// unset are the values that say nothing. Nav2's stock /odom would be wrong in a namespace, and is our default outside one.
var unset = []string{"", "[]", "/odom"}

func isLimit(ours string) bool { return strings.HasPrefix(ours, "max_") }

// inherit reads the parameters that are meant for Nav2's nodes in the namespace of one of ours.
func inherit(overrides ros2.Overrides, sibling string) (inheritance, error) {
	in := inheritance{values: map[string]inherited{}}
	isFor := func(o ros2.Override, node string) bool {
		return o.AppliesTo(path.Join(path.Dir(sibling), node)) && !o.AppliesTo(sibling)
	}
	for _, o := range overrides {
		if slices.ContainsFunc(nav2Nodes, func(node string) bool { return isFor(o, node) }) {
			in.present = true
		}
	}
	for _, s := range sources {
		for _, o := range overrides {
			if matched, _ := path.Match(s.name, o.Name); matched && isFor(o, s.node) {
				if err := in.take(s, o); err != nil {
					return in, o.Blame(fmt.Errorf("parameter %s of Nav2's %s: %w", o.Name, s.node, err))
				}
			}
		}
	}
	in.takeInitialPose(overrides, path.Join(path.Dir(sibling), "amcl"))
	return in, nil
}

func (in inheritance) takeInitialPose(overrides ros2.Overrides, amcl string) {
	var wanted bool
	if o, _ := overrides.Find(amcl, "set_initial_pose"); live.Convert(o.Value, &wanted) != nil || !wanted {
		return
	}
	pose := []any{0.0, 0.0, 0.0}
	for i, axis := range []string{"x", "y", "yaw"} {
		if o, given := overrides.Find(amcl, "initial_pose."+axis); given {
			pose[i] = o.Value
		}
	}
	in.values["initial_pose"] = inherited{pose, "amcl.initial_pose"}
}

func (in inheritance) take(s source, o ros2.Override) error {
	found := inherited{o.Value, path.Base(s.node) + "." + o.Name}
	earlier, known := in.values[s.ours]
	if !isLimit(s.ours) {
		if text := fmt.Sprint(o.Value); !known && !slices.Contains(unset, text) {
			in.values[s.ours] = found
		}
		return nil
	}
	var numbers []float64
	if err := live.Convert(o.Value, &numbers); err != nil {
		return err
	}
	if len(numbers) < max(1, s.item) {
		return fmt.Errorf("%v has too few numbers", o.Value)
	}
	limit := math.Abs(numbers[max(1, s.item)-1])
	if found.value = limit; !known || limit < earlier.value.(float64) {
		in.values[s.ours] = found
	}
	return nil
}

// store puts an inherited value, if there is one, in a parameter's variable.
func (in inheritance) store(ours string, variable any) error {
	if found, ok := in.values[ours]; ok {
		if err := live.Convert(found.value, variable); err != nil {
			return fmt.Errorf("parameter %s of Nav2: %w", found.source, err)
		}
	}
	return nil
}

// amend gives a robot the body that it lacks, and lowers its limits to those that the lab set for Nav2.
func (in inheritance) amend(r *robot.Robot) error {
	described := r.Name != ""
	for ours, limit := range map[string]*float64{
		"max_speed": &r.MaxSpeed, "max_reverse_speed": &r.MaxReverseSpeed, "max_turn_rate": &r.MaxTurnRate,
		"max_acceleration": &r.MaxAcceleration, "max_turn_acceleration": &r.MaxTurnAcceleration,
	} {
		if found, ok := in.values[ours]; ok && (!described || found.value.(float64) < *limit) {
			*limit = found.value.(float64)
		}
	}
	if described {
		return nil
	}
	found, cornered := in.values["footprint"]
	if !cornered {
		radius := 0.0
		err := in.store("radius", &radius)
		r.Footprint = geom.Disc(radius)
		return err
	}
	var corners []float64
	err := live.Convert(found.value, &corners)
	if err == nil {
		r.Footprint, err = polygon(corners)
	}
	if err != nil {
		return fmt.Errorf("parameter %s of Nav2 must be a convex \"[[x, y], ...]\": %w", found.source, err)
	}
	return nil
}

// report tells the log which inherited values a node ended up with.
func (in inheritance) report(n *live.Node, described bool) {
	if !in.present {
		return
	}
	var used []string
	for _, p := range n.Parameters() {
		found, ok := in.values[p.Name]
		if ok && holds(p.Value, found.value) || ok && p.Name == "footprint" && !described {
			used = append(used, fmt.Sprintf("%s %v (%s)", p.Name, found.value, found.source))
		}
	}
	n.Log().Info(fmt.Sprintf("used from Nav2's parameters: %s. The others have no meaning here or are overridden",
		cmp.Or(strings.Join(used, ", "), "nothing")))
}

func holds(variable, value any) bool {
	converted := reflect.New(reflect.TypeOf(variable).Elem()).Interface()
	return live.Convert(value, converted) == nil && reflect.DeepEqual(variable, converted)
}
