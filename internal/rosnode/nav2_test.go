package rosnode

import (
	"fmt"
	"strings"
	"testing"

	"modnav/internal/paramfile"
	"modnav/internal/testkit"
	"modnav/pkg/robot"

	"github.com/stretchr/testify/require"
)

// nav2 is a file with some parameters for one of Nav2's nodes.
func nav2(node, parameters string) string {
	return fmt.Sprintf("%s: {ros__parameters: {%s}}\n", node, parameters)
}

func onAJackal(t *testing.T, file string) (string, error) {
	return setUp(t, "mission", file, "-p", "robot:=jackal")
}

func TestEveryLimitOfAStockControllerCounts(t *testing.T) {
	for want, lines := range map[string]string{
		"max_speed=0.2":         "vx_max: 0.2, max_vel_x: 0.2, max_speed_xy: 0.2, desired_linear_vel: 0.2, max_linear_vel: 0.2, v_linear_max: 0.2",
		"max_speed=2":           "max_speed_xy: 0, max_speed_xy: -1, v_linear_min: 0.1",
		"max_reverse_speed=0.2": "vx_min: -0.2, min_vel_x: -0.2, min_linear_vel: -0.2, max_speed_xy: 0.2",
		"max_reverse_speed=0":   "min_vel_x: 0.0, min_vel_x: 0.1, allow_reversing: false, allow_backward: False",
		"max_reverse_speed=0.5": "allow_reversing: true",
		"max_turn_rate=0.2": "wz_max: 0.2, max_vel_theta: 0.2, max_angular_vel: 0.2, min_angular_vel: -0.2, v_angular_max: 0.2, " +
			"rotate_to_heading_angular_vel: 0.2",
		"max_acceleration=0.2": "ax_max: 0.2, ax_min: -0.2, acc_lim_x: 0.2, decel_lim_x: -0.2, max_linear_accel: 0.2, " +
			"max_linear_decel: -0.2, deceleration_max: 0.2, primary_controller.ax_max: 0.2",
		"max_turn_acceleration=0.2": "az_max: 0.2, acc_lim_theta: 0.2, decel_lim_theta: -0.2, max_angular_accel: 0.2, max_angular_decel: -0.2",
	} {
		for line := range strings.SplitSeq(lines, ", ") {
			got, err := onAJackal(t, nav2(controller, "FollowPath: {"+line+"}"))
			require.NoError(t, err, line)
			require.Contains(t, got, "mission "+want+"\n", line)
		}
	}
}

func TestTheSmoothersListsEndWithTheYaw(t *testing.T) {
	got, err := onAJackal(t, nav2(smoother, "min_velocity: [-0.1, 0, -0.3], max_accel: [1, 0, 0, 0, 0, 0.7], deadband_velocity: [0.02, 0, 0.1]"))
	expect(t, got, err, "max_reverse_speed=0.1\n", "max_turn_rate=0.3\n", "max_acceleration=1\n", "max_turn_acceleration=0.7\n",
		"dead_band=[0.02 0.1]\n")
}

func TestTheControllerSaysWhatKindOfBaseItIs(t *testing.T) {
	smac := nav2("planner_server", "G: {minimum_turning_radius: 0.4}")
	smooth := nav2(smoother, "max_velocity: [1, 0.3, 1], max_accel: [2, 0.6, 2]")
	for _, c := range []struct {
		follow, others             string
		side, radius, acceleration float64
	}{
		{"motion_model: DiffDrive, vy_max: 0.5, ay_max: 0.1, AckermannConstraints: {min_turning_r: 0.2}", smac, 0, 0, 3},
		{"desired_linear_vel: 1", smac + smooth, 0, 0, 2},
		{"max_vel_y: 0.0, acc_lim_y: 0.0", "", 0, 0, 3},
		{"max_vel_y: 0.4, min_vel_y: -0.2, acc_lim_y: 1.5", "", 0.2, 0, 1.5},
		{"motion_model: Omni", "", 0.5, 0, 3},
		{"motion_model: Omni, vy_max: 0.7", smooth, 0.3, 0, 0.6},
		{"motion_model: Omni", nav2(smoother, "max_velocity: [1, 0, 1], max_accel: [2, 0, 2]"), 0, 0, 2},
		{"motion_model: any, any: {plugin: 'mppi::OmniMotionModel'}, vy_max: 0.7, ay_min: -1", "", 0.7, 0, 1},
		{"motion_model: Ackermann, vy_max: 0.5", "", 0, 0.2, 3},
		{"motion_model: Ackermann, AckermannConstraints: {min_turning_r: 0.1}", "", 0, 0.1, 3},
		{"motion_model: Ackermann", smac, 0, 0.4, 3},
		{"motion_model: car, car: {plugin: 'mppi::AckermannMotionModel', min_turning_r: 0.9}", smac, 0, 0.9, 3},
	} {
		file := testkit.Write(t, t.TempDir(), "p.yaml", nav2(controller, "F: {ax_max: 3, "+c.follow+"}")+c.others)
		overrides, _, err := paramfile.Read([]string{"--params-file", file})
		require.NoError(t, err)
		in, err := inherit(overrides, "/driver")
		require.NoError(t, err)
		var r robot.Robot
		require.NoError(t, in.amend(&r))
		want := []float64{c.side, c.radius, c.acceleration}
		require.Equal(t, want, []float64{r.MaxSideSpeed, r.MinTurnRadius, r.MaxAcceleration}, c.follow)
	}
}

