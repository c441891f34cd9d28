package rosnode

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"modnav/internal/paramfile"
	"modnav/nodes"
	"modnav/pkg/geom"
	"modnav/pkg/ros/wire"
)

func dockingOf(t *testing.T, parameters string) (d nodes.Docking, err error) {
	path := filepath.Join(t.TempDir(), "nav2.yaml")
	require.NoError(t, os.WriteFile(path, []byte(nav2(dockingServer, parameters)), 0o600))
	overrides, _, err := paramfile.Read([]string{"--params-file", path})
	require.NoError(t, err)
	err = readDocking(nav2File{overrides, "/mission"}.node(dockingServer), wire.Jazzy, &d)
	return d, err
}

const charger = "dock_plugins: [c], c: {plugin: 'opennav_docking::SimpleChargingDock'"

func TestDocksAreReadFromNav2sFile(t *testing.T) {
	d, err := dockingOf(t, charger+`, staging_x_offset: -1, use_external_detection_pose: true, external_detection_rotation_pitch: -1.5708,
  dock_direction: backward}, max_retries: 1, docks: [home], home: {type: c, frame: map, pose: [1, 2, 0.5]}`)
	require.NoError(t, err)
	require.Equal(t, nodes.Dock{Type: "c", Frame: "map", Pose: geom.Pose{X: 1, Y: 2, Yaw: 0.5}}, d.Docks["home"])
	kind, want := d.Types["c"], nodes.PlainDock()
	require.InDeltaSlice(t, []float64{0, 0, 1}, kind.Heading[:], 1e-3)
	want.Staging, want.Retries, want.Heading, want.Offset.X = 1, 1, kind.Heading, -0.2
	want.Detected, want.Charges, want.Backwards = true, true, true
	require.Equal(t, want, kind)
}

func TestDocksThatCannotBeHonouredAreNamed(t *testing.T) {
	for parameters, words := range map[string]string{
		"dock_plugins: [c], c: {plugin: 'lab::Dock'}":                    `nav2.yaml:1: docking_server.c.plugin asks for the dock "lab::Dock"`,
		charger + ", use_stall_detection: true}":                         "use_stall_detection",
		charger + ", staging_x_offset: 0.7}":                             "0.7 is not from -10 to -0.1",
		charger + ", filter_coef: much}":                                 "is not a number",
		charger + "}, docks: [home]":                                     "home.pose",
		charger + "}, docks: [home], home: {type: d, pose: [0, 0, 0.0]}": `"d" is not one of c`,
	} {
		d, err := dockingOf(t, parameters)
		if strings.Contains(parameters, "docks:") {
			require.ErrorContains(t, err, words)
		} else {
			require.NoError(t, err)
			require.Contains(t, d.Types["c"].Unusable, words)
		}
	}
}

func TestTheMarkersAnglesTurnInEachDistributionsOrder(t *testing.T) {
	before, after := turnedX(math.Pi/2, 0, math.Pi/2, wire.Kilted), turnedX(math.Pi/2, 0, math.Pi/2, wire.Lyrical)
	require.InDeltaSlice(t, []float64{0, 0, 1}, before[:], 1e-9)
	require.InDeltaSlice(t, []float64{0, 1, 0}, after[:], 1e-9)
}

func TestTheWaypointFollowersPauseIsInMilliseconds(t *testing.T) {
	got, err := onAJackal(t, nav2("waypoint_follower", "w: {waypoint_pause_duration: 200}"))
	expect(t, got, err, "waypoint_pause=0.2\n")
	got, err = onAJackal(t, nav2("waypoint_follower", "w: {waypoint_pause_duration: 200, enabled: false}"))
	expect(t, got, err, "waypoint_pause=0\n")
}
