package replay

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"modnav/hardware/sim"
	"modnav/internal/runner"
	"modnav/msgs"
	"modnav/pkg/geom"
	"modnav/pkg/perception/scan"
	"modnav/pkg/ros/bag"
)

const images, cameraInfo, clouds = "/camera_0/depth/image", "/camera_0/depth/camera_info", "/lidar_0/points"

// sensorsOnly is a recording as a lab would have made it.
func sensorsOnly(path string) *transcript {
	all, kept := transcribe(path), on("/odom", "/scan", "/tf", "/tf_static", images, cameraInfo, clouds)
	all.metadata = nil
	return all.without(func(e entry) bool {
		tf, _ := e.message.(*msgs.TFMessage)
		return !kept(e) || tf != nil && tf.Transforms[0].ChildFrameID == "odom"
	})
}

// sensedAt reports whether a replay's recording has an occupied cell near a place.
func sensedAt(path string, place geom.Vec) bool {
	for _, e := range transcribe(path).entries {
		if m, is := e.message.(*msgs.SensedCells); is {
			for _, cell := range m.Occupied {
				if cell.Point.Dist(place) < 0.1 {
					return true
				}
			}
		}
	}
	return false
}

func TestADepthCameraIsFoundInABag(t *testing.T) {
	s, table := errand("tall", 0.6, nil), sim.Box(geom.Pose{X: 1.5}, 0.5, 1)
	table.Low, table.High = 0.7, 0.74
	s.Obstacles = []sim.Obstacle{table}
	path, _ := recorded(t, s, runner.Options{})
	assert.False(t, must(Run(path, Options{Check: true})).Failed())

	lab := sensorsOnly(path)
	cloudIn := func(frame string) func(*entry) {
		return func(e *entry) {
			header := e.message.(*msgs.Image).Header
			header.FrameID = frame
			e.topic, e.message = "/cloud", &msgs.PointCloud2{Header: header}
		}
	}
	for name, c := range map[string]struct {
		*transcript
		depth []string
		used  bool
		says  string
	}{
		"plain":  {lab, nil, true, ""},
		"named":  {lab, []string{images}, true, ""},
		"unused": {lab, []string{}, false, ""},
		"alone":  {lab.without(on("/scan")), nil, true, ""},
		"beside a colour image": {lab.with(on(images), func(e *entry) {
			e.topic, e.message.(*msgs.Image).Encoding = "/camera_0/depth/colour", "rgb8"
		}), nil, true, ""},
		"beside its own cloud": {lab.with(on(images), cloudIn("camera_0")), nil, true, "/cloud is passed over, as it comes from the same frame"},
		"beside a map's cloud": {lab.with(on(images), cloudIn("odom")), nil, true, `does not put its frame "odom" on the robot`},
		"named but not set up": {lab.without(on(cameraInfo)), []string{images}, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			again := filepath.Join(t.TempDir(), "again.mcap")
			r := must(Run(c.save(t), Options{Robot: &s.Robot, Depth: c.depth, Goal: ahead, Record: again}))
			assert.Equal(t, c.used, sensedAt(again, geom.Vec{X: 1.25}))
			if c.used {
				assert.Equal(t, lab.count(images), r.Depth)
			}
			assert.Contains(t, strings.Join(r.Notes, "\n"), c.says)
		})
	}
	_, err := Run(lab.save(t), Options{Depth: []string{"points"}})
	require.ErrorContains(t, err, "there is no Image or PointCloud2 on points; topics of those types: "+images)
}

func TestABagWithOnlyA3DLidarIsLocatedAndGivesScansToMapBy(t *testing.T) {
	s := errand("service", 1.5, room())
	s.Robot.Lidars[0].Rings, s.Robot.Lidars[0].VerticalFOV, s.Robot.Lidars[0].FOV = 8, 0.25, 6.27
	path, run := recorded(t, s, runner.Options{})
	lab := sensorsOnly(path)
	saved := lab.save(t)

	r := must(Run(saved, Options{Robot: &s.Robot, Map: s.Map, Start: &geom.Pose{X: 0.15, Y: -0.15}, Trajectory: filepath.Join(t.TempDir(), "t.tum")}))
	assert.Less(t, poseOf(r).Position().Dist(run.Trace[len(run.Trace)-1].Pose.Position()), 0.08)
	assert.InDelta(t, lab.count(clouds), r.Poses, 3)

	b := must(bag.Open(saved))
	defer b.Close()
	echoes := 0
	r = must(Scans(b, Options{}, func(s *scan.Scan, _ float64) { echoes = len(s.Echoes(nil)) }))
	assert.InDelta(t, lab.count(clouds), r.Scans, 1)
	assert.Greater(t, echoes, 300)
}