func TestNav2sFileDoesNotChangeWhatARobotFileRulesOut(t *testing.T) {
	got, err := onAJackal(t, nav2(controller, "F: {motion_model: Omni}")+
		nav2("planner_server", "G: {minimum_turning_radius: 0.4}"))
	expect(t, got, err, "max_side_speed=0\n", "min_turn_radius=0\n", "minimum_turning_radius does not make the robot a car")
}

func TestWhatNeedsAnotherBaseRefusesByName(t *testing.T) {
	_, err := setUp(t, "driver", nav2Robot, "-p", "robot:=pioneer3", "-p", "port:=/dev/null", "-p", "max_side_speed:=0.3")
	require.ErrorContains(t, err, "a Pioneer has only a differential drive, and pioneer3 has a mecanum base (max_side_speed)")
	for _, method := range []string{"mnn", "fdes"} {
		_, err = setUp(t, "objective", nav2Robot, "-p", "robot:=jackal", "-p", "min_turn_radius:=0.5", "-p", "method:="+method)
		require.ErrorContains(t, err, "the method "+method+" turns on the spot")
	}
}

const (
	keepOut = "zones: {plugin: 'nav2_costmap_2d::KeepoutFilter', %s}"
	cloud   = "voxels: {observation_sources: scan depth, depth: {topic: points, data_type: PointCloud2}, %s}"
)

func TestWhatCannotBeHonouredStopsTheStartByName(t *testing.T) {
	for file, want := range map[string]string{
		nav2(globalCostmap, "filters: [zones], "+fmt.Sprintf(keepOut, "enabled: True")):         "global_costmap.zones has no filter_info_topic",
		nav2(localCostmap, "plugins: [zones], "+fmt.Sprintf(keepOut, "")):                       "local_costmap.zones has no filter_info_topic",
		nav2(globalCostmap, "filters: [slow], slow: {plugin: 'nav2_costmap_2d::BinaryFilter'}"): "slow.plugin asks for a filter that is neither",
		nav2(controller, "F: {motion_model: legs, legs: {plugin: 'lab::Walker'}}"):              "F.motion_model asks for the motion model legs",
	} {
		_, err := onAJackal(t, file)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "p.yaml:1: ")
	}
}

func TestWhatIsSwitchedOffStarts(t *testing.T) {
	for file, want := range map[string]string{
		nav2(globalCostmap, "filters: [zones], "+fmt.Sprintf(keepOut, "enabled: KEEPOUT_ZONE_ENABLED")): "",
		nav2(globalCostmap, "filters: [zones], "+fmt.Sprintf(keepOut, "enabled: false")):                "",
		nav2(globalCostmap, fmt.Sprintf(keepOut, "enabled: true")):                                      "",
		nav2(localCostmap, "plugins: [voxels], "+fmt.Sprintf(cloud, "enabled: false")):                  "",
		nav2("/other/"+localCostmap, "plugins: [voxels], "+fmt.Sprintf(cloud, "")):                      "",
		nav2(monitor, "observation_sources: [depth], depth: {type: pointcloud, enabled: false}"):        "guard stands in for Nav2's collision_monitor",
		nav2(controller, "F: {motion_model: DiffDrive, AckermannConstraints: {min_turning_r: 0.2}}"):    "",
	} {
		got, err := onAJackal(t, file)
		expect(t, got, err, "ready for a goal", want)
	}
}

func TestEverySensorOfTheCostmapsAndTheMonitorIsListenedTo(t *testing.T) {
	got, err := onAJackal(t, nav2("amcl", "scan_topic: unfiltered")+
		nav2(localCostmap, `plugins: [near, sonar], sonar: {plugin: 'nav2_costmap_2d::RangeSensorLayer', topics: [/left]},
  near: {observation_sources: a b, a: {topic: /scan}, b: {topic: <robot_namespace>/camera, data_type: LaserScan}}`)+
		nav2(monitor, `cmd_vel_out_topic: base/cmd_vel, observation_sources: [a, b],
  a: {type: scan, topic: /lab/camera}, b: {type: range, topic: right}`))
	expect(t, got, err, "scan_topics=[scan camera]\n", "range_topics=[/left right]\n", "cmd_vel_topic=base/cmd_vel\n")
}

func TestAPointCloudSourceIsListenedTo(t *testing.T) {
	for _, file := range []string{
		nav2(localCostmap, "plugins: [voxels], "+fmt.Sprintf(cloud, "")),
		nav2(localCostmap, "plugins: [box], box: {plugins: [voxels], "+fmt.Sprintf(cloud, "")+"}"),
		nav2(monitor, "observation_sources: [depth], depth: {type: pointcloud, topic: points}"),
	} {
		got, err := onAJackal(t, file)
		expect(t, got, err, "cloud_topics=[points]\n")
	}
}
