package rosnode

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// Whatever a parameter file holds, the nodes refuse it, or start with finite numbers.
func FuzzParameterFile(f *testing.F) {
	f.Add(clean)
	f.Add(stockFilters)
	f.Add(nav2(controller, "FollowPath: {vx_max: 0.5, vx_min: -0.2, motion_model: Ackermann, AckermannConstraints: {min_turning_r: 0.4}}") +
		nav2(smoother, "max_velocity: [1, 0, 1], max_accel: [2, 0, 2], deadband_velocity: [0.02, 0, 0.1]") +
		nav2("amcl", "set_initial_pose: true, initial_pose: {x: 1, y: 2, yaw: 0}, scan_topic: front"))
	f.Add(nav2(localCostmap, `footprint: "[[0.3, 0], [-0.2, 0.2], [-0.2, -0.2]]", plugins: [o], o: {plugin: 'nav2_costmap_2d::VoxelLayer',
  observation_sources: a b, a: {topic: scan, data_type: LaserScan}, b: {topic: points, data_type: PointCloud2}}`))
	f.Add(nav2(dockingServer, charger+", staging_x_offset: -1, filter_coef: 0.1}, max_retries: 1, docks: [h], h: {type: c, pose: [1, 2, 0.5]}"))
	opens := regexp.MustCompile(`port|learn|explore|record|save_map|scenario|weights|database|\\`)
	notFinite := regexp.MustCompile(`(?m)^\w+ (max_\w+|min_\w+|radius|footprint|dead_band|\w+_tolerance|patience)=.*(NaN|Inf)`)
	f.Fuzz(func(t *testing.T, file string) {
		if opens.MatchString(file) {
			t.Skip("might open a device or write a file")
		}
		if parameters, err := setUp(t, "mission", file, "-p", "robot:=jackal"); err == nil {
			require.NotRegexp(t, notFinite, parameters)
		}
	})
}
