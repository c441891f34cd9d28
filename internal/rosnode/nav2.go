package rosnode

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"modnav/pkg/geom"
	"modnav/pkg/robot"
	"modnav/pkg/ros/bus/live"
	"modnav/pkg/ros/bus/ros2"
)

const (
	localCostmap  = "local_costmap/local_costmap"
	globalCostmap = "global_costmap/global_costmap"
)

// nav2Nodes are those whose presence marks a parameter file as Nav2's.
var nav2Nodes = []string{
	"amcl", "bt_navigator", "planner_server", "map_server", "waypoint_follower",
	controller, smoother, monitor, localCostmap, globalCostmap,
}

// sources are the Nav2 parameters that mean the same as one of our settings. Of several the first counts.
var sources = []struct{ ours, node, name string }{
	{"footprint", localCostmap, "footprint"},
	{"footprint", globalCostmap, "footprint"},
	{"radius", localCostmap, "robot_radius"},
	{"radius", globalCostmap, "robot_radius"},
	{"goal_tolerance", controller, "*goal_checker.xy_goal_tolerance"},
	{"yaw_tolerance", controller, "*goal_checker.yaw_goal_tolerance"},
	{"map_frame", "bt_navigator", "global_frame"},
	{"base_frame", "bt_navigator", "robot_base_frame"},
	{"odom_frame", "amcl", "odom_frame_id"},
	{"odom_topic", "bt_navigator", "odom_topic"},
	{"cmd_vel_topic", monitor, "cmd_vel_out_topic"},
	{"map", "map_server", "yaml_filename"},
	{"dock_database", dockingServer, "dock_database"},
	{"stamped_teleop", "behavior_server", "enable_stamped_cmd_vel"},
}

// nav2Settings is what a Nav2 parameter file says, by our names. The zero value says nothing.
type nav2Settings struct {
	values    map[string]nav2Value
	present   bool // there are parameters for Nav2's nodes, whether or not any is of use
	monitored bool // and for its collision monitor
	// sidles says that a controller moves the base sideways. A limit on that speed does not: stock files have one.
	sidles bool
	// plannedRadius names a planner's turning radius, which differential robots are given too, for smooth paths.
	plannedRadius string
	filters       []filter
	docking       nav2Node
}

type nav2Value struct {
	value  any
	source string
}

// unset are the values that say nothing. Nav2's stock /odom would be wrong in a namespace, and is our default outside one.
var unset = []string{"", "[]", "/odom"}

// inherit reads the parameters that are meant for Nav2's nodes in the namespace of one of ours. It refuses those that
// switch on what modnav cannot honour.
func inherit(overrides ros2.Overrides, sibling string) (nav2Settings, error) {
	file := nav2File{overrides, sibling}
	in := nav2Settings{values: map[string]nav2Value{}, docking: file.node(dockingServer)}
	in.present = slices.ContainsFunc(nav2Nodes, func(name string) bool { return len(file.node(name).overrides) > 0 })
	for _, s := range sources {
		n := file.node(s.node)
		for _, o := range n.matching(s.name) {
			_, known := in.values[s.ours]
			if !known && !slices.Contains(unset, fmt.Sprint(o.Value)) {
				in.values[s.ours] = nav2Value{o.Value, n.name + "." + o.Name}
			}
		}
	}
	in.takeInitialPose(overrides, path.Join(file.namespace(), "amcl"))
	err := errors.Join(in.takeLimits(file, limits), in.takeDeadBand(file.node(smoother)), in.takeSensors(file),
		in.takeDrive(file), in.takePause(file.node("waypoint_follower")))
	return in, err
}

func (in *nav2Settings) takeInitialPose(overrides ros2.Overrides, amcl string) {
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
	in.values["initial_pose"] = nav2Value{pose, "amcl.initial_pose"}
}

// store puts an inherited value, if there is one, in a parameter's variable.
func (in *nav2Settings) store(ours string, variable any) error {
	if found, ok := in.values[ours]; ok {
		if err := live.Convert(found.value, variable); err != nil {
			return fmt.Errorf("parameter %s of Nav2: %w", found.source, err)
		}
	}
	return nil
}

// amend gives a robot the body that it lacks, and lowers its limits to those that the lab set for Nav2.
func (in *nav2Settings) amend(r *robot.Robot) error {
	described := r.Name != ""
	in.lower(r, described)
	in.amendDrive(r, described)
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
func (in *nav2Settings) report(n *live.Node, described, steers bool) {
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
	if in.monitored {
		n.Log().Info("modnav's guard stands in for Nav2's collision_monitor: it brakes for the robot's footprint, " +
			"and the monitor's polygons are not used")
	}
	if in.plannedRadius != "" && !steers {
		n.Log().Warn(in.plannedRadius + " does not make the robot a car, so it will turn on the spot; " +
			"if it cannot, set min_turn_radius")
	}
}

func holds(variable, value any) bool {
	converted := reflect.New(reflect.TypeOf(variable).Elem()).Interface()
	return live.Convert(value, converted) == nil && reflect.DeepEqual(variable, converted)
}
